interface Benchmark {
  readonly summary: string;
  readonly load: () => Promise<{ run(args: string[]): Promise<void> }>;
}

const benchmarks: Record<string, Benchmark> = {};

const [name = '', ...args] = process.argv.slice(2);
const benchmark = benchmarks[name];
if (benchmark) {
  await (await benchmark.load()).run(args);
} else {
  console.error('Usage: scripts/bench NAME [OPTIONS]\n');
  for (const [key, { summary }] of Object.entries(benchmarks)) {
    console.error(`  ${key.padEnd(12)} ${summary}`);
  }
  process.exitCode = 2;
}
