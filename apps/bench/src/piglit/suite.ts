import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Where Debian's `piglit` is installed, or `PIGLIT_DIR`. */
export function piglitRoot(): string {
  const debian = ['x86_64', 'aarch64'].map((arch) => `/usr/lib/${arch}-linux-gnu/piglit`);
  const chosen = process.env.PIGLIT_DIR;
  const root = (chosen ? [chosen] : debian).find((folder) => existsSync(join(folder, 'tests/cl')));
  if (!root) {
    throw new Error('piglit was not found. Run `apt-get install piglit`, or set PIGLIT_DIR.');
  }
  return root;
}

/** Every `.cl` test, relative to the root. */
export function listTests(root: string): string[] {
  return ['tests/cl/program', 'generated_tests/cl'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.cl'))
      .map((name) => join(folder, name))
      .sort(),
  );
}
