// For Halocline's own packages. Any release may change these.
export { digestOf } from './cache/checksum.js';
export { cacheDirectory } from './cache/directory.js';
export { makeKey, readEntry, writeEntry, type CacheKey } from './cache/store.js';
export { vendorOf } from './device/vendor.js';
export { formatDeclarations } from './program/declarations.js';
export { parseSource } from './program/front-end.js';
