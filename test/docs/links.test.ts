import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/workspace.js';
import { anchorsOf, linksOf, pages } from './pages.js';

const isRelative = (link) => !/^[a-z]+:/.test(link);

function targetOf(page, link) {
  const [path, anchor] = link.split('#').map(decodeURIComponent);
  return { path: path ? join(dirname(page), path) : page, anchor };
}

function isBroken(page, link) {
  const { path, anchor } = targetOf(page, link);
  if (!existsSync(join(root, path))) return true;
  return anchor !== undefined && !anchorsOf(path).includes(anchor);
}

test.each(pages)('the links of %s lead to files and headings', (page) => {
  const links = linksOf(page).filter(isRelative);
  expect(links.filter((link) => isBroken(page, link))).toEqual([]);
});

test('the README links to every page under docs/', () => {
  const linked = linksOf('README.md').map((link) => targetOf('README.md', link).path);
  expect(pages.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});

test('the gallery has a picture of each stencil that ships', () => {
  const shipped = readdirSync(join(root, 'kernels')).filter((file) => file.endsWith('.yaml'));
  const shown = linksOf('docs/gallery.md').filter((link) => link.endsWith('.webp'));
  expect(shown.map((link) => `${basename(link, '.webp')}.yaml`).sort()).toEqual(shipped.sort());
});
