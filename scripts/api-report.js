// Compares each library's built declarations with its report in api/, and fails if they differ.
//   --update    writes the reports instead
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { libraries, root } from './workspace.js';

const { update } = parseArgs({ options: { update: { type: 'boolean' } } }).values;
const reportFolder = join(root, 'api');
const reportTempFolder = mkdtempSync(join(tmpdir(), 'halocline-api-'));
const entryOf = ({ folder, manifest }) => join(folder, manifest.types);

function configOf(library) {
  const { folder } = library;
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: entryOf(library),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: { extends: join(root, 'tsconfig.base.json'), files: [entryOf(library)] },
      },
      apiReport: {
        enabled: true,
        reportFileName: basename(folder),
        reportFolder,
        reportTempFolder,
      },
      messages: {
        extractorMessageReporting: {
          default: { logLevel: 'error' },
          // There are no stages of release: all that is exported is public.
          'ae-missing-release-tag': { logLevel: 'none' },
          'ae-undocumented': { logLevel: 'none' },
        },
      },
    },
  });
}

mkdirSync(reportFolder, { recursive: true });
const configs = libraries().map(configOf);
const compilerState = CompilerState.create(configs[0], {
  additionalEntryPoints: libraries().map(entryOf),
});
const failed = configs.filter(
  (config) =>
    !Extractor.invoke(config, { compilerState, localBuild: update, printApiReportDiff: !update })
      .succeeded,
);
rmSync(reportTempFolder, { recursive: true });

if (failed.length > 0) {
  const names = failed.map((config) => config.packageJson.name).join(', ');
  console.error(`\nThe API check failed for ${names}.`);
  if (!update)
    console.error('If the change is meant, run `scripts/api update`, and add a changeset.');
  process.exitCode = 1;
}
