export { threefry, type WordArithmetic } from './headers/threefry.js';
