// All that needs no files.
export { CapacityError } from './plan/capacity-error.js';
export { StencilError } from './language/file/site.js';
export { defineStencil, parseStencil } from './language/file/stencil.js';
export { NotConvergedError } from './job/convergence.js';
export { checkStencil, explainStencil } from './job/explain.js';
export { createSimulation } from './job/simulation/create.js';
export { NonFiniteError } from './runtime/errors.js';
export { ScheduleError } from './plan/schedule-error.js';
