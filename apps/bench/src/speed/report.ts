/** The results as a Markdown table and as a chart. */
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

const COLOURS = ['#0b6fa4', '#62b6d9', '#9a9a9a'];
const [LEFT, WIDTH, BAR, GAP, TOP] = [190, 430, 15, 12, 36];

/** Bars of each row are scaled to its fastest, since rows differ a hundredfold. */
export function printChart(device: string, rows: readonly Row[]): string {
  const escaped = (text: string): string =>
    text.replace(/[<&]/g, (sign) => (sign === '<' ? '&lt;' : '&amp;'));
  const text = (x: number, y: number, content: string, more = ''): string =>
    `<text x="${x.toFixed(0)}" y="${y}" ${more}>${escaped(content)}</text>`;
  const parts = [
    text(LEFT, 20, `Billions of cell updates a second on ${device}`, 'font-weight="bold"'),
  ];
  let y = TOP;
  for (const row of rows) {
    const best = bestPeer(row);
    const bars = [
      ...row.ours.map((figure, index) => ({
        ...figure,
        name: `Halocline, ${figure.name}`,
        colour: COLOURS[index],
      })),
      ...(best ? [{ ...best, colour: COLOURS[2] }] : []),
    ];
    const longest = Math.max(...bars.map((bar) => bar.cellsPerSecond));
    parts.push(text(LEFT - 8, y + 11, labelOf(row), 'text-anchor="end"'));
    for (const { name, cellsPerSecond, colour } of bars) {
      const length = (WIDTH * cellsPerSecond) / longest;
      parts.push(
        `<rect x="${LEFT}" y="${y}" width="${length.toFixed(0)}" height="${BAR - 2}" fill="${colour}"/>`,
      );
      parts.push(text(LEFT + length + 6, y + 11, `${giga(cellsPerSecond)} ${name}`));
      y += BAR;
    }
    y += GAP;
  }
  const size = `width="${LEFT + WIDTH + 170}" height="${y}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">`,
    `<rect ${size} fill="white"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}
