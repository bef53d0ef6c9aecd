/** The stencils that ship, as their own files describe them. */
import { parse } from 'yaml';
import type { StencilDefinition } from '@halocline/stencil';

export interface Shipped {
  readonly name: string;
  readonly text: string;
  readonly summary: string;
  readonly shape: readonly number[];
  readonly definition: StencilDefinition;
  /** It needs an input. */
  readonly isFilter: boolean;
  readonly picture: string | undefined;
}

const texts = import.meta.glob<string>('../../../../kernels/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const pictures = import.meta.glob<string>('../../pictures/*.webp', {
  query: '?no-inline',
  import: 'default',
  eager: true,
});

export const gallery: readonly Shipped[] = Object.entries(texts).map(([path, text]) => {
  const name = /([^/]+)\.yaml$/.exec(path)![1]!;
  const definition = parse(text) as StencilDefinition;
  const { shape = [], fields } = definition;
  return {
    name,
    text,
    summary: /^# *(.*)/.exec(text)?.[1] ?? '',
    shape: Object.values(shape),
    definition,
    isFilter: Object.values(fields).some((field) => field?.input === 'required'),
    picture: pictures[`../../pictures/${name}.webp`],
  };
});

export const opening = gallery.find(({ name }) => name === 'gray-scott') ?? gallery[0]!;

/** What a new stencil starts as. */
export const starter = `# A pulse on a string whose ends are held
shape: { x: 400 }
steps: 1200
params:
  courant: 0.5 # stable up to 1
  damping: 0.0005
fields:
  u: { init: 'exp(-pown((x - 0.3 * nx) / 12, 2))', boundary: 0 }
  velocity: {}
update: |
  velocity += courant * courant * (u(-1) - 2 * u + u(1)) - damping * velocity;
  u += velocity;
monitors:
  highest: { max: fabs(u) }
probes:
  middle: { value: u, at: [nx / 2] }
`;
