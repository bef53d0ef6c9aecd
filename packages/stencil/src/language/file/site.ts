/** Places in a stencil's definition, and the errors that point at them. */
import { formatDiagnostic, locate, type Location, type Span } from '@halocline/compiler';

/** The keys and list indices that lead to a value. */
export type KeyPath = readonly (string | number)[];

/** Finds the parts of a definition in the text that it came from. */
export interface SourceMap {
  /** The value at a path, or the nearest one around it that exists. */
  value(path: KeyPath): Span;
  key(path: KeyPath): Span;
  /** The characters `start` to `end` of the string at a path. */
  within(path: KeyPath, start: number, end: number): Span;
}

/** A mistake in a stencil, or in what a run gave it. The message shows the place and the fix. */
export class StencilError extends Error {
  override readonly name = 'StencilError';
  readonly inputError = true;
  /** Where the mistake is, if it is at one place in a text. */
  readonly location: Location | undefined;

  constructor(message: string, location?: Location) {
    super(message);
    this.location = location;
  }
}

export function errorAt(span: Span, message: string, hint?: string): StencilError {
  return new StencilError(
    formatDiagnostic({ severity: 'error', span, message, hint }),
    locate(span),
  );
}

export function formatPath(path: KeyPath): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return parts.join('').replace(/^\./, '');
}

/** One value of a definition. Without a source map, messages name it by its keys. */
export class Site {
  constructor(
    private readonly label: string,
    private readonly sourceMap?: SourceMap,
    readonly path: KeyPath = [],
  ) {}

  at(...keys: KeyPath): Site {
    return new Site(this.label, this.sourceMap, [...this.path, ...keys]);
  }

  /** An error about the value. */
  error(message: string, hint?: string): StencilError {
    return this.errorAt(this.sourceMap?.value(this.path), message, hint);
  }

  /** An error about the key that the value stands under. */
  keyError(message: string, hint?: string): StencilError {
    return this.errorAt(this.sourceMap?.key(this.path), message, hint);
  }

  /** Where some characters of `text`, which is the value here, stand. */
  spanIn(text: string, start: number, end: number): Span {
    return (
      this.sourceMap?.within(this.path, start, end) ?? {
        file: { name: this.name, text },
        start,
        end,
      }
    );
  }

  private get name(): string {
    return this.path.length > 0 ? `${this.label}.${formatPath(this.path)}` : this.label;
  }

  private errorAt(span: Span | undefined, message: string, hint?: string): StencilError {
    if (span) return errorAt(span, message, hint);
    return new StencilError(`${this.name}: ${message}${hint ? `\n  ${hint}` : ''}`);
  }
}
