/** Where a figure's panels lie, in CSS pixels. */
import { clamp } from './numbers.js';

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const AXES = ['x', 'y', 'z'] as const;

/** How a volume is shown: whole with three slices, whole, or as the slice across an axis. */
export type Mode = 'all' | 'volume' | (typeof AXES)[number];

export interface Slice {
  readonly kind: 'slice';
  readonly box: Box;
  /** The axes that go right, up, and into the screen. */
  readonly across: number;
  readonly along: number;
  readonly normal: number;
  readonly index: number;
  readonly isFlipped: boolean;
  /** Too small for numbered axes. */
  readonly isSmall: boolean;
}

export type Panel = Slice | { readonly kind: 'line' | 'volume'; readonly box: Box };

export interface Subject {
  readonly shape: readonly number[];
  readonly spacing: readonly number[];
  /** A picture's rows count from the top. */
  readonly yDown: boolean;
  readonly mode: Mode;
  /** The slice to show across each axis. */
  readonly indices: readonly number[];
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly shape: readonly number[];
  readonly panels: readonly Panel[];
  /** What the title spans. */
  readonly bounds: Box;
  readonly bar?: Box;
}

const BAR = { gap: 16, width: 12, labels: 58 };
const CAPTION = 22;

/** A plane that is thinner than this is stretched. */
const LEAST_ASPECT = 1 / 8;

/** Last axes of one cell do not count. */
export const rankOf = (shape: readonly number[]): number =>
  Math.max(1, shape.findLastIndex((size) => size > 1) + 1);

function sliceIn(room: Box, subject: Subject, normal: number, isSmall = false): Slice {
  const { shape, spacing, indices, yDown } = subject;
  const [across, along] = [0, 1, 2].filter((axis) => axis !== normal) as [number, number];
  const extent = (axis: number): number => shape[axis]! * spacing[axis]!;
  const aspect = clamp(extent(across) / extent(along), LEAST_ASPECT, 1 / LEAST_ASPECT);
  const width = Math.max(1, Math.round(Math.min(room.width, room.height * aspect)));
  const height = Math.max(1, Math.round(width / aspect));
  const x = Math.round(room.x + (room.width - width) / 2);
  const y = Math.round(room.y + (room.height - height) / 2);
  const place = { across, along, normal, index: indices[normal] ?? 0 };
  const isFlipped = yDown && along === 1;
  return { kind: 'slice', box: { x, y, width, height }, ...place, isFlipped, isSmall };
}

/** The slices stand beside the volume, or below it where the room is tall. */
function volumeWithSlices(room: Box, subject: Subject): Panel[] {
  const isWide = room.width > room.height;
  const side = isWide
    ? Math.min(room.height / 3 - CAPTION, room.width / 3)
    : Math.min(room.width / 3 - 8, room.height / 3);
  const slices = [2, 1, 0].map((normal, order) => {
    const x = isWide ? room.width - side : (order * (room.width - side)) / 2;
    const y = isWide ? CAPTION + (order * (room.height - CAPTION - side)) / 2 : room.height - side;
    const cell = { x: room.x + x, y: room.y + y, width: side, height: side };
    return sliceIn(cell, subject, normal, true);
  });
  const rest = isWide
    ? { width: room.width - side - 12 }
    : { height: room.height - side - CAPTION };
  return [{ kind: 'volume', box: { ...room, ...rest } }, ...slices];
}

export function layOut(width: number, height: number, subject: Subject): Layout {
  const { shape, mode } = subject;
  const rank = rankOf(shape);
  const hasAxes = rank < 3 || (mode !== 'all' && mode !== 'volume');
  const left = rank === 1 ? 64 : hasAxes ? 54 : 18;
  const right = rank === 1 ? 24 : BAR.gap + BAR.width + BAR.labels;
  const [top, bottom] = [44, hasAxes ? 46 : 18];
  const room = {
    x: left,
    y: top,
    width: Math.max(90, width - left - right),
    height: Math.max(90, height - top - bottom),
  };
  if (rank === 1)
    return { width, height, shape, bounds: room, panels: [{ kind: 'line', box: room }] };

  const panels: Panel[] = hasAxes
    ? [sliceIn(room, subject, rank === 2 ? 2 : 'xyz'.indexOf(mode))]
    : mode === 'all'
      ? volumeWithSlices(room, subject)
      : [{ kind: 'volume', box: room }];
  const bounds = hasAxes ? panels[0]!.box : room;
  const inset = hasAxes ? 0 : CAPTION;
  const bar = {
    x: bounds.x + bounds.width + BAR.gap,
    y: bounds.y + inset,
    width: BAR.width,
    height: bounds.height - inset,
  };
  return { width, height, shape, panels, bounds, bar };
}

export function panelAt({ panels }: Layout, x: number, y: number): Panel | undefined {
  return panels.find(
    ({ box }) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
  );
}

/** The place in the grid under a point, in cells from its corner. It may lie outside. */
export function placeAt({ shape }: Layout, panel: Panel, x: number, y: number): number[] {
  const { box } = panel;
  const [right, down] = [(x - box.x) / box.width, (y - box.y) / box.height];
  if (panel.kind !== 'slice') return shape.map((size, axis) => (axis === 0 ? right * size : 0));
  return shape.map((size, axis) => {
    if (axis === panel.normal) return panel.index;
    return size * (axis === panel.across ? right : panel.isFlipped ? down : 1 - down);
  });
}
