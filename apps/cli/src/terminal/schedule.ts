/** A schedule on one line: its kind, then its settings. */
export function formatSchedule({ kind, ...settings }: { readonly kind: string }): string {
  const parts = Object.entries(settings).map(
    ([name, value]) => `${name} ${[value].flat().join('x')}`,
  );
  return parts.length > 0 ? `${kind}: ${parts.join(', ')}` : kind;
}
