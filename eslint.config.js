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
  algorithms: ['core'],
  stencil: ['core', 'compiler', 'algorithms', 'grid'],
  mpi: [],
};

/** The stencil engine's folders. Each may import from those before it. */
const folders = ['ir', 'language', 'plan', 'codegen', 'tune', 'runtime', 'job'];

/** Source that runs in a browser too, and its parts that do not or that have a browser twin. */
const portable = {
  files: ['packages/{compiler,core,webgpu,conformance,algorithms,stencil}/src/**'],
  ignores: [
    'packages/*/src/host/**',
    'packages/core/src/cache/{directory,store}.ts',
    'packages/stencil/src/job/**',
  ],
};
const message = 'This runs in browsers too. Take it from a host module that has a browser twin.';
const portableRules = {
  'no-restricted-syntax': ['error', { selector: 'Literal.source[value=/^node:/]', message }],
  'no-restricted-globals': [
    'error',
    ...['process', 'Buffer', 'setImmediate'].map((name) => ({ name, message })),
  ],
};

function restriction(name, folder, further = []) {
  const below = layers[name];
  const patterns = [
    {
      group: ['halocline', '@halocline/*', ...below.map((lower) => `!@halocline/${lower}`)],
      message: `${name} may import only: ${below.join(', ') || 'no other package of ours'}.`,
    },
    {
      regex: `^(\\.\\./)+(apps|packages|${Object.keys(layers).join('|')})/src/`,
      message: 'Import another package by its name.',
    },
    ...further,
  ];
  return {
    files: [`packages/${name}/src/${folder}**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

const layerRules = [
  ...Object.keys(layers).map((name) => restriction(name, '')),
  ...folders.slice(0, -1).map((folder, index) =>
    restriction('stencil', `${folder}/`, [
      {
        regex: `^(\\.\\./)+(${folders.slice(index + 1).join('|')})/`,
        message: `${folder}/ may import only from: ${folders.slice(0, index).join(', ') || 'itself'}.`,
      },
    ]),
  ),
];

export default defineConfig(
  globalIgnores(['**/dist', '**/build', '**/.*/', 'docs/api']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{packages,apps}/*/src/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      eqeqeq: 'error',
    },
  },
  layerRules,
  { ...portable, rules: portableRules },
  { files: ['**/*.browser.ts', 'apps/web/src/**'], rules: portableRules },
);
