// What the scripts and the repository's own tests know about the workspace.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

export function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** Each package that is published, as `{ folder, manifest }`. */
export function publishedPackages() {
  return ['packages', 'apps']
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, manifest: manifestIn(folder) }))
    .filter(({ manifest }) => !manifest.private);
}

/** Those that can be imported. */
export function libraries() {
  return publishedPackages().filter(({ manifest }) => manifest.types);
}

/** The CLI, and those of our packages that installing it brings. */
export function packagesOfCli() {
  const packages = publishedPackages();
  const names = new Set(['halocline']);
  // A set's iteration also visits what is added meanwhile.
  for (const name of names) {
    const found = packages.find(({ manifest }) => manifest.name === name)?.manifest;
    const needs = Object.keys({ ...found?.dependencies, ...found?.optionalDependencies });
    for (const need of needs) names.add(need);
  }
  return packages.filter(({ manifest }) => names.has(manifest.name));
}
