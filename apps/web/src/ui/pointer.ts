/** What the pointer and the keys do on the figure: point, paint, and turn the volume. */
import { signal } from '@preact/signals';
import { panelAt, placeAt, type Panel } from '../figure/layout.js';
import { clamp } from '../figure/numbers.js';
import { addStroke, scene } from '../state/player.js';
import * as view from '../state/view.js';

const RADIANS_A_PIXEL = 0.008;
const KEY_RADIANS = 0.15;
const ARROWS: Readonly<Record<string, readonly [right: number, up: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** Where the pointer is on a panel, in CSS pixels. */
export const pointer = signal<{ panel: Panel; x: number; y: number } | undefined>();

let drag: { panel: Panel; x: number; y: number; value: number } | undefined;

/** By default the brush has the greatest value on show, which the field is known to bear. */
function brushValue(): number {
  const { frame, field } = scene.value ?? {};
  const greatest = field === view.brushField.value ? frame!.greatest : 0;
  return view.brush.value.value ?? (greatest > 0 ? greatest : 1);
}

function stroke(from: readonly number[], to: readonly number[], value: number): void {
  addStroke({ field: view.brushField.value, radius: view.brushRadius.value, from, to, value });
}

function pointAt(panel: Panel | undefined, x: number, y: number): void {
  const layout = view.layout.value;
  pointer.value = panel && { panel, x, y };
  const place = panel && panel.kind !== 'volume' ? placeAt(layout, panel, x, y) : undefined;
  const cell = place?.map((at, axis) => clamp(Math.floor(at), 0, layout.shape[axis]! - 1));
  if (String(cell) !== String(view.cursor.value)) view.cursor.value = cell;
}

export function onPointerDown(event: PointerEvent): void {
  const { offsetX: x, offsetY: y, button, shiftKey, pointerId } = event;
  const panel = scene.value && panelAt(view.layout.value, x, y);
  pointAt(panel, x, y);
  if (!panel || button !== 0 || (panel.kind !== 'volume' && !view.isBrushOn.value)) return;
  (event.target as Element).setPointerCapture(pointerId);
  drag = { panel, x, y, value: shiftKey ? 0 : brushValue() };
  if (panel.kind === 'line' && !shiftKey && view.brush.value.value === undefined) {
    const { low, high } = scene.value!.frame.scale;
    drag.value = high - ((high - low) * (y - panel.box.y)) / panel.box.height;
  }
  onPointerMove(event);
}

export function onPointerMove({ offsetX: x, offsetY: y }: PointerEvent): void {
  const layout = view.layout.value;
  pointAt(scene.value && panelAt(layout, x, y), x, y);
  if (!drag) return;
  const { panel, value } = drag;
  if (panel.kind === 'volume') {
    view.turns.value = false;
    view.turn((drag.x - x) * RADIANS_A_PIXEL, (y - drag.y) * RADIANS_A_PIXEL);
  } else {
    stroke(placeAt(layout, panel, drag.x, drag.y), placeAt(layout, panel, x, y), value);
  }
  drag = { ...drag, x, y };
}

export const onPointerUp = (): void => void (drag = undefined);

/** A finger leaves as soon as it lifts, before its value could be read. */
export function onPointerLeave({ pointerType }: PointerEvent): void {
  if (pointerType !== 'touch') pointAt(undefined, 0, 0);
}

export function onWheel(event: WheelEvent): void {
  if (pointer.value?.panel.kind !== 'volume') return;
  event.preventDefault();
  view.turn(0, 0, Math.exp(-event.deltaY / 800));
}

function moveCursor(panel: Panel, right: number, up: number): void {
  const { box } = panel;
  const { shape } = view.layout.value;
  const { across = 0, along = 1, isFlipped = false } = panel.kind === 'slice' ? panel : {};
  const [columns, rows] = [shape[across]!, panel.kind === 'slice' ? shape[along]! : 1];
  const cell = view.cursor.value ?? view.indices.value;
  const column = clamp(cell[across]! + right, 0, columns - 1);
  const row = clamp((cell[along] ?? 0) + (isFlipped ? -up : up), 0, rows - 1);
  const down = (isFlipped ? row + 0.5 : rows - row - 0.5) / rows;
  pointAt(panel, box.x + (box.width * (column + 0.5)) / columns, box.y + box.height * down);
}

export function onKeyDown(event: KeyboardEvent): void {
  const { key, shiftKey } = event;
  const [panel, arrow] = [view.layout.value.panels[0]!, ARROWS[key]];
  const zoom = { '+': 1.15, '=': 1.15, '-': 1 / 1.15 }[key];
  if (!scene.value || event.ctrlKey || event.metaKey) return;
  if (panel.kind === 'volume' && (arrow || zoom)) {
    const [right, up] = arrow ?? [0, 0];
    view.turns.value = false;
    view.turn(-right * KEY_RADIANS, -up * KEY_RADIANS, zoom);
  } else if (arrow) {
    const stride = shiftKey ? 10 : 1;
    moveCursor(panel, stride * arrow[0], stride * arrow[1]);
  } else if (key === 'Enter' && view.cursor.value) {
    stroke(view.cursor.value, view.cursor.value, shiftKey ? 0 : brushValue());
  } else return;
  event.preventDefault();
}
