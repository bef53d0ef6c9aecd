#!/usr/bin/env node
import { runCommandLine } from './program.js';

// A reader such as `head` may leave early, and a terminal may close, which is no failure of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

process.exitCode = await runCommandLine(process.argv.slice(2));
