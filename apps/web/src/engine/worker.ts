// The page starts this twice: to check text, and to run it. So neither waits for the other.
import { stencilSchema, vocabulary } from '@halocline/stencil/internal';
import { expose } from 'comlink';
import { check } from './check.js';
import { Engine } from './engine.js';

const api = {
  check,
  language: () => ({ schema: stencilSchema, ...vocabulary() }),
  engine: new Engine(),
};

export type Api = typeof api;
export type Language = ReturnType<Api['language']>;

expose(api);
