// For Halocline's own packages. Any release may change these.
export { npyHeader } from './formats/npy-header.js';
