import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { describe, expect, it } from 'vitest';
import { loadStencil } from '../../src/index.js';
import { range } from '../../src/ir/space.js';
import { cellsOf, columnOf, largestDifference, valuesOf } from '../rig/cells.js';
import { galleryFile, plainRunOn } from './gallery.js';

const { PI, abs, cos, exp, hypot, sin, sqrt } = Math;

const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** Ghia, Ghia and Shin (1982), table I, Re 100: height, and u on the vertical centre line. */
const GHIA = [
  [0.0547, -0.03717],
  [0.0625, -0.04192],
  [0.0703, -0.04775],
  [0.1016, -0.06434],
  [0.1719, -0.1015],
  [0.2813, -0.15662],
  [0.4531, -0.2109],
  [0.5, -0.20581],
  [0.6172, -0.13641],
  [0.7344, 0.00332],
  [0.8516, 0.23151],
  [0.9531, 0.68717],
  [0.9609, 0.73722],
  [0.9688, 0.78871],
  [0.9766, 0.84123],
] as const;

/** Stoker's solution for a dam between two depths: the depth at a given distance over time. */
function damBreak(high: number, low: number, gravity: number) {
  const celerity = (depth: number) => sqrt(gravity * depth);
  const behindFan = (depth: number) => 2 * (celerity(high) - celerity(depth));
  const behindBore = (depth: number) => (depth - low) * sqrt((gravity / 2) * (1 / depth + 1 / low));
  let [middle, above] = [low, high];
  while (above - middle > 1e-9) {
    const guess = (middle + above) / 2;
    [middle, above] = behindFan(guess) > behindBore(guess) ? [guess, above] : [middle, guess];
  }
  const boreSpeed = (middle * behindFan(middle)) / (middle - low);
  return (speed: number) => {
    const inFan = (2 * celerity(high) - speed) ** 2 / (9 * gravity);
    return speed > boreSpeed ? low : Math.min(high, Math.max(middle, inFan));
  };
}

const run = plainRunOn(webgpu);
const runOnOpenCl = plainRunOn(opencl);

