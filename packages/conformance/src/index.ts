export { runConformance, type Report, type RunOptions } from './runner.js';
export { caseNames, Suite, type Target } from './suite.js';
