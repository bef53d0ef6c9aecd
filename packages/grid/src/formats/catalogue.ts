import { GridInputError } from '../model/errors.js';
import type { CreateOptions } from '../model/options.js';
import type { Reader, Writer } from './format.js';

/** A format's code, and the libraries under it, load only when a file of that format is used. */
interface Format {
  readonly extensions: readonly string[];
  /** Whether `path:member` means something. */
  readonly hasMembers?: boolean;
  /** Whether a file can name others that hold its cells. */
  readonly namesFiles?: boolean;
  readonly reader?: () => Promise<{ read: Reader }>;
  readonly writer?: (options: CreateOptions) => Promise<Writer>;
}

const formats: readonly Format[] = [
  {
    extensions: ['.npy'],
    reader: () => import('./npy.js'),
    writer: async () => (await import('./npy.js')).writer,
  },
  {
    extensions: ['.npz'],
    hasMembers: true,
    reader: () => import('./npz.js'),
    writer: async () => (await import('./npz.js')).writer,
  },
  {
    extensions: ['.nii'],
    reader: () => import('./nifti/read.js'),
    writer: async () => (await import('./nifti/write.js')).writer,
  },
  {
    extensions: ['.nii.gz'],
    reader: () => import('./nifti/read.js'),
    writer: async () => (await import('./nifti/write.js')).gzipWriter,
  },
  {
    extensions: ['.hdr', '.img', '.hdr.gz', '.img.gz'],
    namesFiles: true,
    reader: () => import('./nifti/read.js'),
  },
  {
    extensions: ['.zarr'],
    hasMembers: true,
    reader: () => import('./zarr/read.js'),
    writer: async () => (await import('./zarr/write.js')).writer,
  },
  {
    extensions: ['.h5', '.hdf5', '.hdf', '.he5'],
    hasMembers: true,
    reader: () => import('./netcdf/read.js'),
    writer: async () => (await import('./hdf5/write.js')).writerOf('HDF5'),
  },
  {
    extensions: ['.nc', '.nc4', '.cdf'],
    hasMembers: true,
    reader: () => import('./netcdf/read.js'),
    writer: async () => (await import('./hdf5/write.js')).writerOf('NetCDF'),
  },
  {
    extensions: ['.ome.tif', '.ome.tiff', '.ome.btf'],
    hasMembers: true,
    namesFiles: true,
    reader: () => import('./tiff/read.js'),
    writer: async (options) => (await import('./tiff/write.js')).writerFor(options, 'OME'),
  },
  {
    extensions: ['.tif', '.tiff'],
    hasMembers: true,
    namesFiles: true,
    reader: () => import('./tiff/read.js'),
    writer: async (options) => (await import('./tiff/write.js')).writerFor(options, 'ImageJ'),
  },
  { extensions: ['.btf', '.tf8'], hasMembers: true, reader: () => import('./tiff/read.js') },
  {
    extensions: ['.jpg', '.jpeg'],
    reader: async () => ({ read: (await import('./image/read.js')).planeReader('JPEG') }),
    writer: async (options) => (await import('./jpeg.js')).writerFor(options),
  },
  {
    extensions: ['.dcm', '.dicom', '.ima'],
    hasMembers: true,
    reader: () => import('./dicom/read.js'),
  },
  {
    extensions: ['.png'],
    reader: async () => ({ read: (await import('./image/read.js')).planeReader('PNG') }),
    writer: async (options) => (await import('./png.js')).writerFor(options),
  },
  { extensions: ['.svg'], writer: async () => (await import('./svg.js')).writer },
  { extensions: ['.gif'], writer: async () => (await import('./gif.js')).writer },
  {
    extensions: ['.vti'],
    hasMembers: true,
    reader: () => import('./vti/read.js'),
    writer: async () => (await import('./vti/write.js')).writer,
  },
  {
    extensions: ['.nrrd'],
    reader: () => import('./nrrd/read.js'),
    writer: async () => (await import('./nrrd/write.js')).writer,
  },
  { extensions: ['.nhdr'], namesFiles: true, reader: () => import('./nrrd/read.js') },
  { extensions: ['.mha', '.mhd'], namesFiles: true, reader: () => import('./metaimage.js') },
  {
    extensions: ['.mrc', '.map', '.rec', '.mrcs', '.st'],
    reader: () => import('./mrc/read.js'),
    writer: async () => (await import('./mrc/write.js')).writer,
  },
  {
    extensions: ['.ccp4', '.mrc.gz', '.map.gz', '.rec.gz', '.mrcs.gz', '.st.gz'],
    reader: () => import('./mrc/read.js'),
  },
  {
    extensions: ['.sgy', '.segy'],
    reader: () => import('./segy/read.js'),
    writer: async () => (await import('./segy/write.js')).writer,
  },
  {
    extensions: ['.raw', '.bin', '.dat'],
    hasMembers: true,
    reader: () => import('./raw.js'),
    writer: async () => (await import('./raw.js')).writer,
  },
  {
    extensions: ['.csv'],
    hasMembers: true,
    reader: () => import('./text/read.js'),
    writer: async () => (await import('./text/write.js')).writerWith(','),
  },
  {
    extensions: ['.tsv', '.txt'],
    hasMembers: true,
    reader: () => import('./text/read.js'),
    writer: async () => (await import('./text/write.js')).writerWith('\t'),
  },
];

export function formatOf(path: string): Format | undefined {
  const name = path.toLowerCase().replace(/[\\/]+$/, '');
  return formats.find(({ extensions }) => extensions.some((ending) => name.endsWith(ending)));
}

function extensionsWith(ability: 'reader' | 'writer'): string {
  return formats.flatMap((format) => (format[ability] ? format.extensions : [])).join(' ');
}

export async function readerFor(path: string): Promise<Reader> {
  const load = formatOf(path)?.reader;
  if (load) return (await load()).read;
  // Scanners name their files with no extension, or with a number.
  if (await (await import('./dicom/signature.js')).isDicom(path))
    return (await import('./dicom/read.js')).read;
  throw new GridInputError(
    `Cannot read ${path}: its extension must be one of ${extensionsWith('reader')}`,
  );
}

export async function writerFor(path: string, options: CreateOptions): Promise<Writer> {
  const load = formatOf(path)?.writer;
  if (load) return load(options);
  throw new GridInputError(
    `Cannot write ${path}: its extension must be one of ${extensionsWith('writer')}`,
  );
}
