/** Calls the HDF5 library, which reports a whole stack of errors, whose last entry is the cause. */
export function withCause<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    const entries = [...String((error as Error).message).matchAll(/#\d+: .*? in \S+: (.*)/g)];
    throw entries.length > 0 ? new Error(entries.at(-1)![1]) : error;
  }
}

/** How NetCDF-4 names the dimension scale of a dimension with no coordinate variable. */
export const BARE_DIMENSION = 'This is a netCDF dimension but not a netCDF variable.';
