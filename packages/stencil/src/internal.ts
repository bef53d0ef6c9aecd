// For Halocline's own packages. Any release may change these.
export { stencilSchema, type Schema } from './language/file/schema.js';
export { vocabulary } from './language/analysis/vocabulary.js';
export { readStencilText } from './job/host.js';
export { previewSimulation, type Preview } from './job/simulation/preview.js';
