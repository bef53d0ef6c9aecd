/** How the pages of ScanImage's and FluoView's files are ordered. */
import { cellCount } from '../../model/box.js';
import { GridInputError } from '../../model/errors.js';
import type { Directory } from './directory.js';
import type { Dimension } from './series.js';
import { textOf } from './tags.js';

/** FluoView's header has ten of these, x and y first. Each starts with a name, and then a length. */
const DIMENSIONS = { start: 284, size: 100, count: 10, nameSize: 16 };
const LETTERS: Readonly<Record<string, string>> = {
  Z: 'z',
  T: 't',
  TIME: 't',
  CH: 'c',
  WAVELENGTH: 'c',
};

/** ScanImage saves each frame's channels one after another. */
function scanImageAxes({ tags }: Directory, pages: number): Dimension[] | undefined {
  const text = `${textOf(tags.Software)}\n${textOf(tags.ImageDescription)}`;
  const listed = /\bSI\d*\.(?:hChannels\.)?channels?Save *= *(.*)/.exec(text)?.[1]?.match(/\d+/g);
  const channels =
    listed?.length ?? Number(/\bstate\.acq\.numberOfChannelsSave=(\d+)/.exec(text)?.[1]);
  if (!(channels > 1)) return undefined;
  return [{ axis: 'c', length: channels }, { length: Math.ceil(pages / channels) }];
}

function fluoViewAxes({ tags, bigEndian }: Directory): Dimension[] | undefined {
  const { start, size, count, nameSize } = DIMENSIONS;
  const header = Buffer.from(tags.MM_Header ?? []);
  if (header.length < start + count * size) return undefined;
  const dimensions = Array.from({ length: count }, (_, index) => {
    const at = start + index * size;
    const [name] = header
      .toString('latin1', at, at + nameSize)
      .toUpperCase()
      .split('\0');
    const length = header[bigEndian ? 'readInt32BE' : 'readInt32LE'](at + nameSize);
    return { axis: LETTERS[name!], length };
  });
  return dimensions.slice(2).filter(({ length }) => length > 1);
}

/** The axes beyond a page's, if one of those programs has stated them on the first page. */
export function microscopeAxes(first: Directory, pages: number): Dimension[] | undefined {
  const fluoView = fluoViewAxes(first);
  const axes = fluoView ?? scanImageAxes(first, pages);
  const lengths = axes?.map(({ length }) => length);
  if (!lengths || cellCount(lengths) === pages) return axes;
  // A lone plane may have been saved from a stack, with its header.
  if (pages === 1) return undefined;
  throw new GridInputError(
    `${first.file.name} has ${pages} pages, but its ${fluoView ? 'FluoView' : 'ScanImage'} header ` +
      `calls for ${lengths.join(' × ') || 1}. Open it in Fiji, and save it as OME-TIFF.`,
  );
}
