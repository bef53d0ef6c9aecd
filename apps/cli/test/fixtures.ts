import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

/** The command that users know as `halocline`, as scripts/setup builds it. */
const commandLine = [process.execPath, fileURLToPath(new URL('../dist/main.js', import.meta.url))];

/** A folder in which to run the program and Python, as a user would. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-cli-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const at = (name) => join(folder, name);
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  const environment = {
    ...process.env,
    HALOCLINE_BACKEND: undefined,
    HALOCLINE_DEVICE: undefined,
  };

  /** Arguments are split at spaces. `result` settles when the process has ended. */
  function start(args, env = {}, launcher = []) {
    const [program, ...rest] = [...launcher, ...commandLine, ...args.split(' ').filter(Boolean)];
    const child = spawn(program, rest, { cwd: folder, env: { ...environment, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    return { child, result: once(child, 'close').then(([code]) => ({ code, ...output })) };
  }

  const halocline = (args, env, launcher) => start(args, env, launcher).result;

  async function json(args, env) {
    const { code, stdout, stderr } = await halocline(`${args} --json`, env);
    if (code !== 0) throw new Error(`halocline ${args} exited with ${code}:\n${stderr}`);
    return JSON.parse(stdout);
  }

  function python(code) {
    const prelude =
      'import json, numpy as np\nshow = lambda value: print(json.dumps(value, default=lambda array: array.tolist()))\n';
    const interpreter = process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3';
    const output = execFileSync(interpreter, ['-c', prelude + code], {
      cwd: folder,
      encoding: 'utf8',
    });
    return output.trim() ? JSON.parse(output) : undefined;
  }

  /** An environment in which Node answers as it does when a package is not installed. */
  function without(name) {
    writeFileSync(
      at('without.cjs'),
      `const Module = require('node:module'), resolve = Module._resolveFilename;
      Module._resolveFilename = (name, ...rest) => {
        if (name !== '${name}') return resolve(name, ...rest);
        throw Object.assign(new Error("Cannot find module '${name}'"), { code: 'MODULE_NOT_FOUND' });
      };`,
    );
    return { NODE_OPTIONS: `--require "${at('without.cjs')}"` };
  }

  return { at, without, start, halocline, json, python, entries: () => readdirSync(folder) };
}
