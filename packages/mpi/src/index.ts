export type { Message } from './addon.js';
export { RankError } from './rank-error.js';
export { joinWorld } from './world.js';
export type { World } from './world.js';
