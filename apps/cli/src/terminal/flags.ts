/** The libraries' messages quote their own options. These are the flags for the same. */
const FLAGS: Readonly<Record<string, string>> = {
  'requireConverged: false': '--no-require-converged',
  'overwrite: true': '--overwrite',
  'checkpoint.resume: true': '--resume',
  'checkpoint.path': '--checkpoint',
  'rescale: [LOW, HIGH]': '--rescale LOW,HIGH',
  runEach: '--each',
  wrt: '--wrt',
  of: '--of',
  fit: '--fit',
  outType: '--out-type',
  transpileKernel: '`halocline build --emit wgsl`',
  'raw: { shape: [256, 256, 128] }': '--shape 256x256x128',
};

export function withFlags(message: string): string {
  return Object.entries(FLAGS).reduce(
    (text, [option, flag]) => text.replaceAll(`\`${option}\``, flag),
    message,
  );
}
