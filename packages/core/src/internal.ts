// For Halocline's own packages. Any release may change these.
export { digestOf } from './cache/checksum.js';
export { cacheDirectory } from './cache/directory.js';
export { makeKey, type CacheKey } from './cache/key.js';
export { readEntry, writeEntry } from './cache/store.js';
export { checkOptions, checkRange } from './checks.js';
export { vendorOf } from './device/vendor.js';
export {
  availableParallelism,
  basename,
  dirname,
  extname,
  inspect,
  print,
  readBytes,
  resolve,
  totalMemory,
} from './host/host.js';
export { formatDeclarations } from './program/declarations.js';
export { parseSource } from './program/front-end.js';
