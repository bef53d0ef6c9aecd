/** The results as a Markdown table. */
import { giga } from '../speed/report.js';
import type { Timing } from './ours.js';
import type { Trial } from './trial.js';

export interface Row {
  readonly trial: Trial;
  readonly backend: string;
  readonly ours: Timing | undefined;
  /** The command that chose the schedule and built it. */
  readonly first: Timing | undefined;
  readonly peer: { readonly spelling: string; readonly cellsPerSecond: number } | undefined;
  /** Of ours beside the peer's, if the two agree. */
  readonly error: number | undefined;
}

const HEAD = [
  'backend',
  'Gcell/s',
  '÷ one pass',
  '÷ copy',
  'JAX',
  '÷ JAX',
  'error',
  'command, s: first, later',
  'notes',
];
export const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export const titleOf = ({ title, grid }: Trial): string =>
  `${title}, ${grid[0]}${'¹²³'[grid.length - 1]}`;

export const printHead = (): string =>
  [line(['application', ...HEAD]), line(['---', ...HEAD.map(() => '---')])].join('\n');

function notesOn({ trial, backend, ours, peer, error }: Row, earlier: readonly Row[]): string[] {
  if (!ours) return ['FAILED'];
  const baseline = earlier.find(
    (row) => row.trial.name === trial.baseline && row.backend === backend,
  )?.ours;
  const added = baseline && baseline.cellsPerSecond / ours.cellsPerSecond - 1;
  return [
    ...(peer && error === undefined ? ['DISAGREES'] : []),
    ...(added === undefined ? [] : [`adds ${(100 * added).toFixed(1)}% to the time`]),
    ...(ours.chunks > 1 ? [`${ours.chunks} chunks`] : []),
  ];
}

/** @param copied Bytes that the copy kernel reads in a second. It writes as many. */
export function printRow(row: Row, earlier: readonly Row[], copied: number): string {
  const { trial, ours, peer, error } = row;
  const over = (other: number | undefined): string =>
    ours && other ? (ours.cellsPerSecond / other).toFixed(2) : '';
  return line([
    titleOf(trial),
    row.backend,
    ours ? giga(ours.cellsPerSecond) : '',
    over(trial.bytes && (2 * copied) / trial.bytes),
    over(copied / 4),
    peer ? `${giga(peer.cellsPerSecond)} (${peer.spelling})` : '',
    over(peer?.cellsPerSecond),
    error?.toExponential(0) ?? '',
    [row.first, ours].map((timing) => timing?.seconds.toFixed(1)).join(', '),
    notesOn(row, earlier).join(', '),
  ]);
}
