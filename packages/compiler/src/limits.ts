/** What the front end refuses to go beyond, so that no source can exhaust time, memory or stack. */
export const LIMITS = {
  /** Tokens that macros and includes produce, in all. */
  expandedTokens: 2_000_000,
  /** Files that include one another. */
  includeDepth: 64,
  /** Parentheses, brackets, braces and macro calls inside one another. */
  nesting: 256,
  /** Levels of the tree: each operator of `a + b + c`, and each `else if`, adds one. */
  treeDepth: 1024,
  /** The size of one type. */
  objectBytes: 2 ** 31,
  /** Checking stops after this many. */
  reportedErrors: 20,
} as const;
