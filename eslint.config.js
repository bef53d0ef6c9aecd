import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each package's source may import from the workspace. Imports point down only. */
const layers = {
  grid: [],
  compiler: [],
  core: ['compiler'],
  opencl: ['core', 'compiler'],
  webgpu: ['core', 'compiler'],
  conformance: ['core', 'compiler'],
  stencil: ['core', 'compiler', 'grid'],
  mpi: [],
};

const layerRules = Object.entries(layers).map(([name, below]) => ({
  files: [`packages/${name}/src/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            group: ['halocline', '@halocline/*', ...below.map((lower) => `!@halocline/${lower}`)],
            message: `${name} may import only: ${below.join(', ') || 'no other package of ours'}.`,
          },
          {
            regex: `^(\\.\\./)+(apps|packages|${Object.keys(layers).join('|')})/src/`,
            message: 'Import another package by its name.',
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(['**/dist', '**/build', '**/.*/', 'docs/api']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{packages,apps}/*/src/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      eqeqeq: 'error',
    },
  },
  layerRules,
);
