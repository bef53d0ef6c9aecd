import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { publishedPackages, root } from '../../scripts/workspace.js';

/** Every page of the manual, by its path from the root. */
export const pages = [root, join(root, 'docs'), ...publishedPackages().map(({ folder }) => folder)]
  .flatMap((folder) => readdirSync(folder).map((name) => relative(root, join(folder, name))))
  .filter((path) => path.endsWith('.md') && !path.endsWith('CHANGELOG.md'));

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** A page's fenced code, less the blocks whose fence has the word `fragment`. */
export function blocksOf(page) {
  return tokensOf(page, 'code').flatMap(({ lang = '', text }, index) => {
    const [language, ...marks] = lang.split(/\s+/);
    return marks.includes('fragment') ? [] : [{ language, text, number: index + 1 }];
  });
}

export function linksOf(page) {
  return tokensOf(page, 'link', 'image', 'html').flatMap(
    ({ href, text }) => href ?? /<img src="([^"]+)"/.exec(text)?.[1] ?? [],
  );
}

export function anchorsOf(page) {
  const slugger = new Slugger();
  return tokensOf(page, 'heading').map(({ text }) => slugger.slug(text));
}
