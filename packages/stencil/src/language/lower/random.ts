/**
 * Random numbers as a pure function of the seed, a stream, the cell and the step, so that no
 * schedule, cut or resume changes them. The generator is Threefry-4×32-13 (Salmon, Moraes, Dror
 * and Shaw, 2011), which needs only 32-bit additions, shifts and exclusive ors.
 */
import { call, constant, convert, operation } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, type Cells } from './cells.js';
import { add, like, multiply, subtract } from './lane-functions.js';

const ROUNDS = 13;
const KEY_PARITY = 0x1bd11bda;
const ROTATIONS = [10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20];

const word = (value: number): Node => constant('u32', value);
const xor = (a: Node, b: Node): Node => operation('xor', a, b);

function rotateLeft(value: Node, bits: number): Node {
  const high = operation('shiftLeft', value, word(bits));
  return operation('or', high, operation('shiftRight', value, word(32 - bits)));
}

/** Four words from a counter and a key of four words each. */
export function threefry(counter: Cells, key: Cells): Cells {
  const keys = [...key, key.reduce(xor, word(KEY_PARITY))];
  const withKey = (words: Cells, injection: number): Node[] =>
    words.map((value, index) => {
      const subkey = cellAt(keys, (injection + index) % keys.length);
      return add(value, index === 3 ? add(subkey, word(injection)) : subkey);
    });
  let state = withKey(counter, 0);
  for (let round = 0; round < ROUNDS; round++) {
    const partners = round % 2 === 0 ? [1, 3] : [3, 1];
    for (const [pair, partner] of partners.entries()) {
      const rotation = ROTATIONS[(2 * round + pair) % ROTATIONS.length] ?? 0;
      const sum = add(cellAt(state, 2 * pair), cellAt(state, partner));
      state[2 * pair] = sum;
      state[partner] = xor(rotateLeft(cellAt(state, partner), rotation), sum);
    }
    if (round % 4 === 3) state = withKey(state, (round + 1) / 4);
  }
  return state;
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
