export { adoptDevice, webgpu, type ForeignDevice } from './backend.js';
export { drawField, type Canvas } from './canvas/draw.js';
export { finiteRange } from './canvas/range.js';
export type { DrawOptions, VolumeOptions } from './canvas/view.js';
