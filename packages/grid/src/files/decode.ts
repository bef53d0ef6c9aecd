/** Grids in bytes that are at hand, which is how a browser gets them. */
import { arrayOf, niftiArray } from '../formats/nifti/array.js';
import { headerSizes, parseHeader } from '../formats/nifti/header.js';
import { npyArray, parseNpyHeader } from '../formats/npy-header.js';
import { unsupported } from '../model/errors.js';
import type { GridFile } from '../model/grid.js';
import { memoryBytes } from '../storage/memory-bytes.js';
import { present } from './present.js';

/** Reads the contents of a `.npy` file, or else of a NIfTI file that has been unpacked. */
export function decodeGrid(name: string, bytes: Uint8Array): GridFile {
  const store = memoryBytes(name, bytes);
  if (/\.npy$/i.test(name)) return present(name, npyArray(store, parseNpyHeader(name, bytes)), {});
  const header = parseHeader(name, bytes.subarray(0, headerSizes[2]));
  if (header.detached) throw unsupported(name, 'a separate .img file', 'Save it as one .nii file.');
  return present(name, niftiArray(store, header, arrayOf(name, header), [], {}), {});
}
