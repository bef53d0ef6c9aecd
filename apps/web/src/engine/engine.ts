/** Holds the device and the running simulation. */
import { openContext, type Context } from '@halocline/core';
import { formatBytes, formatShape, type CellArray } from '@halocline/grid';
import {
  CapacityError,
  createSimulation,
  parseStencil,
  type Simulation,
  type Stencil,
} from '@halocline/stencil';
import type { Preview } from '@halocline/stencil/internal';
import { drawField, finiteRange, webgpu } from '@halocline/webgpu';
import { transfer } from 'comlink';
import { coloursOf } from '../figure/colours.js';
import { paint } from './brush.js';
import { outlineOf } from './check.js';
import { optionsOf } from './inputs.js';
import type { Frame, FrameRequest, Params, Picture, Scale, Version } from './messages.js';
import { recordOf } from './probes.js';
import { chosenScale, followingScale } from './scale.js';

/** The next version is built while the last one runs, so both must fit. */
const SHARE_OF_MEMORY = 0.45;

interface Live {
  readonly build: number;
  readonly simulation: Simulation;
  readonly structure: string;
  readonly probes: readonly string[];
  params: Params;
  time?: number | undefined;
  /** The scale of the last frame, and what it was for. */
  shown?: { readonly subject: string; readonly scale: Scale } | undefined;
}

/** Equal for versions that differ only in comments and in the values of params. */
function structureOf(stencil: Stencil, { inputs, shape }: Version, params: Params): string {
  const stated = Object.values(stencil.definition.params ?? {});
  return JSON.stringify([
    { ...stencil.definition, params: stated.map((param) => Object(param).type) },
    Object.keys(params),
    shape,
    inputs.map(({ id, target }) => [id, target]),
  ]);
}

function refuseIfTooLarge({ device }: Context, { shape, cost }: Preview): void {
  const [need, limit, what] =
    cost.largestBuffer > device.limits.maxBinding
      ? [cost.largestBuffer, device.limits.maxBinding, 'one field']
      : [cost.bytes, SHARE_OF_MEMORY * device.memory, 'its fields'];
  if (need <= limit) return;
  throw new CapacityError(
    `A grid of ${formatShape(shape)} needs ${formatBytes(need)} for ${what}, ` +
      `and the limit in this browser is ${formatBytes(limit)}.`,
  );
}

async function valueIn(
  simulation: Simulation,
  field: string,
  cell: readonly number[],
): Promise<number> {
  return (await simulation.read(field, { origin: cell, size: cell.map(() => 1) }))[0]!;
}

export class Engine {
  private context: Promise<Context> | undefined;
  private live: Live | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly canvases: OffscreenCanvas[] = [];

  async device(): Promise<{ name: string; isSoftware: boolean }> {
    const { name, type } = (await this.open()).device;
    return { name, isSoftware: type === 'cpu' };
  }

  /**
   * Makes a version the one that runs, and gives the number of its build, which is the last one's if
   * only params differ. Until then, and if that fails, the last one goes on.
   */
  async load(version: Version, preview: Preview, build: number): Promise<number> {
    const context = await this.open();
    refuseIfTooLarge(context, preview);
    const stencil = parseStencil(version.text, version.file);
    const params = { ...outlineOf(stencil).params, ...version.params };
    const structure = structureOf(stencil, version, params);
    const { live } = this;
    if (live?.structure === structure) {
      const changed = Object.entries(params).filter(([name, value]) => live.params[name] !== value);
      if (changed.length > 0)
        await this.inTurn(() => live.simulation.set(Object.fromEntries(changed)));
      live.params = params;
      return live.build;
    }
    const simulation = await createSimulation(stencil, {
      ...optionsOf(stencil, version),
      context,
      // It builds fastest after an edit, and one kernel serves any number of steps in a frame.
      schedule: 'plain',
      tune: 'never',
      // The editor has shown them.
      onWarning: () => {},
    });
    await this.replace({ build, simulation, structure, params, probes: preview.probes });
    return build;
  }

  unload(): Promise<void> {
    return this.replace(undefined);
  }

