import type { BuildRequest, SourceText } from '@halocline/core';

/** Makes the driver report the source's own name and lines. */
function withOwnLines({ name, text }: SourceText): string {
  const quoted = name.replace(/[\\"?]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
  // The empty line ends a last line that a backslash continues.
  return `#line 1 "${quoted}"\n${text}\n\n`;
}

/** What drivers call the text that they are given, with a line of it. */
const driverPlace = /(?<![\w./\\-])(<kernel>|<stdin>|<program source>|input\.cl):(\d+)/g;

/** The one text that the driver compiles. Defines go in it, as drivers split `-D` at spaces. */
export class JoinedSource {
  readonly text: string;
  /** Each part's name, and the line of its `#line` directive. */
  readonly #parts: { readonly name: string; readonly directive: number }[] = [];

  constructor(request: BuildRequest, support?: string) {
    const defines = Object.entries(request.defines).map(
      ([name, text]) => `#define ${name} ${text}`,
    );
    const sources = [
      ...(support ? [{ name: '<halocline>', text: support }] : []),
      { name: '<defines>', text: defines.join('\n') },
      ...request.sources,
    ];
    const texts = sources.map(withOwnLines);
    let directive = 1;
    for (const [index, { name }] of sources.entries()) {
      this.#parts.push({ name, directive });
      directive += texts[index]!.split('\n').length - 1;
    }
    this.text = texts.join('');
  }

  /** Points a log into the user's own files, for a driver that ignores `#line`. */
  relocate(log: string): string {
    return log.replace(driverPlace, (place, file: string, digits: string) => {
      const line = Number(digits);
      const part = this.#parts.findLast(({ directive }) => directive < line);
      const isOwn = this.#parts.some(({ name }) => name === file);
      return part && !isOwn ? `${part.name}:${line - part.directive}` : place;
    });
  }
}
