import { ArgumentError } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails } from '../expectations.js';

export const hostTopics: Readonly<Record<string, Cases>> = {
  files: {
    async 'a browser says that it has none'({ context }) {
      await assertFails(() => context.build({ file: 'blur.cl' }), ArgumentError, 'no files');
    },
  },
};
