export { adoptDevice, webgpu } from './backend.js';
