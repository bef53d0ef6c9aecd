export { CheckpointError } from './checkpoint/errors.js';
export { CapacityError } from './chunks/plan/errors.js';
export type * from './file/definition.js';
export { StencilError } from './file/site.js';
export { defineStencil, loadStencil, parseStencil } from './file/stencil.js';
export type { Stencil } from './file/stencil.js';
export { NotConvergedError } from './job/convergence.js';
export { checkStencil, explainStencil } from './job/explain.js';
export { runJob } from './job/job.js';
export type { StencilSource } from './job/load.js';
export type * from './job/options.js';
export { createSimulation } from './job/simulation.js';
export type { FieldValues, Simulation, SimulationOptions } from './job/simulation.js';
export { tuneStencil } from './job/tune.js';
export type { TunedSweep, TuneOptions, TuneProgress, TuneResult } from './job/tune.js';
export { NonFiniteError, type Flood, type NonFiniteCell } from './run/errors.js';
export type { Exchange, Message } from './run/exchange.js';
export type { History } from './run/state.js';
export { ScheduleError } from './schedule/schedule-error.js';
export type {
  PatchesSchedule,
  PlainSchedule,
  Schedule,
  StreamingSchedule,
  TilesSchedule,
} from './schedule/schedule.js';
