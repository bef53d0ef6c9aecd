/** How much of a problem's speed is left with another boundary rule, an awkward size or a monitor. */
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '@halocline/core';
import { runOf, type Settings } from './compare.js';
import { timeOurs, tuneOurs } from './ours.js';
import { cellsIn, type Problem } from './problems.js';
import { giga } from './report.js';

interface Variant {
  readonly title: string;
  readonly rule?: string;
  readonly isAwkward?: boolean;
  readonly monitor?: (field: string, centre: string) => string;
}

const VARIANTS: readonly Variant[] = [
  { title: 'as it is' },
  // These use the schedule that was tuned last, which an awkward size would replace.
  { title: 'sum every 100 steps', monitor: (u) => `{ sum: ${u} }` },
  {
    title: 'largest change every 100 steps',
    monitor: (u, centre) => `{ max: "fabs(${u} - ${u}(${centre}))" }`,
  },
  ...['wrap', 'nearest', 'mirror', 'odd', '0'].map((rule) => ({
    title: `boundary: ${rule}`,
    rule,
  })),
  { title: 'awkward size', isAwkward: true },
  { title: 'awkward size, wrap', isAwkward: true, rule: 'wrap' },
];

/** Takes 768³ to 751×769×773. */
const AWKWARD = [-17, 1, 5];

/** In a shorter run, the device's waking up would blur differences of a few percent. */
const LEAST_SECONDS = 0.8;

export async function printCliffs(
  problem: Problem,
  context: Context,
  settings: Settings,
  only?: readonly string[],
): Promise<void> {
  const base = runOf(problem, settings);
  const text = await readFile(base.file, 'utf8');
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  const file = join(folder, 'variant.yaml');
  console.log(
    `\n| ${problem.title}, ${context.device.backend} | Gcell/s | share |\n| --- | --- | --- |`,
  );
  const seconds = (cellsIn(base.shape) * base.steps) / (await timeOurs(context, base));
  const steps = base.steps * Math.ceil(LEAST_SECONDS / seconds);
  try {
    let first: number | undefined;
    for (const { title, rule, isAwkward, monitor } of VARIANTS) {
      if (first && only && !only.some((part) => title.includes(part))) continue;
      const watched = monitor?.(problem.fields[0]!, base.shape.map(() => 0).join());
      const ruled = rule ? text.replace(/boundary: \w+/g, `boundary: ${rule}`) : text;
      if (rule && !isAwkward && ruled === text) continue;
      await writeFile(
        file,
        ruled + (watched ? `monitors: { watched: ${watched} }\nevery: 100\n` : ''),
      );
      const shape = base.shape.map((side, axis) => side + (isAwkward ? (AWKWARD[axis] ?? 0) : 0));
      const run = { file, shape, steps };
      const [tuneSeconds] = settings.tuneSeconds;
      if (tuneSeconds && !monitor) await tuneOurs(context, run, tuneSeconds);
      const speed = await timeOurs(context, run);
      first ??= speed;
      console.log(`| ${title} | ${giga(speed)} | ${Math.round((100 * speed) / first)}% |`);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
