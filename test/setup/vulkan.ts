// Where scripts/setup had to install a software Vulkan driver, tests and the processes that they
// start use it alone: whatever HOME is, and without loading the drivers that Dawn would reject.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const folder = join(import.meta.dirname, '../../.tools/lavapipe/share/vulkan/icd.d');
const [manifest] = existsSync(folder) ? readdirSync(folder) : [];
if (manifest) process.env.VK_ICD_FILENAMES ??= join(folder, manifest);
