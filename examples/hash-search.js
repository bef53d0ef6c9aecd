// Finds the first nonce, of eight hex digits, that makes the SHA-256 of nonce and text start with a
// prefix. node:crypto checks it.
//
//   node examples/hash-search.js [PREFIX] [DEVICE]
import { createHash } from 'node:crypto';
import { reduce, whole } from '@halocline/algorithms';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';

const [prefix = 'c0ffe', device] = process.argv.slice(2);
if (!/^[0-9a-f]{1,8}$/.test(prefix))
  throw new Error('Give a prefix of 1 to 8 digits, 0-9 and a-f.');
const text = ' halocline';

// SHA-256's constants are the fractions of the roots of primes.
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
const fractions = (root) => Uint32Array.from(primes, (prime) => (root(prime) % 1) * 2 ** 32);

// One padded block. Its first two words are left for the nonce.
const bytes = Buffer.alloc(64);
bytes[8 + bytes.write(text, 8)] = 0x80;
bytes.writeUInt32BE(8 * (8 + text.length), 60);
const words = Uint32Array.from({ length: 16 }, (_, index) => bytes.readUInt32BE(4 * index));

const preamble = `
  #define RIGHT(x, bits) rotate(x, 32u - bits)

  /* The low 16 bits as four hex digits. */
  uint spell(uint bits) {
    const uint4 digits = (uint4)(bits >> 12, bits >> 8, bits >> 4, bits) & 15u;
    const uint4 letters = digits + 48u + (digits + 6u) / 16u * 39u;
    return letters.x << 24 | letters.y << 16 | letters.z << 8 | letters.w;
  }

  /* The digest's first word. */
  uint sha256(uint nonce, global const uint *block, global const uint *start, global const uint *k) {
    uint w[64] = {spell(nonce >> 16), spell(nonce)};
    for (int t = 2; t < 16; t++) w[t] = block[t];
    for (int t = 16; t < 64; t++) {
      const uint p = w[t - 15], q = w[t - 2];
      w[t] = w[t - 16] + (RIGHT(p, 7) ^ RIGHT(p, 18) ^ p >> 3) + w[t - 7] + (RIGHT(q, 17) ^ RIGHT(q, 19) ^ q >> 10);
    }
    uint a = start[0], b = start[1], c = start[2], d = start[3];
    uint e = start[4], f = start[5], g = start[6], h = start[7];
    for (int t = 0; t < 64; t++) {
      const uint u = h + (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25)) + bitselect(g, f, e) + k[t] + w[t];
      const uint v = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + bitselect(a, b, a ^ c);
      h = g, g = f, f = e, e = d + u, d = c, c = b, b = a, a = u + v;
    }
    return start[0] + a;
  }`;

const context = await openContext({ backends: [opencl, webgpu], device });
const [block, start, k] = [words, fractions(Math.sqrt), fractions(Math.cbrt)].map((array) =>
  whole(context.buffer(array)),
);
const inputs = { block, start, k, shift: 32 - 4 * prefix.length, wanted: parseInt(prefix, 16) };
const length = Math.min(2 ** 24, 16 ** prefix.length);
const map = 'sha256(first + i, block, start, k) >> shift == wanted ? i : INT_MAX';
const search = {
  map,
  combine: 'min(a, b)',
  neutral: 'INT_MAX',
  type: Int32Array,
  preamble,
  length,
};

let nonce;
for (let first = 0; !nonce && first < 2 ** 32; first += length) {
  const found = await reduce(search, { ...inputs, first: Uint32Array.of(first) });
  if (found < length) nonce = (first + found).toString(16).padStart(8, '0');
}
await context.close();
if (!nonce) throw new Error('No nonce gives that prefix.');

const digest = createHash('sha256')
  .update(nonce + text)
  .digest('hex');
console.log(`${nonce}${text}  ${digest}`);
if (!digest.startsWith(prefix)) throw new Error('node:crypto disagrees.');