describe('the gallery', () => {
  it.each([
    ['heat2d', 2, 0.2],
    ['heat3d', 3, 0.125],
  ])('%s damps a sine mode, with an error of second order', async (name, rank, alpha) => {
    const errorAt = async (intervals: number) => {
      const shape = range(rank).map(() => intervals + 1);
      const mode = cellsOf(shape, (...place) =>
        place.slice(0, rank).reduce((product, at) => product * sin((PI * at) / intervals), 1),
      );
      const steps = intervals ** 2 / 4;
      const simulation = await run(galleryFile(name), { shape, steps, inputs: { u: mode } });
      const decay = exp((-rank * PI ** 2 * alpha) / 4);
      const expected = mode.map((value) => value * decay);
      return largestDifference(await simulation.read(), expected);
    };
    const [coarse, fine] = [await errorAt(12), await errorAt(24)];
    expect(fine).toBeLessThan(1e-3);
    expect(Math.log2(coarse / fine)).toBeCloseTo(2, 1);
  });

  it("wave3d records the Green's function of a uniform medium, and then no echo", async () => {
    const [speed, dt, frequency, steps] = [2000, 0.002, 15, 260];
    const shape = [33, 17, 17];
    const simulation = await runOnOpenCl(galleryFile('wave3d'), {
      shape,
      steps,
      params: { fastest: speed, depth: 8 },
      inputs: { speed: cellsOf(shape, () => speed) },
    });
    for (const receiver of [4, 22]) {
      const distance = 10 * abs(receiver - 16);
      const times = columnOf(simulation, 'shot', 'step').map((step) => step * dt);
      const expected = times.map((time) => {
        const phase = (PI * (frequency * (time - distance / speed) - 1.2)) ** 2;
        return (1 - 2 * phase) * exp(-phase);
      });
      const trace = columnOf(simulation, 'shot', receiver + 1).map((u) => u * 4 * PI * distance);
      expect(trace).toHaveLength(steps);
      expect(largestDifference(trace, expected)).toBeLessThan(0.03);
    }
  });

  it("maxwell rings at a box's lowest frequency", async () => {
    const { definition } = await loadStencil(galleryFile('maxwell'));
    const probes = { antenna: { value: 'ex + ey + ez', at: [7, 4, 2] } };
    const simulation = await run({ ...definition, probes }, { shape: [16, 12, 8], steps: 1200 });
    const signal = columnOf(simulation, 'antenna', 1).map(
      (value, step, all) => value * sin((PI * step) / all.length) ** 2,
    );
    const frequencies = range(1200).map((index) => index * 1e-4);
    const spectrum = frequencies.map((frequency) => {
      const part = (wave: typeof sin) =>
        sumOf(signal.map((value, step) => value * wave(2 * PI * frequency * 0.5 * step)));
      return hypot(part(cos), part(sin));
    });
    const floor = 0.1 * Math.max(...spectrum);
    const peak = spectrum.findIndex(
      (power, index) => power > floor && power > spectrum[index + 1]!,
    );
    expect(frequencies[peak]! / (0.5 * hypot(1 / 16, 1 / 12))).toBeCloseTo(1, 2);
  });

  it("lattice-boltzmann turns an even inflow into Poiseuille's profile", async () => {
    const [nx, ny] = [64, 18];
    const simulation = await run(galleryFile('lattice-boltzmann'), {
      shape: [nx, ny],
      steps: 1500,
      params: { radius: 0, viscosity: 0.1, inflow: 0.03 },
    });
    const speeds = await valuesOf(simulation, 'speed');
    const rows = range(ny - 2);
    const shareOf = (values: number[]) => values.map((v) => (v * rows.length) / sumOf(values));
    const profile = rows.map((row) => speeds[(row + 1) * nx + nx / 2]!);
    const parabola = rows.map((row) => (row + 0.5) * (rows.length - 0.5 - row));
    expect(largestDifference(shareOf(profile), shareOf(parabola))).toBeLessThan(0.005);
  });

  it('cavity matches the centre line of Ghia, Ghia and Shin', async () => {
    const size = 32;
    const simulation = await run(galleryFile('cavity'), { shape: [size, size] });
    expect(simulation.steps).toBeLessThan(2000);
    const u = await valuesOf(simulation, 'u');
    const inRow = (row: number) => u[row * size + size / 2 - 1]!;
    const line = GHIA.map(([height]) => {
      const place = height * size - 0.5;
      const row = Math.floor(place);
      return inRow(row) + (place - row) * (inRow(row + 1) - inRow(row));
    });
    const table = GHIA.map(([, velocity]) => velocity);
    expect(largestDifference(line, table)).toBeLessThan(0.006);
  });

  it('poisson converges to a manufactured solution', async () => {
    const shape = [65, 65];
    const solution = cellsOf(shape, (x, y) => sin((PI * x) / 64) * sin((2 * PI * y) / 64));
    const source = solution.map((value) => 5 * PI ** 2 * value);
    const simulation = await run(galleryFile('poisson'), { shape, steps: 200, inputs: { source } });
    expect(simulation.steps).toBeLessThan(200);
    expect(largestDifference(await simulation.read(), solution)).toBeLessThan(1e-3);
  });

  it("shallow-water follows Stoker's dam break, and keeps its mass between walls", async () => {
    const [nx, dx] = [400, 0.1];
    const shape = [nx, 6];
    const h = cellsOf(shape, (x) => (x < nx / 2 ? 2 : 1));
    const simulation = await run(galleryFile('shallow-water'), {
      shape,
      params: { duration: 3 },
      inputs: { h },
    });
    const time = columnOf(simulation, 'monitors', 'time').at(-1)!;
    expect(time).toBeCloseTo(3, 1);
    const exact = damBreak(2, 1, 9.81);
    const errors = (await valuesOf(simulation))
      .slice(0, nx)
      .map((depth, x) => abs(depth - exact(((x + 0.5 - nx / 2) * dx) / time)));
    expect(sumOf(errors) / nx).toBeLessThan(0.015);

    const sloshing = cellsOf(shape, (x, y) => 1 + Number(x < 5 || x > nx - 9) + y / 10);
    await simulation.restart({ h: sloshing });
    await simulation.run();
    expect(sumOf(await valuesOf(simulation)) / sumOf([...sloshing])).toBeCloseTo(1, 5);
  });

  it('life moves a glider one cell along the diagonal every four steps', async () => {
    const shape = [9, 7];
    const glider = ['.#.', '..#', '###'];
    const movedBy = (cells: number) =>
      cellsOf(shape, (x, y) =>
        Number(glider[(y + 70 - cells) % 7]?.[(x + 90 - cells) % 9] === '#'),
      );
    const simulation = await run(galleryFile('life'), {
      shape,
      steps: 4,
      inputs: { alive: movedBy(0) },
    });
    expect(await valuesOf(simulation)).toEqual([...movedBy(1)]);
    await simulation.step(36);
    expect(await valuesOf(simulation)).toEqual([...movedBy(10)]);
    expect(simulation.monitors).toEqual({ population: 5 });
  });
});
