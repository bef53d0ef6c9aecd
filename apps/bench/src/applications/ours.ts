/** Halocline's side: the command line, with default settings. */
import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Context } from '@halocline/core';
import { openGrid, readAll } from '@halocline/grid';
import type { TuneResult } from '@halocline/stencil';
import { cliPath } from '../folders.js';
import { samplesOf, type Samples } from './samples.js';
import { updatesIn, type Trial } from './trial.js';

type Device = Context['device'];

export interface Timing {
  readonly cellsPerSecond: number;
  readonly chunks: number;
  /** Of the whole command. */
  readonly seconds: number;
}

const optionsFor = ({ backend, name }: Device): string[] => [
  '--backend',
  backend,
  '--device',
  name,
];

const jobOf = ({ file, shape, steps, flags = [] }: Trial, device: Device): string[] => [
  ...[file, ...optionsFor(device), '--shape', shape.join('x'), '--steps', String(steps), ...flags],
];

/** @param patience In seconds. */
export async function timeOurs(
  trial: Trial,
  device: Device,
  patience: number,
  more: readonly string[] = [],
): Promise<Timing> {
  const args = [
    cliPath,
    'run',
    ...jobOf(trial, device),
    '--no-require-converged',
    ...more,
    '--json',
  ];
  const began = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    timeout: 1000 * patience,
    killSignal: 'SIGKILL',
  }).catch((error: Error & { killed?: boolean }) => {
    throw error.killed ? new Error(`The run took over ${patience} s.`) : error;
  });
  const { steps, seconds, chunks } = JSON.parse(stdout) as Record<string, number>;
  if (steps !== trial.steps) throw new Error(`The run ended after ${steps} steps.`);
  return {
    cellsPerSecond: updatesIn(trial) / seconds!,
    chunks: chunks!,
    seconds: (performance.now() - began) / 1000,
  };
}

/** Gives the winning schedules, which later runs take. */
export async function tuneOurs(trial: Trial, device: Device, seconds: number): Promise<string> {
  const { stdout } = await promisify(execFile)(process.execPath, [
    ...[cliPath, 'tune', ...jobOf(trial, device), '--seconds', String(seconds), '--json'],
  ]);
  const { sweeps } = JSON.parse(stdout) as TuneResult;
  return sweeps.map(({ schedule }) => JSON.stringify(schedule)).join(' ');
}

/** A first large run measures the device's bandwidth, and keeps that. It must have the device to itself. */
export async function acquaint(device: Device, shrink: number): Promise<void> {
  const shape = Array(3)
    .fill(Math.ceil(512 / shrink))
    .join('x');
  await promisify(execFile)(process.execPath, [
    ...[cliPath, 'run', 'heat3d', ...optionsFor(device)],
    ...['--shape', shape, '--steps', '1'],
  ]);
}

async function takeSamples(path: string): Promise<number[]> {
  await using grid = await openGrid(path);
  const samples = samplesOf(await readAll(grid));
  await rm(path);
  return samples;
}

export async function sampleOurs(trial: Trial, device: Device, patience: number): Promise<Samples> {
  const [field, probe] = [join(trial.folder, 'field.npy'), join(trial.folder, 'probe.npy')];
  const outputs = [field, ...(trial.probe ? [`${trial.probe}=${probe}`] : [])];
  await timeOurs(
    trial,
    device,
    patience,
    outputs.flatMap((output) => ['--out', output]),
  );
  return {
    field: await takeSamples(field),
    ...(trial.probe && { probe: await takeSamples(probe) }),
  };
}
