export function cacheDirectory(): string {
  return 'memory';
}
