import { readFileSync } from 'node:fs';
import { parseArgument, type TestArgument } from './test-argument.js';

/** One launch and what it must produce. */
export interface KernelTest {
  readonly name: string;
  readonly kernel: string;
  readonly global: readonly number[];
  readonly local: readonly number[] | undefined;
  readonly offset: readonly number[] | undefined;
  readonly inputs: readonly TestArgument[];
  readonly outputs: readonly TestArgument[];
  readonly expectsMismatch: boolean;
}

/** A `.cl` file of piglit's: a program whose first comment says how to test it. */
export interface TestFile {
  readonly path: string;
  readonly buildOptions: string;
  readonly expectsBuildFailure: boolean;
  readonly usesDouble: boolean;
  readonly requires: {
    /** An OpenCL C version, such as 12 for 1.2. */
    readonly minVersion: number;
    readonly device: RegExp;
  };
  readonly tests: readonly KernelTest[];
}

type Section = readonly (readonly [key: string, value: string])[];

export function readTestFile(path: string): TestFile {
  const text = readFileSync(path, 'utf8');
  const [config = [], ...tests] = parseSections(/\/\*!([^]*?)!\*\//.exec(text)?.[1] ?? '');
  const setting = (key: string): string | undefined => valuesOf(config, key).at(-1);
  const code = text.replaceAll(/\/\*[^]*?\*\/|\/\/.*/g, '');
  const extensions = setting('require_device_extensions')?.split(/\s+/) ?? [];
  return {
    path,
    buildOptions: setting('build_options') ?? '',
    expectsBuildFailure: setting('expect_build_fail') === 'true',
    usesDouble: extensions.includes('cl_khr_fp64') || /\bdouble\d*\b/.test(code),
    requires: {
      minVersion: Number(setting('clc_version_min') ?? 0),
      device: new RegExp(setting('device_regex') ?? ''),
    },
    tests: tests.map((test) => parseTest([...config, ...test])),
  };
}

function parseSections(header: string): Section[] {
  const lines = header
    .replaceAll(/#.*/g, '')
    .replaceAll(/\\[ \t]*\n/g, ' ')
    .split('\n');
  const sections: [string, string][][] = [];
  for (const line of lines) {
    const [, key, value] = /^\s*(\w+)\s*:(.*)/.exec(line) ?? [];
    if (/^\s*\[(config|test)\]/.test(line)) sections.push([]);
    else if (key) sections.at(-1)?.push([key, value!.trim()]);
  }
  return sections;
}

function parseTest(section: Section): KernelTest {
  const setting = (key: string): string | undefined => valuesOf(section, key).at(-1);
  const dimensions = Number(setting('dimensions') ?? 1);
  const sizes = (key: string): number[] | undefined => {
    const value = setting(key);
    if (!value || value.toUpperCase() === 'NULL') return undefined;
    return value.split(/\s+/).slice(0, dimensions).map(Number);
  };
  return {
    name: setting('name') ?? '',
    kernel: setting('kernel_name') ?? '',
    global: sizes('global_size') ?? Array.from({ length: dimensions }, () => 1),
    local: sizes('local_size'),
    offset: sizes('global_offset'),
    inputs: valuesOf(section, 'arg_in').map(parseArgument),
    outputs: valuesOf(section, 'arg_out').map(parseArgument),
    expectsMismatch: setting('expect_test_fail') === 'true',
  };
}

function valuesOf(section: Section, wanted: string): string[] {
  return section.filter(([key]) => key === wanted).map(([, value]) => value);
}
