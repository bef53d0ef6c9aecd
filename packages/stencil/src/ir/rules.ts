/** What code must keep to for its result to mean anything, and how a run tells that it has not. */
import type { Span } from '@halocline/compiler';
import type { Node } from './graph/node.js';
import type { Monitor } from './model.js';

export type Rule = { readonly span: Span } & (
  | { readonly kind: 'index'; readonly name: string; readonly length: number }
  /** Signed arithmetic stays within its type. */
  | { readonly kind: 'overflow'; readonly type: 'int' | 'long' }
  | { readonly kind: 'divisor' }
  /** Arithmetic that only `abs` has made unsigned is not negative. */
  | { readonly kind: 'sign' }
  /** `sample` stays within a field's reach. */
  | { readonly kind: 'reach'; readonly name: string; readonly reach: number }
);

export interface Breach {
  readonly rule: Rule;
  /** The index, where it is known. */
  readonly index?: number | undefined;
}

/**
 * The rules that analysis could not prove. A guard is an ordinary `i32` graph, whose value is 0
 * where its code keeps to them, and otherwise `detail * (rules.length + 1) + rule + 1`. The detail
 * is `-2 * index` below an array, `2 * (index - length) + 1` above it, and 0 if neither fits.
 */
export interface Guards {
  /** Their spans are in the author's text. */
  readonly rules: readonly Rule[];
  /** A hidden field, in which each cell keeps the first guard of a stage that was not 0. */
  readonly field?: number | undefined;
  /** A step that is bound to break a rule, if the run gets so far. */
  readonly expiry?: (Breach & { readonly step: number }) | undefined;
}

/** No author's monitor can have this name. */
export const GUARD = '(guard)';

export const guardMonitor = (value: Node): Monitor => ({ name: GUARD, reduction: 'max', value });

/** Some monitors, and after them their guards. */
export function withGuards(monitors: readonly Monitor[]): Monitor[] {
  return [...monitors, ...monitors.flatMap(({ guard }) => (guard ? [guardMonitor(guard)] : []))];
}

export function breachOf({ rules }: Guards, guard: number): Breach {
  const base = rules.length + 1;
  const rule = rules[(guard % base) - 1];
  if (!rule) throw new RangeError(`${guard} is no guard's value.`);
  const detail = Math.floor(guard / base);
  if (rule.kind !== 'index' || detail === 0) return { rule };
  return { rule, index: detail % 2 === 0 ? -detail / 2 : rule.length + (detail - 1) / 2 };
}

/** @param place Such as "x = 3", where it is known. */
export function describeBreach(
  { rule, index }: Breach,
  place = '',
): [message: string, hint: string] {
  const where = place && `, at ${place}`;
  switch (rule.kind) {
    case 'index':
      return [
        `${index === undefined ? 'an index is far' : `index ${index} is`} outside ${rule.name}${where}`,
        `Use 0 to ${rule.length - 1}. Test the index first, or hold it with clamp(i, 0, ${rule.length - 1}).`,
      ];
    case 'overflow':
      return [
        `this is too large for ${rule.type === 'int' ? 'an int' : 'a long'}${where}`,
        'Cast the first operand, as in (real)nx * ny * nz. For a hash that should wrap around, use uint.',
      ];
    case 'divisor':
      return [`this divides an integer by zero${where}`, 'Test the divisor first.'];
    case 'reach':
      return [
        `this samples ${rule.name} beyond its reach of ${rule.reach}${where}`,
        `Give fields.${rule.name} a larger reach, or take shorter steps.`,
      ];
    case 'sign':
      return [`this is negative${where}, but abs makes it unsigned`, 'Write (int)abs(i).'];
  }
}
