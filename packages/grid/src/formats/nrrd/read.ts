/** Teem's NRRD: a text header with the cells after it (`.nrrd`) or in other files (`.nhdr`). */
import { damaged, decoding, GridInputError } from '../../model/errors.js';
import { encodedSize } from '../../storage/encoding.js';
import { checkedShape, type Reader } from '../format.js';
import { HeaderFields } from '../header-fields.js';
import { type Header, numberedFiles, openPayload, readHeader } from '../payload.js';
import { metadataOf } from './geometry.js';
import { fieldNames, packings, types } from './vocabulary.js';

const FORMAT = 'NRRD';
/** The first empty line after some text. A carriage return must not take a byte of the cells. */
const ENDING = /\S[^\S\r\n]*(\r*\n[ \t]*\r*\n|\r\r(?!\n))/;
const LIST = /^LIST(\s+\d+)?$/;

function parsed({ path, lines }: Header): {
  fields: HeaderFields;
  pairs: string[];
  listed: string[];
} {
  const first = lines.findIndex(Boolean);
  if (!/^NRRD(000[1-5]|00\.01)$/.test(lines[first] ?? '')) {
    throw damaged(path, FORMAT, 'its first line is none of NRRD0001 to NRRD0005');
  }
  const [fields, pairs, listed] = [new HeaderFields(path), [] as string[], [] as string[]];
  for (const [index, line] of lines.entries()) {
    if (index <= first || !line || line.startsWith('#')) continue;
    const [, name, sign, value] = /^([^:]*)(:=?)(.*)$/.exec(line) ?? [];
    if (LIST.test(fields.text('data file') ?? '')) listed.push(line);
    else if (sign === ':' && !/^\w+:.*:=/.test(line)) fields.add(index + 1, name!, value!);
    else if (/^(modality:=|DWMRI_)/.test(line)) pairs.push(line);
    else if (!line.includes(':=')) {
      throw new GridInputError(
        `${path}:${index + 1}: ${JSON.stringify(line.slice(0, 40))} is no field. ` +
          'Write it as "name: value", or put an empty line between the header and the cells.',
      );
    }
  }
  const unknown = fields.otherThan(fieldNames);
  if (unknown !== undefined) {
    throw fields.fault(
      unknown,
      `but NRRD has no such field. For one of your own, write ${unknown}:=`,
    );
  }
  return { fields, pairs, listed };
}

function filesOf(fields: HeaderFields, listed: string[]): string[] {
  const stated = fields.text('data file');
  if (stated === undefined) return [];
  if (LIST.test(stated)) {
    if (listed.length === 0) throw fields.fault('data file', 'but no files follow');
    return listed;
  }
  const [, pattern, first, last, step] =
    /^(\S*%\d*[diu]\S*)\s+(-?\d+)\s+(-?\d+)\s+(-?\d+)(\s+\d+)?$/.exec(stated) ?? [];
  return pattern ? numberedFiles(pattern, Number(first), Number(last), Number(step)) : [stated];
}

export const read: Reader = async ({ path }) => {
  const header = await readHeader(path, ENDING);
  const { fields, pairs, listed } = parsed(header);
  const sizes = fields.numbers('sizes', fields.whole('dimension', 1));
  if (!sizes) throw fields.fault('sizes', '');
  const shape = checkedShape(path, sizes);
  const stored = fields.choice('type', types);
  const packing = fields.choice('encoding', packings);
  const hasOrder = packing !== 'text' && encodedSize({ stored }) > 1;
  const bigEndian = hasOrder && fields.choice('endian', { little: false, big: true });
  const bytes = fields.whole('byte skip', -1, 0);
  const isCompressed = packing === 'gzip' || packing === 'bzip2';
  const metadata = metadataOf(fields, shape, pairs);
  const { grid, files, close } = await openPayload(header, FORMAT, {
    shape,
    encoding: { stored, bigEndian },
    packing,
    files: await decoding(path, FORMAT, () => filesOf(fields, listed)),
    skip: {
      lines: fields.whole('line skip', 0, 0),
      ...(isCompressed ? { unpacked: bytes } : { bytes }),
    },
  });
  return {
    grid: { ...grid, metadata },
    format: FORMAT,
    numberType: stored,
    listsFastestFirst: true,
    files,
    close,
  };
};
