// For Halocline's own page, and apart so that the command line need not load them.
export { decodeGrid } from './files/decode.js';
export { colourAt } from './picture/colormaps.js';
export { fractionsIn, recordScaleFor, scaleFor } from './picture/scale.js';
