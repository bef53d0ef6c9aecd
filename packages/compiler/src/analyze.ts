import { check } from './check/check.js';
import type { Program } from './check/typed.js';
import type { FrontEndOptions, Sources } from './options.js';
import { parse } from './parse/parse.js';

/**
 * Runs the whole front end: preprocesses, parses and checks OpenCL C 1.2.
 *
 * @throws CompileError if the sources are not a valid program.
 */
export function analyze(sources: Sources, options: FrontEndOptions = {}): Program {
  return check(parse(sources, options), options);
}
