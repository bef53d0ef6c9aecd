export { adoptDevice, webgpu, type ForeignDevice } from './backend.js';
