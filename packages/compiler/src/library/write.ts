import { elementOf, integerOfSize, typeName, withWidth, type NumericType } from '../types/types.js';
import type { Entry } from './catalog.js';
import { eachLane, type Overload } from './topic.js';

/** A name such as `sin_float4` or `convert_int_sat_float`, as it will show in the WGSL. */
export function functionName(overload: Overload): string {
  const { name, parameters } = overload;
  const types = parameters.map((type) => (type.kind === 'pointer' ? type.space : typeName(type)));
  return [name === 'convert' ? spelling(overload, overload.result) : name, ...new Set(types)].join(
    '_',
  );
}

/** What a source calls the built-in. */
function spelling({ name, saturates, rounding }: Overload, result: NumericType): string {
  if (name !== 'convert') return name;
  return `convert_${typeName(result)}${saturates ? '_sat' : ''}${rounding ? `_${rounding}` : ''}`;
}

/** The macros that a body may use for types. */
export function typeMacros({ element, width, result }: Overload): Record<string, string> {
  const types = {
    T: withWidth(element, width),
    I: withWidth(integerOfSize(element.size, 'signed'), width),
    U: withWidth(integerOfSize(element.size, 'unsigned'), width),
    R: result,
  };
  return Object.fromEntries(
    Object.entries(types).flatMap(([letter, type]) => [
      [letter, typeName(type)],
      [`as_${letter}`, `as_${typeName(type)}`],
    ]),
  );
}

/** One overload as a function in OpenCL C. */
export function writeFunction(
  overload: Overload,
  { parameterNames, body, isLanewise }: Entry,
): string {
  const parameters = overload.parameters.map(
    (type, position) => `${typeName(type)} ${parameterNames[position]}`,
  );
  const statements =
    isLanewise && overload.width > 1
      ? applyToLanes(overload, parameterNames)
      : typeof body === 'string'
        ? body
        : body(overload);
  return `R ${functionName(overload)}(${parameters.join(', ')}) {\n${statements}\n}`;
}

/** Lanes have no address, so a second result goes through a scalar for each. */
function applyToLanes(overload: Overload, names: readonly string[]): string {
  const { parameters, result, width } = overload;
  const last = parameters.at(-1)!;
  const output = last.kind === 'pointer' ? (last.target as NumericType) : undefined;
  const inputs = output ? names.slice(0, -1) : names;
  const calls = eachLane(width, (lane, index) => {
    const args = [...inputs.map((name) => name + lane), ...(output ? [`&second${index}`] : [])];
    return `${spelling(overload, elementOf(result))}(${args.join(', ')})`;
  });
  const joined = `(R)(${calls.join(', ')})`;
  if (!output) return `return ${joined};`;
  const seconds = eachLane(width, (_, index) => `second${index}`).join(', ');
  return `
    ${typeName(elementOf(output))} ${seconds};
    R result = ${joined};
    *${names.at(-1)} = (${typeName(output)})(${seconds});
    return result;`;
}
