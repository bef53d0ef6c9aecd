import { elementTypes, openGroup } from '@halocline/grid';
import type { Bindings } from '../../language/analysis/bindings.js';
import type { Manifest } from './manifest.js';

/** What its inputs once told a run, which it keeps when it is resumed: its axes and its fields' types. */
export async function bindingsIn(checkpoint: string): Promise<Bindings> {
  // What is wrong with a checkpoint is reported when it is opened.
  const group = await openGroup(checkpoint).catch(() => undefined);
  const { identity } = (group?.attributes.halocline ?? {}) as Partial<Manifest>;
  if (!identity) return {};
  const types = Object.entries(identity).flatMap(([key, text]) => {
    const field = /^fields\.(\w+)\.type$/.exec(key)?.[1];
    const type = elementTypes.find((each) => each === text);
    return field && type ? [[field, type] as const] : [];
  });
  return { reversed: identity.reversed, inputTypes: new Map(types) };
}
