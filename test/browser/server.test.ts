// The server of the built `halocline open`.
import { once } from 'node:events';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { root } from '../../scripts/workspace.js';
import { servePage } from '../page.js';
import { run, scratchFolder } from '../shell.js';

const halocline = join(root, 'scripts/halocline');
const folder = scratchFolder();
const stencil = 'shape: [4]\nfields: { u: {} }\nupdate: u += 1;\n';

/** Unlike `fetch`, it sends the path and the headers as they are given. */
async function ask(url, path, { body, ...options } = {}) {
  const { hostname, port } = new URL(url);
  const [response] = await once(
    request({ hostname, port, path, ...options }).end(body),
    'response',
  );
  return { status: response.statusCode, text: await text(response) };
}

test('it answers only its own page, and gives only what it was given', async () => {
  writeFileSync(join(folder, 'own.yaml'), stencil);
  writeFileSync(join(folder, 'secret.txt'), 'secret');
  const url = await servePage(folder, halocline, 'own.yaml');
  const { hostname, origin, port, search } = new URL(url);
  const statusOf = async (path, headers) => (await ask(url, path, { headers })).status;
  expect(hostname).toBe('127.0.0.1');
  expect(await statusOf('/')).toBe(200);
  expect(await statusOf(`/session${search}`, { origin })).toBe(200);
  expect(await statusOf(`/session${search}`, { host: `localhost:${port}` })).toBe(200);

  for (const headers of [
    { host: `localhost.example.com:${port}` },
    { origin: 'https://example.com' },
    { origin: 'null' },
  ]) {
    expect(await statusOf('/', headers)).toBe(403);
    expect(await statusOf(`/session${search}`, headers)).toBe(403);
  }
  expect(await statusOf('/session')).toBe(403);
  expect(await statusOf('/session/stencil?key=guess')).toBe(403);
  for (const path of [
    '/secret.txt',
    '/own.yaml',
    '/../package.json',
    '/%2e%2e/package.json',
    '/%',
    '/session/inputs/0',
  ]) {
    expect(await statusOf(path + search), path).toBe(404);
  }
  await expect(run(folder, [halocline, 'open', '--no-browser', '--port', port])).rejects.toThrow(
    `Cannot listen on port ${port}: another program has it.`,
  );
});

test('a save keeps the line ends and permissions, and never replaces text that it has not seen', async () => {
  const path = join(folder, 'windows.yaml');
  writeFileSync(path, stencil.replaceAll('\n', '\r\n'));
  chmodSync(path, 0o640);
  const url = await servePage(folder, halocline, path);
  const save = async (body, to = url) =>
    (
      await ask(to, `/session/stencil${new URL(to).search}`, {
        method: 'PUT',
        body: JSON.stringify(body),
      })
    ).status;
  expect(await save({ text: 'a\nb', expected: stencil })).toBe(200);
  expect(await save({ text: 'stale', expected: stencil })).toBe(409);
  expect(await save({ text: 3 })).toBe(400);
  expect(await save({ text: 'x'.repeat(2 ** 20 + 1), expected: 'a\nb' })).toBe(413);
  expect(readFileSync(path, 'utf8')).toBe('a\r\nb');
  expect(statSync(path).mode & 0o777).toBe(0o640);
  // A shipped stencil is not the user's to write.
  expect(await save({ text: '', expected: '' }, await servePage(folder, halocline, 'median'))).toBe(
    404,
  );
});

test('a mistake in the command is an error, and one in the text is left for the page', async () => {
  const open = (...args) => run(folder, [halocline, 'open', '--no-browser', ...args]);
  await expect(open('heat2d', '--set', 'alfa=1')).rejects.toThrow('has no param alfa');
  await expect(open('absent/none.yaml')).rejects.toThrow('there is no such file');
  for (const broken of ['fields: { u: {} }\nupdate: u = v;', '']) {
    writeFileSync(join(folder, 'broken.yaml'), broken);
    expect(await servePage(folder, halocline, 'broken.yaml')).toMatch(/^http:/);
  }
});
