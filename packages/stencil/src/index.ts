export { CheckpointError } from './job/checkpoint/errors.js';
export { CapacityError } from './plan/capacity-error.js';
export type * from './language/file/definition.js';
export { StencilError } from './language/file/site.js';
export { defineStencil, parseStencil } from './language/file/stencil.js';
export type { Stencil } from './language/file/stencil.js';
export { NotConvergedError } from './job/convergence.js';
export type { Stencils } from './job/chain/links.js';
export { FilesFailedError, runEach } from './job/each/each.js';
export { checkStencil, explainStencil } from './job/explain.js';
export { loadStencil } from './job/host.js';
export { runJob } from './job/job.js';
export type { StencilSource } from './job/load.js';
export type * from './job/options.js';
export { createSimulation } from './job/simulation/create.js';
export type { FieldValues, Simulation, SimulationOptions } from './job/simulation/simulation.js';
export { tuneStencil } from './job/tune.js';
export type { TunedSweep, TuneOptions, TuneProgress, TuneResult } from './job/tune.js';
export {
  NonFiniteError,
  type Circumstances,
  type Flood,
  type NonFiniteCell,
} from './runtime/errors.js';
export { TimeStepError } from './runtime/drive/step-error.js';
export type { Exchange, Message } from './runtime/ranks/exchange.js';
export { SolveError } from './runtime/solve/failure.js';
export type { History } from './runtime/state.js';
export { ScheduleError } from './plan/schedule-error.js';
export type {
  PatchesSchedule,
  PlainSchedule,
  Schedule,
  StreamingSchedule,
  TilesSchedule,
} from './plan/schedule.js';
export { NoDerivativeError } from './ir/adjoint/errors.js';
export { NonFiniteGradientError } from './job/gradient/errors.js';
export { explainGradient, type GradientExplanation } from './job/gradient/explain.js';
export { fit } from './job/gradient/fit.js';
export { gradient } from './job/gradient/gradient.js';
export type * from './job/gradient/options.js';
