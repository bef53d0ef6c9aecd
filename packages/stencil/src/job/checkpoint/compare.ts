/** Whether a checkpoint belongs to the run that wants to resume it. */
import { CheckpointError } from './errors.js';
import { damaged, type Manifest, type Subject } from './manifest.js';
import { isRespelled, rewritten } from './respellings.js';

const MOST_LISTED = 8;
const EXCERPT_LENGTH = 60;

/** Each text from a little before the place where they part. */
function excerpts(texts: readonly [string, string]): string[] {
  const [a, b] = texts;
  if (Math.max(a.length, b.length) <= EXCERPT_LENGTH) return [a, b];
  let same = 0;
  while (a[same] === b[same]) same++;
  const start = Math.max(0, same - EXCERPT_LENGTH / 3);
  const end = start + EXCERPT_LENGTH;
  return texts.map(
    (text) => `${start > 0 ? '...' : ''}${text.slice(start, end)}${text.length > end ? '...' : ''}`,
  );
}

function differenceIn(key: string, before?: string, now?: string): string[] {
  if (before === now) return [];
  if (before === undefined) return [`${key} is new`];
  if (now === undefined) return [`${key} is gone`];
  const [was, is] = excerpts([before, now]).map((text) => text.replace(/\s+/g, ' ').trim());
  return [`${key} was \`${was}\`, and is now \`${is}\``];
}

function differencesOf(manifest: Manifest, { identity, members }: Subject): string[] {
  const before = new Map(Object.entries(rewritten(manifest.identity, identity)));
  const now = new Map(Object.entries(identity));
  const fields = members[0]!.model.fields.map(({ name }) => name);
  return [...new Set([...before.keys(), ...now.keys()])].flatMap((key) => {
    const [was, is] = [before.get(key), now.get(key)];
    return was && is && isRespelled(key, was, is, fields) ? [] : differenceIn(key, was, is);
  });
}

export function checkResumable(path: string, manifest: Manifest, subject: Subject): void {
  const differences = differencesOf(manifest, subject);
  if (differences.length > 0) {
    const unlisted = differences.length - MOST_LISTED;
    const lines = [
      `The checkpoint ${path} is of another run, of ${manifest.stencil}:`,
      ...differences.slice(0, MOST_LISTED).map((difference) => `  ${difference}`),
      ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
      'Resume with the stencil and params that wrote it, or give --checkpoint another path.',
    ];
    throw new CheckpointError(lines.join('\n'));
  }
  for (const { index, step } of manifest.stacks.flatMap(({ members }) => members)) {
    const end = subject.members[index]?.model.run.rounds;
    if (end === undefined) throw damaged(path, `it has a member ${index}, which the run has not`);
    if (step <= end) continue;
    throw new CheckpointError(
      `The checkpoint ${path} is at step ${step}, but the run ends at step ` +
        `${end}. With --resume, --steps is still the total: give at least ${manifest.step}.`,
    );
  }
}
