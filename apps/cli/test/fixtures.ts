import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

/** The command that users know as `halocline`, from source. */
export const commandLine = [process.execPath, '--import', tsx, here('../src/main.ts')];

/** A folder in which to run the program and Python, as a user would. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-cli-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const at = (name) => join(folder, name);
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  const environment = {
    ...process.env,
    TSX_TSCONFIG_PATH: here('../../../tsconfig.json'),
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

  return { at, start, halocline, json, python, entries: () => readdirSync(folder) };
}
