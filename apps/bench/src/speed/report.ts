/** The results as a Markdown table. */
import type { Figure, Row } from './compare.js';

export const giga = (perSecond: number): string =>
  perSecond >= 1e11 ? (perSecond / 1e9).toFixed(0) : (perSecond / 1e9).toPrecision(3);

const bestPeer = ({ peers }: Row): Figure | undefined =>
  peers.toSorted((a, b) => b.cellsPerSecond - a.cellsPerSecond)[0];
const labelOf = ({ title, shape }: Row): string =>
  `${title}, ${new Set(shape).size === 1 ? `${shape[0]}${'¹²³'[shape.length - 1]}` : shape.join('×')}`;
const namesIn = (figures: readonly Figure[]): string[] => [
  ...new Set(figures.map(({ name }) => name)),
];

export function printTable(rows: readonly Row[]): string {
  const backends = namesIn(rows.flatMap((row) => row.ours));
  const peers = namesIn(rows.flatMap((row) => row.peers));
  const cellsOf = (row: Row): string[] => {
    const best = bestPeer(row);
    const ours = backends.flatMap((backend) => {
      const figure = row.ours.find(({ name }) => name === backend);
      if (!figure) return ['', '', '', ''];
      const times = (other: number | undefined): string =>
        other ? (figure.cellsPerSecond / other).toFixed(2) : '';
      const share = figure.untunedShare ? `${Math.round(100 * figure.untunedShare)}%` : '';
      return [
        giga(figure.cellsPerSecond),
        times(row.copyLimit),
        times(best?.cellsPerSecond),
        share,
      ];
    });
    const theirs = peers.map((peer) => row.peers.find(({ name }) => name === peer));
    return [
      labelOf(row),
      ...ours,
      ...theirs.map((figure) => (figure ? giga(figure.cellsPerSecond) : '')),
    ];
  };
  const head = [
    'Gcell/s',
    ...backends.flatMap((name) => [name, '× copy', '× best peer', 'untuned']),
    ...peers,
  ];
  return [head, head.map(() => '---'), ...rows.map(cellsOf)]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
