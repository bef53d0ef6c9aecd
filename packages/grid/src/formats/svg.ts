/** Figures whose text and lines stay text and lines. The cells are an embedded image. */
import { writeFile } from 'node:fs/promises';
import { encode } from 'fast-png';
import type { Figure } from '../picture/figure.js';
import { colours, css, element, placed, svgDocument } from '../picture/svg.js';
import { onFile } from '../storage/system-errors.js';
import { figureWriter } from './picture-writer.js';

function documentOf(figure: Figure, title: string): string {
  const { width, height, palette } = figure;
  const page = { left: 0, top: 0, width, height };
  const images = figure.images.map(({ box, paint }) => {
    const png = encode({ ...box, palette, data: paint(), depth: 8, channels: 1 });
    return element('image', {
      ...placed(box),
      style: 'image-rendering: pixelated',
      'xlink:href': `data:image/png;base64,${Buffer.from(png).toString('base64')}`,
    });
  });
  const { line = '', gaps = [] } = figure.curve?.svg() ?? {};
  const parts = [
    element('rect', { ...placed(page), fill: css(colours.paper) }),
    figure.title.svg(title),
    ...images,
    figure.furniture,
    ...gaps.map((gap) => element('rect', { ...placed(gap), fill: css(colours.missing) })),
    line,
  ];
  return `${svgDocument(page, `\n${parts.filter(Boolean).join('\n')}\n`)}\n`;
}

export const writer = figureWriter(({ name, path }, figure, title) =>
  onFile('write', name, () => writeFile(path, documentOf(figure, title))),
);
