export { adoptContext, type ForeignHandles } from './adopt.js';
export { opencl } from './backend.js';
