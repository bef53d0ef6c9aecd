import { RANDOM } from './random.js';
import { WORK_GROUP } from './work-group.js';

/** OpenCL C, with a name for messages. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** The headers as sources. Where there are no files to include, put one before your own source. */
export const headers: { readonly random: Source; readonly workGroup: Source } = {
  random: { name: 'halocline/random.h', text: RANDOM },
  workGroup: { name: 'halocline/work_group.h', text: WORK_GROUP },
};
