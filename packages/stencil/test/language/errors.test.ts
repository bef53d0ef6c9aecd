import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/language/analysis/analyse.js';
import type { Bindings } from '../../src/language/analysis/bindings.js';
import { loadStencil } from '../../src/job/host.js';
import { loadTables } from '../../src/job/tables.js';
import { StencilError } from '../../src/language/file/site.js';
import { defineStencil, parseStencil, windChannel } from '../../src/language/file/stencil.js';
import { galleryFile } from '../gallery/gallery.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();

function analysed(text: string, bindings: Bindings = {}) {
  return analyse(parseStencil(text, 'heat.yaml'), { shape: [8, 8], ...bindings });
}

function errorOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof StencilError) return error;
    throw error;
  }
  throw new Error('There was no error.');
}

const FIELDS = 'fields:\n  u: { boundary: wrap }\n';
const update = (code: string) => `${FIELDS}update: |\n  ${code.replaceAll('\n', '\n  ')}\n`;
const field = (line: string, code = 'u = 1;') => `fields:\n  u:\n    ${line}\nupdate: ${code}\n`;
const beside = (lines: string) => `${lines}\n${update('u = 1;')}`;

it('shows the place, the line and the fix', () => {
  const text = `params: { alpha: 0.1 }\n${update('u += alpha * (u(-1, 0) + u(1, 0));')}`;
  const error = errorOf(() => analysed(text, { shape: [4, 4, 4], shapeSource: 'scan.nii.gz' }));
  expect(error.inputError).toBe(true);
  expect(error.message.split('\n')).toEqual([
    'heat.yaml:5:17: u is read at (-1, 0), but the grid in scan.nii.gz has three axes',
    '    u += alpha * (u(-1, 0) + u(1, 0));',
    '                  ^^^^^^^^',
    '  Give three offsets, such as u(-1, 0, 0). To run on each plane or colour of an input, ' +
      'give --axes tyx or --axes yxc.',
  ]);
});

