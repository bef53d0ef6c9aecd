/** Fields in files: one at the end of the run, or a series of snapshots. */
import {
  axesOf,
  cellCount,
  createGrid,
  createSeries,
  isFigure,
  mergeGeometry,
  type CreateOptions,
  type GridMetadata,
  type GridOutput,
  type GridSeries,
  type SeriesOptions,
  type Shape,
  type WritableGrid,
} from '@halocline/grid';
import type { Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { shareGrid } from './shared-output.js';
import { tooManyToShow, type MemberFile } from './batch/member-files.js';
import type { Batch, Member } from './batch/members.js';
import type { Communicator } from './communicator.js';
import { Conversion } from './conversion.js';
import { imageTypeOf, keptOpaque, type Image } from './images.js';
import type { JobOptions } from './options.js';
import type { Selection } from './selection.js';
import { asTarget, memberOf } from './views.js';

/** What all of a job's field outputs have in common. */
export interface Frame
  extends Pick<CreateOptions, 'storedType' | 'picture' | 'overwrite'>, Pick<JobOptions, 'rescale'> {
  readonly model: Model;
  readonly ranks: Communicator;
  /** The axes of space, as the user gave them. */
  readonly shape: Shape;
  readonly batch: Batch;
  readonly metadata: GridMetadata;
  readonly image: Image | undefined;
}

export interface FieldOutput {
  readonly conversion: Conversion;
  /** Where one member of the batch goes, by field. */
  targets(member: Member): [field: number, target: WritableGrid][];
  /** Resolves once all ranks have written their cells. */
  handOver(): Promise<void>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

export interface SnapshotSeries {
  readonly conversion: Conversion;
  /** On the leader. */
  readonly files: GridSeries | undefined;
  at(step: number): Promise<FieldOutput>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

function createOptionsOf(
  frame: Frame,
  { name, base, fields, hasComponents }: Selection,
  { path, further: batch, metadata }: MemberFile,
): CreateOptions {
  const { shape, picture, overwrite, image } = frame;
  const storedType =
    frame.storedType ??
    (image?.field === base ? imageTypeOf(image, path, shape, picture) : undefined);
  const { type } = fieldAt(frame.model, fields[0]!);
  const common = { type, storedType, picture, overwrite, arrayName: name };
  if (!hasComponents) return { ...common, shape: [...shape, ...batch], metadata };
  const further = [...axesOf({ shape: [...shape, ...batch], metadata }).slice(shape.length)];
  const component = [...'cuvwabde'].find((letter) => !further.includes(letter))!;
  const axes = 'xyz'.slice(0, shape.length) + component + further.join('');
  return {
    ...common,
    shape: [...shape, fields.length, ...batch],
    metadata: mergeGeometry({ axes, headers: metadata.headers }, metadata),
  };
}

/** What one file is to hold. */
interface Layout {
  readonly selection: Selection;
  readonly file: MemberFile;
  readonly options: CreateOptions;
  readonly conversion: Conversion;
}

function layoutOf(frame: Frame, selection: Selection, file: MemberFile): Layout {
  const { path, further } = file;
  const options = createOptionsOf(frame, selection, file);
  if (cellCount(further) > 1 && isFigure(path, options)) {
    throw tooManyToShow(path, cellCount(further));
  }
  return {
    selection,
    file,
    options,
    conversion: new Conversion(path, options.type, frame.rescale),
  };
}

/** @param output On the leader. The other ranks join it. */
async function fieldOutputOf(
  frame: Frame,
  { selection: { base, fields }, file, options, conversion }: Layout,
  output: GridOutput | undefined,
): Promise<FieldOutput> {
  const { ranks, shape, image, picture } = frame;
  const share = await shareGrid(ranks, output).catch(async (error: unknown) => {
    await output?.abort();
    throw error;
  });
  const whole = isFigure(file.path, options)
    ? share.grid
    : conversion.into(share.grid, options.storedType ?? share.grid.type);
  const holdsImage =
    image?.field === base &&
    options.storedType === image.type &&
    imageTypeOf(image, file.path, shape, picture) !== undefined;
  return {
    conversion,
    targets({ model, index, input }) {
      const place = file.places.get(index);
      if (place === undefined) return [];
      return fields.map((field, component) => {
        const at = place * fields.length + component;
        const grid =
          holdsImage && input === image.opaque
            ? keptOpaque(memberOf(share.grid, shape.length, at), image)
            : memberOf(whole, shape.length, at);
        return [field, asTarget(model, grid)];
      });
    },
    handOver: () => share.handOver(),
    commit: async () => output?.commit(),
    abort: async () => (output ? output.abort() : share.abandon()),
  };
}

/** A bad path fails here. */
export async function openFieldOutput(
  frame: Frame,
  selection: Selection,
  file: MemberFile,
): Promise<FieldOutput> {
  const layout = layoutOf(frame, selection, file);
  const output = frame.ranks.isLeader ? await createGrid(file.path, layout.options) : undefined;
  return fieldOutputOf(frame, layout, output);
}

/** A bad path fails here. */
export async function openSnapshotSeries(
  frame: Frame,
  selection: Selection,
  file: MemberFile,
  mayHave: SeriesOptions['mayHave'],
): Promise<SnapshotSeries> {
  const layout = layoutOf(frame, selection, file);
  const series = frame.ranks.isLeader
    ? await createSeries(file.path, { ...layout.options, mayHave })
    : undefined;
  return {
    conversion: layout.conversion,
    files: series,
    at: async (step) => fieldOutputOf(frame, layout, await series?.at(step)),
    commit: async () => series?.commit(),
    abort: async () => series?.abort(),
  };
}

/** One grid for each field, which passes its cells on to every output that wants them. */
export function targetsOf(
  outputs: readonly FieldOutput[],
  member: Member,
): Map<number, WritableGrid> {
  const targets = new Map<number, WritableGrid>();
  for (const [field, target] of outputs.flatMap((output) => output.targets(member))) {
    const earlier = targets.get(field);
    const write: WritableGrid['write'] = async (...region) => {
      await earlier?.write(...region);
      await target.write(...region);
    };
    targets.set(field, { ...target, write });
  }
  return targets;
}
