import { GridInputError } from '../model/errors.js';
import { plainNumberIn } from './text/numbers.js';

/** The fields of a text header. Names match whatever their case and spaces. */
export class HeaderFields {
  private readonly fields = new Map<string, { line: number; name: string; value: string }>();

  constructor(readonly path: string) {}

  private static key(name: string): string {
    return name.toLowerCase().replace(/\s/g, '');
  }

  /** @param line From 1. */
  add(line: number, name: string, value: string): void {
    const earlier = this.fields.get(HeaderFields.key(name));
    this.fields.set(HeaderFields.key(name), { line, name: name.trim(), value: value.trim() });
    if (earlier && earlier.value !== value.trim()) {
      throw this.fault(name, `but line ${earlier.line} says otherwise. Delete one of them`);
    }
  }

  /** The first of some synonyms that the header has, or else the first. */
  oneOf(...names: string[]): string {
    return names.find((name) => this.text(name) !== undefined) ?? names[0]!;
  }

  text(name: string): string | undefined {
    return this.fields.get(HeaderFields.key(name))?.value;
  }

  /** The first field that is none of these. */
  otherThan(names: readonly string[]): string | undefined {
    const known = names.map(HeaderFields.key);
    return [...this.fields].find(([key]) => !known.includes(key))?.[1].name;
  }

  /** @param complaint Follows the field and its value. */
  fault(name: string, complaint: string): GridInputError {
    const field = this.fields.get(HeaderFields.key(name));
    return new GridInputError(
      field
        ? `${this.path}:${field.line}: ${field.name} is ${JSON.stringify(field.value.slice(0, 80))}, ${complaint}.`
        : `${this.path} lacks the field "${name}". Add it to the header, above any empty line.`,
    );
  }

  /** The meaning of a field's word, or of `otherwise` if the field is missing. */
  choice<Meaning>(
    name: string,
    meanings: Readonly<Record<string, Meaning>>,
    otherwise = '',
  ): Meaning {
    const word = HeaderFields.key(this.text(name) ?? otherwise);
    const found = Object.entries(meanings).find(([known]) => HeaderFields.key(known) === word);
    if (found) return found[1];
    const known = Object.keys(meanings).slice(0, 12).join(', ');
    throw this.fault(name, `which is not supported. Use one such as ${known}`);
  }

  /** A field's parts: words, "quoted text" without its quotes, or (vectors) with their brackets. */
  list(name: string, count: number): string[] | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const parts = [...text.matchAll(/"((?:\\.|[^"\\])*)"|\([^)]*\)|\S+/g)];
    if (parts.length !== count) throw this.fault(name, `but it must have ${count} parts`);
    return parts.map(([whole, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? whole);
  }

  number(name: string, word: string): number {
    const value = word.trim() ? plainNumberIn(word.trim().replace('\u2212', '-')) : undefined;
    if (value !== undefined) return value;
    throw this.fault(name, `where ${JSON.stringify(word)} is no number. Write it as in -1234.5`);
  }

  numbers(name: string, count: number): number[] | undefined {
    return this.list(name, count)?.map((word) => this.number(name, word));
  }

  /** A whole number of at least `least`. Without `otherwise`, the field is required. */
  whole(name: string, least: number, otherwise?: number): number {
    const value = this.numbers(name, 1)?.[0] ?? otherwise ?? NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw this.fault(name, `but it must be a whole number from ${least} up`);
  }
}