// § marks where the error must point.
it.each([
  [field('init: §!solid && x'), /tag[^]*quote/],
  [field('init: §x > 1 ? 2 : 3'), /not valid YAML[^]*quote/],
  ['fields: { u: { init: max(x, §1) } }\nupdate: u = 1;', /no key[^]*quote/],
  [`${FIELDS}update:\n  - §u = u > 0 ? 1 : 2;`, /quote/],
  [`${FIELDS}update:\n  §u = 1; // one\n  u = 2;`, /join these lines/],
  [`${FIELDS}update: §>\n  u = 1;\n  u = 2;`, /join these lines/],
  [beside('steps: 1\n§steps: 2'), /twice/],
  ['fields: { u: &a { init: 1 }, v: { §<<: *a } }\nupdate: u = v;', /does not merge/],
  [beside('tables: { w: §[1e39] }'), /1e\+39, which is no f32/],
  [beside('probes: { §monitors: { value: u, at: [1, 1] } }'), /Rename the probe/],
  [beside('§step: 1'), /Did you mean steps/],
  [beside('steps: §2.5'), /whole number/],
  [field('type: §f33'), /Did you mean f32/],
  [field('boundary: §wrp'), /Did you mean wrap/],
  [field('boundary: { value: 1, §x: wrap }'), /cannot stand beside value/],
  [field('boundary: §{ default: wrap, x+: nearest }'), /x- wraps, but x\+ does not/],
  [field('boundary: { x: wrap, §z: wrap }', 'u = u(1,0);'), /no face z/],
  [field('boundary: { y: wrap }', 'u = §u(1,0);'), /face x\+/],
  [field('init: 1', 'u = §u(0,-1);'), /has no boundary/],
  [field('boundary: { value: §u }'), /field u cannot be used in a boundary/],
  [field('init: §x / nx'), /integer division[^]*\(real\)x \/ nx/],
  [field('init: "1 - §x / nx"'), /integer division/],
  [field('init: §0,5'), /point, not a comma/],
  [field(String.raw`init: "1 +\n\t§nope"`), /nope is not declared/],
  [field(`init: '''a'' + §nope'`), /nope is not declared/],
  ['fields: { u: { init: §v }, v: }\nupdate: u = 1;', /only the fields before it/],
  [field('components: 2', 'u[0] = §u(0,0);'), /2 components/],
  [field('components: 2', 'u[0] = §u[2](0,0);'), /no component 2/],
  [update('u *= §4/9;'), /integer division/],
  [beside('functions: "constant real w[] = {§4/9};"'), /integer division/],
  [beside('params: { third: §1/3 }'), /integer division/],
  [update('real §u = 1;'), /hides the field u/],
  [`params: { dt: 1 }\n${update('for (int §dt = 0; dt < 2; dt++) u++;')}`, /hides the param dt/],
  [`params: { alpha: 1 }\n${update('// comment\n\nu = §alpah;')}`, /Did you mean alpha/],
  [`params: { n: 3 }\n${update('real a[4] = {0}; u = a[§n];')}`, /n: { type: i32, value: 3 }/],
  [beside('monitors: { share: { sum: §x / nx } }'), /integer division/],
  [field('boundary: §Neumann'), /write reflect/],
  [field('boundary: { §left: 0 }'), /faces are x-/],
  [field('type: §float64'), /Write f64/],
  [beside('§boundary: wrap'), /under the field's name/],
  [field('init: x > 2 §and y > 2'), /Write &&/],
  [field('init: sin(§pi * x)'), /Write M_PI/],
  [update('u = 1; §# one'), /comment starts with/],
  [update('u = u*§*2;'), /no \*\* for a power/],
  [update('u = §u[x + 1][y];'), /round brackets/],
  [update('return §u(1,0);'), /Assign the new value/],
  [`params: { w: 1 }\n${update('u = §w[1];')}`, /belongs under tables/],
  [update('§lap = u(1,0);'), /real lap =/],
  [update('u = §u(1,0,0);'), /two axes/],
  [`rank: any\n${update('u = §u(1,0,0,0);')}`, /two axes/],
  [`params: { alpha: 1 }\n${update('§alpha = 2;')}`, /param alpha cannot be assigned/],
  [update('u = u§^2;'), /not a power/],
  [update('§u(0,0) = 1;'), /assign to u, with no offsets/],
  [update('u = §u(x,0);'), /not constant/],
  [update('for (int i = 0; i < t; i++) u += §u(i,0);'), /not constant/],
  [update('u = §u(0.5,0);'), /whole number of cells/],
  [update('u = §u(5000,0);'), /limit is 4096/],
  [update('§for (int i = 0; i < 1e9; i++) u = u(i % 2,0);'), /more than 50000 loop rounds/],
  [update('real a[2] = {0}; u = a[§2];'), /outside a/],
  [update('while (§u > 0) {}'), /never ends/],
  [update('again: u++; §goto again;'), /only forwards/],
  [update('u = §get_global_id(0);'), /x, y and z/],
  [update('if (u > 0) {\n  u = 1;§'), /ends too soon/],
  [update('u = 1§\nu = 2;'), /expected ';'/],
  [beside('functions: real f(void) { return §x; }'), /Pass it as an argument/],
  [beside('functions: real §u(void) { return 1; }'), /already a field/],
  [beside('params: { §u: 1 }'), /already a field/],
  [beside('params: { §nx: 1 }'), /the grid's size/],
  [beside('params: { §float: 1 }'), /reserved/],
  [beside('params: { a: §b, b: a }'), /a -> b -> a/],
  [beside('params: { r: { type: i32, value: §2.5 } }'), /not a whole number/],
  [beside('monitors: { change: { max: u } }\nuntil: §chnage < 1'), /Did you mean change/],
  [beside('monitors: { m: { max: u } }\nuntil: §tgamma(m) < 1'), /on the host/],
  [beside('scalars: { time: §{ next: time + 1 } }'), /Add init to time/],
  [beside('sources: [{ field: §v, at: [1, 2], add: 1 }]'), /no field v/],
  [beside('sources: [{ field: u, at: [1, §7.5], add: 1 }]'), /outside the grid/],
  [beside('probes: { p: { value: u, at: §[1] } }'), /one coordinate/],
  [`fields: { u: { pad: 1 }, v: { pad: §2 } }\nupdate: u = 1;`, /padded differently/],
  [`${FIELDS}kernel: { file: §missing.cl, halo: 1 }`, /no such file/],
])('refuses %j', (marked, message) => {
  const lines = marked.slice(0, marked.indexOf('§')).split('\n');
  const error = errorOf(() => analysed(marked.replace('§', '')));
  expect(error.message).toMatch(message);
  expect(error.location).toEqual({
    file: 'heat.yaml',
    line: lines.length,
    column: lines.at(-1)!.length + 1,
  });
});

it('places errors in an object by their keys', () => {
  const stencil = defineStencil({
    shape: [4],
    fields: { u: {} },
    update: ['u = 1;', 'u = 2 * v;'],
  });
  expect(errorOf(() => analyse(stencil)).message).toMatch(/^stencil.update\[1\]:1:9: v is not/);
});

it('refuses a param that the stencil does not have', () => {
  const text = beside('params: { alpha: 1 }');
  const error = errorOf(() => analysed(text, { params: { alpah: 2 } }));
  expect(error.message).toMatch(/no param alpah. Did you mean alpha\?/);
});

it.each([
  ['steps', /with --steps/],
  ['u', /--in u=PATH/],
])('says how to set %s, which is no param', (name, hint) => {
  expect(() => analysed(update('u = 1;'), { params: { [name]: 2 } })).toThrow(hint);
});

it('asks for a required input, rather than for a shape', async () => {
  const stencil = await loadStencil(galleryFile('gaussian'));
  expect(() => analyse(stencil)).toThrow(/gaussian needs an input for the field u/);
});

it("names a table's missing file at its key", async () => {
  const stencil = parseStencil(beside('tables: { w: missing.npy }'), at('a.yaml'));
  await expect(loadTables(stencil)).rejects.toThrow(/a.yaml:1:14: [^]*missing.npy/);
});

it("passes on the front end's warnings, at their place", () => {
  expect(analysed(beside('functions: |\n  #warning mind this')).warnings).toEqual([
    expect.stringMatching(/^heat.yaml:2:\d+: mind this/),
  ]);
});

describe('a file as people save it', () => {
  const clean = readFileSync(galleryFile('cavity'), 'utf8');
  const utf16 = Buffer.from(`\uFEFF${clean}`, 'utf16le');

  it.each([
    ['with a BOM', `\uFEFF${clean}`],
    ['with CRLF', clean.replaceAll('\n', '\r\n')],
    ['with spaces that do not break', clean.replaceAll(' ', '\u00A0')],
    ['in UTF-16LE', utf16],
    ['in UTF-16BE', Buffer.from(utf16).swap16()],
    [
      'with other letter case',
      clean.replaceAll(/\b(odd|fixed|nearest)\b/g, (w) => w.toUpperCase()),
    ],
    ['with digits in groups', clean.replace('20000', '20_000')],
    ['with an exponent', clean.replace('20000', '2e4').replace('1.5', '15e-1')],
  ])('reads like a clean one %s', async (_, contents) => {
    const path = at('cavity.yaml');
    writeFileSync(path, contents);
    expect((await loadStencil(path)).definition).toEqual(parseStencil(clean).definition);
  });
});

it('takes the rank from a point, where no read or shape tells it', () => {
  const text = beside('probes: { p: { value: u, at: [1, 2] } }');
  expect(analysed(text, { shape: undefined, assumeShape: true }).model.rank).toBe(2);
});

it('records what decides the answer, and not the number of steps', () => {
  const text = `params: { dt: 0.1 }\n${update('u += dt * dx;')}`;
  const identityOf = (bindings: Bindings) => analysed(text, bindings).model.identity;
  expect(identityOf({ steps: 9, spacing: [1, 5] })).toEqual(identityOf({}));
  expect(identityOf({ params: { dt: '-0.25' }, spacing: [3] })).toEqual({
    ...identityOf({}),
    'params.dt': '-0.25',
    'params.dx': '3',
  });
});

it('gives a bare kernel the boundary of a wind channel', () => {
  const path = at('channel.cl');
  writeFileSync(path, 'kernel void super() {}');
  const { model } = analyse(windChannel(path, 2), { shape: [4, 4, 4] });
  expect(model.run.body).toEqual([{ kind: 'handWritten', file: path, name: 'super', halo: 2 }]);
  expect(model.fields[0]?.boundary.flat().map(({ rule }) => rule)).toEqual(
    'value nearest wrap wrap nearest nearest'.split(' '),
  );
});
