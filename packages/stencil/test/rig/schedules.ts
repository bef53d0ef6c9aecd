/** A streaming schedule for small grids in two dimensions, with any settings changed. */
export const streamingWith = (changes) => ({
  kind: 'streaming',
  lanes: 4,
  rows: 1,
  group: [16, 1],
  shuffle: false,
  reload: false,
  prefetch: 1,
  lookahead: 0,
  unroll: 1,
  concurrentGroups: 2,
  ...changes,
});
