// For Halocline's own packages. Any release may change these.
export { stencilSchema, type Schema } from './language/file/schema.js';
