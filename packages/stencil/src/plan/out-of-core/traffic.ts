import type { Effect, Slot } from '../effect.js';

/** What a sweep must move between the host and the device. */
export interface Traffic {
  readonly uploads: readonly Slot[];
  readonly downloads: readonly Slot[];
  /** Slots that end up empty. */
  readonly drops: readonly Slot[];
}

/** A slot's content: what some slot held before the sweep, or else something new or nothing. */
type Content = Slot | 'made' | 'empty';

export function trafficOf(effects: readonly Effect[]): Traffic {
  const contents = new Map<Slot, Content>();
  const contentOf = (slot: Slot): Content => contents.get(slot) ?? slot;
  const needed = new Set<Content>();
  for (const { reads, writes, moves, drops } of effects) {
    for (const slot of reads) needed.add(contentOf(slot));
    const moved = moves.map(({ slot, from }) => [slot, contentOf(from)] as const);
    for (const slot of writes) contents.set(slot, 'made');
    for (const [slot, content] of moved) contents.set(slot, content);
    for (const slot of drops) contents.set(slot, 'empty');
  }

  const changed = [...contents.keys()].filter((slot) => contentOf(slot) !== slot);
  const downloads = changed.filter((slot) => contentOf(slot) !== 'empty');
  for (const slot of downloads) needed.add(contentOf(slot));
  return {
    uploads: [...needed].filter((content) => typeof content === 'number'),
    downloads,
    drops: changed.filter((slot) => contentOf(slot) === 'empty'),
  };
}
