/**
 * The pure built-ins for WGSL: those that compute a value from their arguments alone.
 *
 * WGSL promises less than OpenCL C, so most are written in OpenCL C over the few that WGSL does
 * well, and compiled like a user's functions. They assume little of a driver: `mad` may or may not
 * be fused, division may be 2.5 ulp off, sums may be reordered (see `settle`), comparisons may
 * ignore NaN (so specials are told by their bits), and subnormals may be flushed to zero.
 */
import type { BuiltinCall, FunctionDefinition } from '../check/typed.js';
import { elementOf, isNumeric, widthOf } from '../types/types.js';
import { ENTRIES, ROUTINES } from './catalog.js';
import { compileOnce } from './compile.js';
import { NATIVES } from './natives.js';
import type { Overload } from './topic.js';
import { functionName, typeMacros, writeFunction } from './write.js';

/**
 * A `native` is the WGSL function of that name, applied to each lane of the same arguments. A
 * `function` has exactly the call's types, and is the same object for each call of one overload.
 */
export type Implementation =
  | { readonly kind: 'native'; readonly name: string }
  | { readonly kind: 'function'; readonly definition: FunctionDefinition };

/** Undefined for a built-in that is not pure. Only the types of the arguments matter. */
export function implementBuiltin({
  name,
  args,
  type,
  rounding,
  saturates = false,
}: BuiltinCall): Implementation | undefined {
  const first = args[0]?.type;
  if (!first || !isNumeric(first) || !isNumeric(type)) return undefined;
  const element = elementOf(first);
  const native = NATIVES[element.name]?.[name];
  if (native) return { kind: 'native', name: native };
  const entry = ENTRIES.get(name);
  if (!entry) return undefined;
  const parameters = args.map((argument) => argument.type);
  const overload: Overload = {
    name,
    parameters,
    result: type,
    element,
    width: widthOf(first),
    rounding,
    saturates,
  };
  const definition = compileOnce(functionName(overload), () => ({
    text: writeFunction(overload, entry),
    defines: typeMacros(overload),
  }));
  return { kind: 'function', definition };
}

/** A routine that lowering needs and no built-in names, such as `half_to_float`. */
export function libraryFunction(name: string): FunctionDefinition {
  return compileOnce(name, () => ({ text: ROUTINES.get(name) ?? '' }));
}

/** Whether a function is one of the library's, which tell NaN and infinity by their bits. */
export function guardsItself({ span }: FunctionDefinition): boolean {
  return span.file.name.startsWith('<built-in ');
}
