import { XMLParser } from 'fast-xml-parser';
import { cellCount, type Shape } from '../../model/box.js';

/** How a TIFF's pages are arranged, as its first description says. Lists are fastest first. */
export interface Hyperstack {
  /** A letter for each axis beyond x and y. */
  readonly axes: string;
  readonly shape: Shape;
  readonly spacing?: Readonly<Record<string, number>>;
}

export interface FirstPage {
  readonly description: string;
  readonly pageCells: number;
  /** Pixels per unit along x and y. */
  readonly resolution: readonly [number, number];
}

/** The arrangement stated by ImageJ, OME or tifffile, if the description is one of theirs. */
export function hyperstackOf(page: FirstPage): Hyperstack | undefined {
  const { description } = page;
  if (description.startsWith('ImageJ=')) return ofImageJ(page);
  if (description.startsWith('{')) return ofTifffile(page);
  return description.includes('<OME') ? ofOme(description) : undefined;
}

function withoutSingles(axes: string, lengths: Shape, spacing?: Hyperstack['spacing']): Hyperstack {
  return {
    axes: [...axes].filter((_, axis) => lengths[axis]! > 1).join(''),
    shape: lengths.filter((length) => length > 1),
    spacing,
  };
}

function ofImageJ({ description, resolution }: FirstPage): Hyperstack {
  const entries = new Map(
    description.split(/\r?\n/).map((line) => line.split('=', 2) as [string, string]),
  );
  const valueOf = (key: string): number => Math.abs(Number(entries.get(key))) || 1;
  const [channels, frames] = [valueOf('channels'), valueOf('frames')];
  const slices = entries.has('slices') ? valueOf('slices') : valueOf('images') / channels / frames;
  const spacing = { x: 1 / resolution[0], y: 1 / resolution[1], z: valueOf('spacing') };
  return withoutSingles('czt', [channels, slices, frames], spacing);
}

function ofOme(description: string): Hyperstack | undefined {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    processEntities: false,
  });
  const pixels = [parser.parse(description).OME?.Image].flat()[0]?.Pixels;
  if (!pixels) return undefined;
  const valueOf = (key: string): number => Number(pixels[key]) || 1;
  // Samples of one pixel count among the channels, but share a page.
  const samples = Number([pixels.Channel].flat()[0]?.SamplesPerPixel) || 1;
  const order = String(pixels.DimensionOrder).slice(2);
  const lengths = [...order].map((axis) => valueOf(`Size${axis}`) / (axis === 'C' ? samples : 1));
  const spacing = Object.fromEntries(
    [...'XYZ'].map((axis) => [axis.toLowerCase(), valueOf(`PhysicalSize${axis}`)]),
  );
  return withoutSingles(order.toLowerCase(), lengths, spacing);
}

function ofTifffile({ description, pageCells }: FirstPage): Hyperstack | undefined {
  const listed = /"shape":\s*\[([\d, ]+)\]/.exec(description)?.[1]?.split(',').map(Number);
  const leading = listed?.findIndex((_, axis) => cellCount(listed.slice(axis)) === pageCells) ?? -1;
  if (!listed || leading < 0) return undefined;
  const named = /"axes":\s*"([ZTC]*)[SYX]+"/.exec(description)?.[1];
  const shape = listed.slice(0, leading).reverse();
  const axes = named?.length === leading ? [...named.toLowerCase()].reverse().join('') : 'ztuvw';
  return withoutSingles(axes, shape);
}
