/** Finds the next plane in which a work-group's tile may hold a source, so that it marches there without a look. */
import type { SourceTree } from '../../ir/graph/node.js';
import { AXIS_NAMES } from '../../ir/space.js';
import { BLOCK } from '../../plan/source-tree.js';
import type { TileAxis } from '../../plan/tiling.js';
import { indent, sizeName } from '../expression.js';
import { plus, printPlace } from '../places.js';
import { eachAxis, tableName } from '../signature.js';
import type { Pipeline } from './pipeline.js';

/** All of a pass's deposits have one. */
const treeOf = ({ terms }: Pipeline): SourceTree | undefined =>
  terms.find((term) => term.kind === 'deposit')?.deposit.tree;

const numbersOf = ({ tiling }: Pipeline): string[] => [
  'tile_x',
  ...(tiling.y ? ['tile_y'] : []),
  ...eachAxis('grid_size'),
];

export function printNextPlane(pipeline: Pipeline): string[] {
  if (!treeOf(pipeline)) return [];
  const { model, tiling } = pipeline;
  const overBlocks = ({ axis, tile }: TileAxis, body: readonly string[]): string[] => {
    const [name, size] = [AXIS_NAMES[axis], BLOCK[axis]];
    const place = printPlace(model, axis, `tile_${name} + min(${name}, ${tile - 1})`);
    return [
      `for (int ${name} = 0; ${name} < ${tile - 1 + size}; ${name} += ${size}) {`,
      `  const int block_${name} = clamp(${place}, 0, ${sizeName(axis)} - 1) / ${size};`,
      ...indent(body),
      '}',
    ];
  };
  const row = tiling.y ? ` + block_y * ((NX + ${BLOCK[0] - 1}) / ${BLOCK[0]})` : '';
  const alongX = overBlocks(tiling.x, [`planes |= (uint)tree[blocks${row} + block_x];`]);
  const size = sizeName(tiling.march);
  const parameters = ['first', 'end', ...numbersOf(pipeline)].map((name) => `int ${name}`);
  return [
    `int next_plane(global const int *restrict tree, ${parameters.join(', ')})`,
    '{',
    '  #pragma unroll 1',
    `  for (int span = max(first, 0) & -32; span < min(end, ${size}); span += 32) {`,
    ...indent(
      indent([
        `const int blocks = tree[${size} + span / 32];`,
        'if (blocks == 0) continue;',
        'uint planes = 0u;',
        ...(tiling.y ? ['#pragma unroll 1', ...overBlocks(tiling.y, alongX)] : alongX),
        'planes &= ~0u << max(first - span, 0);',
        'if (planes != 0u) return span + (int)popcount(~planes & (planes - 1u));',
      ]),
    ),
    '  }',
    '  return end;',
    '}',
    '',
  ];
}

/** @param placeLags Those at which a turn looks at its place along the march. */
export function printLookout(
  pipeline: Pipeline,
  placeLags: readonly number[],
): Record<'before' | 'atStretch', string[]> {
  const tree = treeOf(pipeline);
  if (!tree) return { before: [], atStretch: [] };
  const [least, oldest] = [Math.min(...placeLags), plus('turn', -Math.max(...placeLags))];
  const all = [
    tableName(pipeline.pass, tree.table),
    oldest,
    plus('end_turn', -least),
    ...numbersOf(pipeline),
  ];
  return {
    before: ['int source_plane = INT_MIN;'],
    atStretch: [
      `if (source_plane < ${oldest}) source_plane = next_plane(${all.join(', ')});`,
      `stretch_end = min(stretch_end, ${plus('source_plane', least)});`,
    ],
  };
}
