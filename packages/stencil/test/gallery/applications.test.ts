import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { describe, expect, it } from 'vitest';
import { loadStencil } from '../../src/index.js';
import { range } from '../../src/ir/space.js';
import { cellsOf, columnOf, largestDifference, valuesOf } from '../rig/cells.js';
import { galleryFile, plainRunOn } from './gallery.js';

const { PI, abs, cosh, exp, hypot, log } = Math;

function ricker(cycles: number) {
  const phase = (PI * (cycles - 1.2)) ** 2;
  return (1 - 2 * phase) * exp(-phase);
}

const slopeOf = (f) => (at: number) => (f(at + 1e-5) - f(at - 1e-5)) / 2e-5;

function integral(f, from: number, to: number) {
  const width = (to - from) / 1000;
  return range(1000).reduce((sum, index) => sum + width * f(from + (index + 0.5) * width), 0);
}

/** Of a probe's one trace beside a function of the step, as a share of that function's peak. */
function errorOf(simulation, probe: string, exact) {
  const expected = columnOf(simulation, probe, 'step').map(exact) as number[];
  return (
    largestDifference(columnOf(simulation, probe, 1), expected) / Math.max(...expected.map(abs))
  );
}

const definitionOf = async (name: string) => (await loadStencil(galleryFile(name))).definition;

const run = plainRunOn(webgpu);
const runOnOpenCl = plainRunOn(opencl);

describe('the gallery', () => {
  it("wave2d matches the Green's function half a cell off the grid, where linear weights do not", async () => {
    const [speed, dt, frequency, shape] = [2000, 0.001, 15, [48, 24]];
    const definition = await definitionOf('wave2d');
    const delay = (10 * hypot(20, 6)) / speed;
    const green = (step: number) =>
      integral((angle) => ricker(frequency * (step * dt - delay * cosh(angle))), 0, 3) / (2 * PI);
    const errorWith = async (how) => {
      const sources = [{ ...definition.sources![0], ...how }];
      const probes = { trace: { value: 'u', at: [32.5, 14.5], ...how } };
      const simulation = await runOnOpenCl(
        { ...definition, sources, probes },
        {
          shape,
          steps: 600,
          params: { source: 12.5, depth: 8.5 },
          inputs: { speed: cellsOf(shape, () => speed) },
        },
      );
      return errorOf(simulation, 'trace', green);
    };
    expect(await errorWith({})).toBeLessThan(0.015);
    expect(await errorWith({ weights: 'linear' })).toBeGreaterThan(0.05);
  });

  it("elastic matches Stokes's solution for a point force, near field and all", async () => {
    const [density, p, s, dt, frequency, shape] = [2000, 3000, 1800, 0.001125, 16, [20, 4, 16]];
    const uniform = (value: number) => cellsOf(shape, () => value);
    const simulation = await run(
      { ...(await definitionOf('elastic')), probes: { trace: { value: 'vz', at: [18, 2, 10] } } },
      {
        shape,
        steps: 200,
        params: { frequency, depth: 4 },
        inputs: {
          lambda: uniform(density * (p * p - 2 * s * s)),
          mu: uniform(density * s * s),
          buoyancy: uniform(1 / density),
        },
      },
    );
    // Aki and Richards, Quantitative Seismology, equation 4.23, for the velocity along the force.
    const [distance, upright] = [100, 0.6 ** 2];
    const stokes = (step: number) => {
      const before = (lag: number) => slopeOf((time) => ricker(frequency * time))(step * dt - lag);
      const near = integral((lag) => lag * before(lag), distance / p, distance / s);
      const sum =
        ((3 * upright - 1) * near) / distance ** 2 +
        (upright * before(distance / p)) / p ** 2 +
        ((1 - upright) * before(distance / s)) / s ** 2;
      return (1e12 * sum) / (4 * PI * density * distance);
    };
    expect(errorOf(simulation, 'trace', stokes)).toBeLessThan(0.04);
  });

  it("waveguide, with no core, matches Hertz's dipole, and its layer leaves no echo", async () => {
    const [period, distance] = [48, 12];
    const simulation = await run(galleryFile('waveguide'), {
      shape: [16, 6, 6],
      steps: 440,
      params: { core: 1 },
    });
    const moment = (time: number) =>
      (time - 1.2 * period) * exp(-((PI * (time / period - 1.2)) ** 2));
    const current = (time: number) => ricker(time / period);
    const hertz = (step: number) =>
      [slopeOf(current), current, moment].reduce(
        (sum, term, power) => sum + term(step / 2 - distance) / (4 * PI * distance ** (power + 1)),
        0,
      );
    expect(errorOf(simulation, 'output', hertz)).toBeLessThan(0.01);
    const sizes = columnOf(simulation, 'output', 1).map(abs);
    expect(Math.max(...sizes.slice(300)) / Math.max(...sizes)).toBeLessThan(1e-3);
  });

  it("lattice-boltzmann-3d slows the flow in a duct at its lowest mode's rate", async () => {
    const [shape, viscosity] = [[4, 21, 17], 0.1];
    const solid = Uint8Array.from(cellsOf(shape, (_, y, z) => Number(y === 0 || z === 0)));
    const simulation = await runOnOpenCl(galleryFile('lattice-boltzmann-3d'), {
      shape,
      steps: 200,
      params: { viscosity, flow: 0.02 },
      inputs: { solid },
    });
    const fastest = async () => Math.max(...(await valuesOf(simulation)));
    const before = await fastest();
    await simulation.step(200);
    const rate = log(before / (await fastest())) / 200;
    expect(rate / (viscosity * PI ** 2 * (1 / 20 ** 2 + 1 / 16 ** 2))).toBeCloseTo(1, 2);
  });

  it.each([0, 1])("euler reaches the states of Sod's shock tube, along axis %i", async (axis) => {
    const [momentum, shape] = axis === 0 ? ['mx', [400, 4]] : ['my', [4, 400]];
    const halves = (left, right) => cellsOf(shape, (...at) => (at[axis]! < 200 ? left : right));
    const simulation = await run(galleryFile('euler'), {
      shape,
      params: { dx: 0.0025, dy: 0.0025, duration: 0.12 },
      inputs: {
        density: halves(1, 0.125),
        energy: halves(2.5, 0.25),
        mx: halves(0, 0),
        my: halves(0, 0),
      },
    });
    const at = async (field, place) => (await valuesOf(simulation, field))[place * 4 ** axis]!;
    // Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, table 4.3: each side of the contact.
    for (const [place, density] of [
      [220, 0.42632],
      [264, 0.26557],
    ]) {
      expect((await at('density', place)) / density).toBeCloseTo(1, 2);
      expect((await at(momentum, place)) / (density * 0.92745)).toBeCloseTo(1, 2);
    }
  });
});
