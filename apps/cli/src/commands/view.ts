import { basename, resolve } from 'node:path';
import {
  axesOf,
  copyGrid,
  createGrid,
  formatShape,
  type GridFile,
  type GridStatistics,
  openGrid,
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
  const { spacing, origin } = metadata;
  return {
    data: { format, shape, axes: axesOf(file), type, spacing, origin, ...statistics, picture },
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
  if (!/\.(png|gif)$/i.test(path) || resolve(path) === resolve(file.name)) {
    throw new UsageError(`The picture cannot go to ${path}. Name a new .png file with --out.`);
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

function describe(file: GridFile, statistics: GridStatistics, picture?: string): string[] {
  const { min, max, mean, standardDeviation, nonFinite } = statistics;
  const { spacing } = file.metadata;
  return table([
    ['format', file.format],
    ['shape', `${formatShape(file.shape)} (${[...axesOf(file)].join(', ')})`],
    [
      'type',
      file.numberType === file.type ? file.type : `${file.numberType}, read as ${file.type}`,
    ],
    spacing !== undefined && [
      'spacing',
      spacing.map((step) => (step === null ? '?' : formatNumber(step))).join(' x '),
    ],
    ['range', `${formatNumber(min)} to ${formatNumber(max)}`],
    ['mean', `${formatNumber(mean)}, standard deviation ${formatNumber(standardDeviation)}`],
    nonFinite > 0 && ['not finite', counted(nonFinite, 'cell')],
    picture !== undefined && ['picture', picture],
  ]);
}
