/**
 * Random numbers as a pure function of the seed, a stream, the cell and the step, so that no
 * schedule, cut or resume changes them.
 */
import { threefry as rounds } from '@halocline/algorithms/internal';
import { call, constant, convert, operation } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, type Cells } from './cells.js';
import { add, like, multiply, subtract } from './lane-functions.js';

const word = (value: number): Node => constant('u32', value);
const xor = (a: Node, b: Node): Node => operation('xor', a, b);

function rotateLeft(value: Node, bits: number): Node {
  const high = operation('shiftLeft', value, word(bits));
  return operation('or', high, operation('shiftRight', value, word(32 - bits)));
}

/** Four words from a counter and a key of four words each. */
export function threefry(counter: Cells, key: Cells): Cells {
  return rounds({ constant: word, add, xor, rotateLeft }, counter, key);
}

export type Distribution = 'uniform' | 'normal';

export interface Draw {
  /** A whole `f64`. */
  readonly seed: Node;
  readonly stream: Node;
  /** x, y, z and the step. */
  readonly counter: Cells;
}

/** In [0, 1), with as many random bits as the type has. An `f64` refines the `f32`. */
function fractionOf(real: 'f32' | 'f64', high: Node, low: Node): Node {
  const topBits = (value: Node, bits: number, scale: number): Node =>
    multiply(convert(real, operation('shiftRight', value, word(32 - bits))), constant(real, scale));
  const coarse = topBits(high, 24, 2 ** -24);
  return real === 'f32' ? coarse : add(coarse, topBits(low, 29, 2 ** -53));
}

const draws = new WeakSet<Node>();

/** Whether a node is the uniform number that a draw starts from. */
export const isDrawn = (node: Node): boolean => draws.has(node);

export function random(distribution: Distribution, real: 'f32' | 'f64', draw: Draw): Node {
  const { seed, stream, counter } = draw;
  const words = threefry(
    counter.map((part) => convert('u32', part)),
    [
      convert('u32', call('fmod', 'f64', [seed, like(seed, 2 ** 32)])),
      convert('u32', multiply(seed, like(seed, 2 ** -32))),
      convert('u32', stream),
      word(Number(distribution === 'normal')),
    ],
  );
  const first = fractionOf(real, cellAt(words, 0), cellAt(words, 1));
  draws.add(first);
  if (distribution === 'uniform') return first;
  // Box and Muller's transform.
  const second = fractionOf(real, cellAt(words, 2), cellAt(words, 3));
  const logarithm = call('log', real, [subtract(like(first, 1), first)]);
  const radius = call('sqrt', real, [multiply(like(first, -2), logarithm)]);
  return multiply(radius, call('cospi', real, [add(second, second)]));
}
