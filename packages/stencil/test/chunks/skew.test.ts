/** Plays sweeps out on labels in place of numbers, so that every cell that is read can be checked. */
import { expect, test } from 'vitest';
import { Random } from '../../../../apps/bench/src/random-programs/random.js';
import { chunkingOf, windowCellsFor } from '../../src/plan/out-of-core/footprint.js';
import { depthsOf, sweepBand, type SkewedLaunch } from '../../src/plan/out-of-core/skew.js';
import { trafficOf } from '../../src/plan/out-of-core/traffic.js';
import { windowLayout } from '../../src/plan/out-of-core/window.js';
import { cutBySize, largestPart, partsOf } from '../../src/plan/cuts.js';
import { withHalo, type Domain } from '../../src/plan/halo.js';
import { cellsOf, slice, volumeOf } from '../../src/ir/region.js';
import { placeIn } from '../../src/plan/layout.js';
import {
  NO_REACH,
  perAxis,
  withComponent,
  type Axis,
  type Region,
  type Vector,
} from '../../src/ir/space.js';

function forEachCell(region: Region, visit: (cell: Vector) => void) {
  if (cellsOf(region) === 0) return;
  const { low, high } = region;
  for (let z = low[2]; z < high[2]; z++) {
    for (let y = low[1]; y < high[1]; y++) for (let x = low[0]; x < high[0]; x++) visit([x, y, z]);
  }
}

function randomCase(random: Random) {
  const axis = random.below(3) as Axis;
  const shape = perAxis((each) => (each === axis ? 2 + random.below(24) : 1 + random.below(4)));
  const size = perAxis((each) => 1 + random.below(shape[each] - (each === axis ? 1 : 0)));
  const overhangs = perAxis((each) => size[each] < shape[each] && random.chance(0.3));
  const distances = () => perAxis((each) => random.below(each === axis ? 4 : 2));
  const operations: SkewedLaunch[] = Array.from({ length: 1 + random.below(4) }, () => ({
    reach: { low: distances(), high: distances() },
    writes: random.chance(0.75) ? [0] : [],
  }));
  return { axis, size, operations, domain: { shape, overhangs } satisfies Domain };
}

test('each operation finds its inputs in the window, and computes no cell of a band twice', () => {
  for (let seed = 1; seed <= 400; seed++) {
    const { axis, size, operations, domain } = randomCase(new Random(seed));
    const { shape } = domain;
    const cuts = cutBySize(shape, size);
    const route = { domain, axis, edges: cuts[axis], thickness: largestPart(cuts)[axis] };
    const { halo, trail } = depthsOf(operations, axis).at(-1)!;
    const extent = route.thickness + trail;
    const length = windowCellsFor(domain, chunkingOf(cuts, axis), halo, trail);
    const faults: string[] = [];
    const finished: string[] = [];

    for (const part of partsOf(cutBySize(shape, withComponent(size, axis, shape[axis])))) {
      const { held, visits } = sweepBand(route, part.region, operations);
      let layout = windowLayout(shape, held, axis, extent);
      // Version v of the field lies in buffer v % 2.
      let buffers = [new Map<number, string>(), new Map<number, string>()];
      const written = new Set<string>();
      const write = (version: number, cell: Vector) => {
        const [label, { offset }] = [`${version} ${cell}`, placeIn(layout, cell)];
        if (offset < 0 || offset >= length) faults.push(`${label} is outside the buffer`);
        if (written.has(label)) faults.push(`${label} is made twice`);
        written.add(label);
        buffers[version % 2]!.set(offset, label);
      };
      const read = (version: number, cell: Vector) => {
        const found = buffers[version % 2]!.get(placeIn(layout, cell).offset);
        if (found !== `${version} ${cell}`) faults.push(`${version} ${cell} is ${found}`);
      };

      for (const { upload, regions, download, live } of visits()) {
        if (live.high > layout.held.high[axis]) {
          const next = windowLayout(shape, slice(held, axis, live.low, Infinity), axis, extent);
          const { offset } = placeIn(layout, next.origin);
          buffers = buffers.map((old) => new Map([...old].map(([at, is]) => [at - offset, is])));
          layout = next;
        }
        forEachCell(upload, (cell) => write(0, cell));
        let version = 0;
        for (const [index, { reach, writes }] of operations.entries()) {
          const region = regions[index]!;
          if (cellsOf(region) > 0) {
            forEachCell(withHalo(domain, region, reach), (cell) => read(version, cell));
          }
          version += writes.length;
          if (writes.length > 0) forEachCell(region, (cell) => write(version, cell));
        }
        forEachCell(download, (cell) => {
          read(version, cell);
          finished.push(String(cell));
        });
      }
    }
    expect(faults.slice(0, 1), `seed ${seed}`).toEqual([]);
    expect([finished.length, new Set(finished).size]).toEqual([volumeOf(shape), volumeOf(shape)]);
  }
});

test('a sweep moves only the slots that it needs or changes', () => {
  const nothing = { reach: NO_REACH, reads: [], writes: [], moves: [], drops: [] };
  const leapfrog = { ...nothing, reads: [0, 2], writes: [0], moves: [{ slot: 1, from: 0 }] };
  expect(trafficOf([leapfrog])).toEqual({ uploads: [0, 2], downloads: [0, 1], drops: [] });

  const keep = { ...nothing, moves: [{ slot: 3, from: 0 }] };
  const measure = { ...nothing, reads: [3, 0], drops: [3] };
  expect(trafficOf([keep, leapfrog, measure]).downloads).toEqual([0, 1]);
  expect(trafficOf([measure])).toEqual({ uploads: [3, 0], downloads: [], drops: [3] });
});
