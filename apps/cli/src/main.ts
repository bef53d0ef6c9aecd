import { runCommandLine } from './program.js';

// A reader such as `head` may leave early, and a terminal may close, which is no failure of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

// Work that never settles must not pass for success.
process.exitCode = 1;
void runCommandLine(process.argv.slice(2)).then((exitCode) => (process.exitCode = exitCode));
