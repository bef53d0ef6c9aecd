import { defineConfig } from 'tsup';
import { browserLibrary, library } from '../../tsup.base.js';

export default defineConfig([library, browserLibrary]);
