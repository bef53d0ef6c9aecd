import { basename, resolve } from 'node:path';
import {
  axesOf,
  copyGrid,
  createGrid,
  formatShape,
  type GridFile,
  type GridStatistics,
  lengthUnitOf,
  openGrid,
  orientationOf,
  overwrites,
  spatialShape,
  batchItem,
  batchSize,
  statisticsOf,
} from '@halocline/grid';
import type { PictureFlags, ViewFlags } from '../arguments/options.js';
import type { Report } from '../terminal/report.js';
import { counted, formatNumber, table } from '../terminal/text.js';
import { UsageError } from '../usage-error.js';

export async function view(path: string, flags: ViewFlags & PictureFlags): Promise<Report> {
  await using file = await openGrid(path, { axes: flags.axes, raw: { shape: flags.shape } });
  const picture = flags.picture ? await draw(file, flags) : undefined;
  const statistics = await statisticsOf(file);
  const { format, shape, numberType: type, metadata } = file;
  const { spacing, units, origin, direction, frame, descending } = metadata;
  const [unit, orientation] = [lengthUnitOf(metadata), orientationOf(metadata)];
  const geometry = { spacing, unit, units, origin, direction, frame, orientation, descending };
  return {
    data: { format, shape, axes: axesOf(file), type, ...geometry, ...statistics, picture },
    lines: describe(file, statistics, picture),
  };
}

async function draw(
  file: GridFile,
  { out, colormap, range }: ViewFlags & PictureFlags,
): Promise<string> {
  const name = basename(resolve(file.name));
  const stem = name.replace(/\.[a-z]\w*(\.gz)?(?=:|$)/i, '').replace(/[^\p{L}\p{N}.-]+/gu, '_');
  const path = out ?? `${stem}.slices.png`;
  if (!/\.(png|svg|jpe?g|gif)$/i.test(path) || (await overwrites(path, file.name))) {
    throw new UsageError(
      `The picture cannot go to ${path}. Name a new .png or .svg file with --out.`,
    );
  }
  const shown = batchItem(file, 0);
  const title = batchSize(file) > 1 ? `${name}, first of ${batchSize(file)}` : name;
  await using output = await createGrid(path, {
    shape: spatialShape(file),
    type: file.type,
    metadata: shown.metadata,
    picture: { title, colormap, range, slices: 'three' },
  });
  await copyGrid(shown, output);
  await output.commit();
  return path;
}

function geometryRows(file: GridFile): string[][] {
  const { spacing, units, origin, direction, descending } = file.metadata;
  const shown = (value: number | null): string => (value === null ? '?' : formatNumber(value));
  const steps = [...axesOf(file)].flatMap((letter, axis) => {
    const step = spacing?.[axis] ?? null;
    return step === null ? [] : `${letter} ${shown(step)} ${units?.[axis] ?? ''}`.trim();
  });
  const isOblique = direction?.some((part) => Math.abs(part - Math.round(part)) > 1e-4);
  const orientation = orientationOf(file.metadata);
  const place = origin?.slice(0, origin.findLastIndex((part) => part !== null) + 1).map(shown);
  return [
    ['spacing', steps.join(', ') || 'unknown'],
    ['origin', place && `(${place.join(', ')}) ${lengthUnitOf(file.metadata) ?? ''}`.trim()],
    ['orientation', orientation && orientation + (isOblique ? ', oblique' : '')],
    ['descending', descending && `${[...descending].join(', ')}, which a run reverses`],
  ].filter((row): row is string[] => Boolean(row[1]));
}

function describe(file: GridFile, statistics: GridStatistics, picture?: string): string[] {
  const { min, max, mean, standardDeviation, nonFinite } = statistics;
  return table([
    ['format', file.format],
    ['shape', `${formatShape(file.shape)} (${[...axesOf(file)].join(', ')})`],
    [
      'type',
      file.numberType === file.type ? file.type : `${file.numberType}, read as ${file.type}`,
    ],
    ...geometryRows(file),
    ['range', `${formatNumber(min)} to ${formatNumber(max)}`],
    ['mean', `${formatNumber(mean)}, standard deviation ${formatNumber(standardDeviation)}`],
    nonFinite > 0 && ['not finite', counted(nonFinite, 'cell')],
    picture !== undefined && ['picture', picture],
  ]);
}
