import type { BuildRequest, SourceText } from '@halocline/core';

/** Makes the driver report the source's own name and lines. */
function withOwnLines({ name, text }: SourceText): string {
  const quoted = name.replace(/[\\"?]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
  // The empty line ends a last line that a backslash continues.
  return `#line 1 "${quoted}"\n${text}\n\n`;
}

/** The one text that the driver compiles. Defines go in it, as drivers split `-D` at spaces. */
export function joinSources(request: BuildRequest, support?: string): string {
  const defines = Object.entries(request.defines).map(([name, text]) => `#define ${name} ${text}`);
  return [
    ...(support ? [{ name: '<halocline>', text: support }] : []),
    { name: '<defines>', text: defines.join('\n') },
    ...request.sources,
  ]
    .map(withOwnLines)
    .join('');
}
