interface Benchmark {
  readonly summary: string;
  readonly load: () => Promise<{ run(args: string[]): Promise<void> }>;
}

const benchmarks: Record<string, Benchmark> = {
  runtime: {
    summary:
      'launches and transfers beside PyOpenCL (--device FILTER, --launches N, --megabytes N)',
    load: () => import('./runtime/command.js'),
  },
  algorithms: {
    summary: 'sum, scan, sort and the rest beside CuPy or PyOpenCL (--backends A,B, --power N)',
    load: () => import('./algorithms/command.js'),
  },
  conformance: {
    summary: 'the conformance suite (--backend NAME, --device FILTER, --only TEXT, --verbose)',
    load: () => import('./conformance/command.js'),
  },
  piglit: {
    summary: "piglit's OpenCL C tests on both backends (--help)",
    load: () => import('./piglit/command.js'),
  },
  'random-programs': {
    summary: 'seeded programs agree on both backends (--first N, --count N, --reduce, --print)',
    load: () => import('./random-programs/command.js'),
  },
  accuracy: {
    summary: "the math built-ins beside OpenCL's error bounds (--backend B, --samples N, NAME...)",
    load: () => import('./accuracy/command.js'),
  },
  transpiler: {
    summary: 'translated kernels beside hand-written WGSL (--small)',
    load: () => import('./transpiler/command.js'),
  },
  files: {
    summary: 'reading and writing .npy beside NumPy',
    load: () => import('./files/files.js'),
  },
  schedules: {
    summary:
      'fast schedules against the plain one, on random stencils (--count N, --cuts, --nested)',
    load: () => import('./agreement/command.js'),
  },
  speed: {
    summary: 'stencils beside the copy limit and the peers',
    load: () => import('./speed/speed.js'),
  },
  applications: {
    summary:
      'applications beside one pass and JAX (--only A,B, --backends A,B, --no-peers, --shrink N)',
    load: () => import('./applications/command.js'),
  },
  choices: {
    summary: 'the untuned schedule beside the plain and a tuned one (--only A,B, --seconds N)',
    load: () => import('./applications/choices.js'),
  },
  scalars: {
    summary:
      'a step whose scalar follows a monitor, with and without a wait (--side N, --backend NAME)',
    load: () => import('./applications/scalars.js'),
  },
  sources: {
    summary: 'heat with sources in several layouts (--grids A,B, --only A,B, --shrink N)',
    load: () => import('./applications/sources.js'),
  },
  profiles: {
    summary: "what bounds each application's kernels, by NVIDIA's profiler (--only A,B)",
    load: () => import('./applications/profiles.js'),
  },
  'cpu-applications': {
    summary: 'a shot and D3Q19 beside C with OpenMP, by CPU time (--only A,B, --shrink N)',
    load: () => import('./applications/on-cpu.js'),
  },
  operators: {
    summary: 'operators beside the same stencil by hand (--device FILTER, --only TEXT, --steps N)',
    load: () => import('./operators/command.js'),
  },
  solves: {
    summary:
      "solve beside SciPy's LU, pyamg and CuPy (--device FILTER, --only 'TEXT;TEXT', --alone)",
    load: () => import('./solves/command.js'),
  },
  gradients: {
    summary:
      'a gradient beside its run and JAX, and on random stencils (--side N, --memory GIB,GIB)',
    load: () => import('./gradients/command.js'),
  },
  waiting: {
    summary: 'whole commands: builds, start-up and batches (--device FILTER, --only TEXT,TEXT)',
    load: () => import('./waiting/command.js'),
  },
  imaging: {
    summary: "jobs beside SciPy scripts (--only TEXT), or filters beside CuPy's (--device gpu)",
    load: () => import('./imaging/command.js'),
  },
  streaming: {
    summary: 'a grid streamed through limited device memory, beside grids that fit',
    load: () => import('./large/streaming.js'),
  },
  disk: {
    summary: 'peak memory of runs from disk to disk',
    load: () => import('./large/disk.js'),
  },
  kills: {
    summary: 'runs killed at random moments and resumed',
    load: () => import('./large/kills.js'),
  },
  ranks: {
    summary: 'MPI ranks beside one process (--ranks 2,4, --first N, --count N, --cells N)',
    load: () => import('./ranks/command.js'),
  },
  'rank-efficiency': {
    summary: 'two ranks beside two independent runs (--side N, --steps N, --repeats N)',
    load: () => import('./ranks/efficiency.js'),
  },
  'rank-model': {
    summary: 'one rank of a cluster, with a modelled network (--sides N,N, --steps N,N)',
    load: () => import('./ranks/model.js'),
  },
  namespaces: {
    summary: 'one run across two network namespaces, over TCP',
    load: () => import('./ranks/namespaces.js'),
  },
};

const [name = '', ...args] = process.argv.slice(2);
const benchmark = benchmarks[name];
if (benchmark) {
  await (await benchmark.load()).run(args);
} else {
  console.error('Usage: scripts/bench NAME [OPTIONS]\n');
  for (const [key, { summary }] of Object.entries(benchmarks)) {
    console.error(`  ${key.padEnd(16)} ${summary}`);
  }
  process.exitCode = 2;
}
