/** How much of a problem's speed is left with another boundary rule, an awkward size or a monitor. */
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '@halocline/core';
import { runOf, type Settings } from './compare.js';
import { timeOurs, tuneOurs } from './ours.js';
import type { Problem } from './problems.js';
import { giga } from './report.js';

interface Variant {
  readonly title: string;
  readonly rule?: string;
  readonly isAwkward?: boolean;
  readonly monitor?: string;
}

const VARIANTS: readonly Variant[] = [
  { title: 'as it is' },
  ...['wrap', 'nearest', 'mirror', 'odd', '0'].map((rule) => ({
    title: `boundary: ${rule}`,
    rule,
  })),
  { title: 'awkward size', isAwkward: true },
  { title: 'awkward size, wrap', isAwkward: true, rule: 'wrap' },
  { title: 'sum every 100 steps', monitor: '{ sum: u }' },
  { title: 'largest change every 100 steps', monitor: '{ max: "fabs(u - u(0,0,0))" }' },
];

/** Takes 768³ to 751×769×773. */
const AWKWARD = [-17, 1, 5];

export async function printCliffs(
  problem: Problem,
  context: Context,
  settings: Settings,
): Promise<void> {
  const base = runOf(problem, settings);
  const text = await readFile(base.file, 'utf8');
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  const file = join(folder, 'variant.yaml');
  console.log(
    `\n| ${problem.title}, ${context.device.backend} | Gcell/s | share |\n| --- | --- | --- |`,
  );
  try {
    let first: number | undefined;
    for (const { title, rule, isAwkward, monitor } of VARIANTS) {
      if (monitor && (base.shape.length < 3 || !problem.fields.includes('u'))) continue;
      const ruled = rule ? text.replace(/boundary: \w+/g, `boundary: ${rule}`) : text;
      await writeFile(
        file,
        ruled + (monitor ? `monitors: { watched: ${monitor} }\nevery: 100\n` : ''),
      );
      const shape = base.shape.map((side, axis) => side + (isAwkward ? (AWKWARD[axis] ?? 0) : 0));
      const run = { file, shape, steps: Math.max(base.steps, 100) };
      const [seconds] = settings.tuneSeconds;
      if (seconds && !monitor) await tuneOurs(context, run, seconds);
      const speed = await timeOurs(context, run);
      first ??= speed;
      console.log(`| ${title} | ${giga(speed)} | ${Math.round((100 * speed) / first)}% |`);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
