// For Halocline's own packages. Any release may change these.
export { skipTeardown } from './addon/exit.js';
export { startDrivers } from './backend.js';
