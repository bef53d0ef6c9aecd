/** Matches `{t}`, or `{t:5}`, `{t:05}` and `{t:05d}`, which all pad with zeros to five digits. */
export function placeholder(letter: string): RegExp {
  return new RegExp(`\\{${letter}(?::(\\d{1,2})d?)?\\}`, 'g');
}

export function hasPlaceholder(path: string, letter: string): boolean {
  return placeholder(letter).test(path);
}

export function fillPlaceholder(path: string, letter: string, value: number): string {
  return path.replace(placeholder(letter), (_, width?: string) =>
    String(value).padStart(Number(width ?? 0), '0'),
  );
}