  read(field: string): Promise<{ cells: CellArray; step: number }> {
    return this.inTurn(async () => {
      const { simulation } = this.live!;
      const cells = await simulation.read(field);
      return transfer({ cells, step: simulation.steps }, [cells.buffer as ArrayBuffer]);
    });
  }

  valueAt(build: number, field: string, cell?: readonly number[]): Promise<number | undefined> {
    return this.inTurn(async () =>
      cell && this.live?.build === build ? valueIn(this.live.simulation, field, cell) : undefined,
    );
  }

  /** Paints, steps, and then shows the result. */
  frame(request: FrameRequest): Promise<Frame | undefined> {
    return this.inTurn(async () => {
      const { field, steps, cell, pictures } = request;
      const { live } = this;
      if (live?.build !== request.build) return undefined;
      const { simulation } = live;
      if (request.restart) {
        live.shown = live.time = undefined;
        await simulation.restart();
      }
      for (const stroke of request.strokes) await paint(simulation, stroke);

      const started = performance.now();
      const outcome =
        steps > 0 ? await simulation.step(steps).catch((error: Error) => error) : undefined;
      const result = outcome instanceof Error ? undefined : outcome;
      live.time = result?.time ?? live.time;
      const stepped = performance.now();

      const line = pictures.length === 0 ? await simulation.read(field) : undefined;
      const value = cell && (await valueIn(simulation, field, cell));
      const view = await this.show(live, request);
      const frame = {
        ...view,
        step: simulation.steps,
        readings: { ...result?.monitors, ...result?.scalars },
        time: live.time,
        ending: result?.stopped === 'steps' ? undefined : result?.stopped,
        // A cloned error would lose its name.
        failure:
          outcome instanceof Error ? { name: outcome.name, message: outcome.message } : undefined,
        line,
        value,
        probes: request.wantsProbes
          ? live.probes.map((name) => recordOf(name, simulation.history(name)))
          : undefined,
        milliseconds: { stepping: stepped - started, drawing: performance.now() - stepped },
      };
      return transfer(frame, [...view.images]);
    });
  }

  private async show(
    live: Live,
    request: FrameRequest,
  ): Promise<Pick<Frame, 'scale' | 'greatest' | 'images'>> {
    const { simulation, shown } = live;
    const cells = await simulation.buffer(request.field);
    const extent = (await finiteRange(cells)) ?? [0, 0];
    const subject = `${request.field} ${request.scale.colormap}`;
    const earlier = shown?.subject === subject ? shown.scale : undefined;
    live.shown = { subject, scale: followingScale(extent, request.scale, earlier) };
    const scale = chosenScale(live.shown.scale, request.scale);

    const { low, high, colormap } = scale;
    const clear = Math.max(0, Math.min(1, colormap === 'diverging' ? 0.5 : -low / (high - low)));
    const images: ImageBitmap[] = [];
    for (const [index, picture] of request.pictures.entries()) {
      const canvas = this.canvasFor(index, picture);
      await drawField(canvas, cells, {
        shape: simulation.shape,
        range: [low, high],
        colors: coloursOf(colormap),
        slice: picture.slice,
        volume: picture.volume && { ...picture.volume, clear },
      });
      images.push(canvas.transferToImageBitmap());
    }
    // So that the time to draw is known.
    if (request.pictures.some(({ volume }) => volume)) await cells.context.finish();
    return { scale, greatest: extent[1], images };
  }

  private canvasFor(index: number, { width, height }: Picture): OffscreenCanvas {
    const canvas = (this.canvases[index] ??= new OffscreenCanvas(width, height));
    const isSized = canvas.width === width && canvas.height === height;
    return isSized ? canvas : Object.assign(canvas, { width, height });
  }

  private open(): Promise<Context> {
    return (this.context ??= openContext({ backends: [webgpu] }));
  }

  private replace(next: Live | undefined): Promise<void> {
    return this.inTurn(async () => {
      const { live } = this;
      this.live = next;
      await live?.simulation.close();
    });
  }

  /** A frame is several calls to the simulation, between which nothing may change it. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lastTurn.then(work);
    this.lastTurn = result.catch(() => {});
    return result;
  }
}
