/** How the running simulation is looked at and painted on. None of this changes what is computed. */
import { computed, effect, signal } from '@preact/signals';
import type { ScaleChoice } from '../engine/messages.js';
import { inks } from '../figure/colours.js';
import type { Camera } from '../figure/figure.js';
import { layOut, rankOf, type Mode } from '../figure/layout.js';
import { clamp } from '../figure/numbers.js';
import { running } from './run.js';
import { work } from './work.js';

const matches = (query: string): boolean => matchMedia(`(${query})`).matches;
const darkness = matchMedia('(prefers-color-scheme: dark)');
const CAMERA: Camera = { azimuth: 0.6, elevation: 0.45, zoom: 1.05 };

export const isDark = signal(darkness.matches);
darkness.onchange = ({ matches }) => (isDark.value = matches);
export const ink = computed(() => inks[isDark.value ? 'dark' : 'light']);

export const size = signal({ width: 0, height: 0 });
export const wantedField = signal<string | undefined>();
export const scaleChoice = signal<ScaleChoice>({});
export const mode = signal<Mode>('all');
export const wantedIndices = signal<readonly (number | undefined)[]>([]);
export const camera = signal(CAMERA);
export const density = signal(40);
export const turns = signal(!matches('prefers-reduced-motion'));
/** The cell under the pointer, or the keyboard's. */
export const cursor = signal<readonly number[] | undefined>();

/** On a touch screen, a finger scrolls until the brush is picked. */
export const isBrushOn = signal(matches('pointer: fine') || !matches('pointer: coarse'));
export const brush = signal<{ field?: string; radius?: number; value?: number }>({});

export const shape = computed(() => running.value?.preview.shape ?? [1]);
export const rank = computed(() => rankOf(shape.value));

/** Each field, or each of its components, as in `f[2]`. */
export const fields = computed(() =>
  (running.value?.preview.fields ?? []).flatMap(({ name, type, components }) => {
    const isInteger = /^[iu]/.test(type);
    if (components === 1) return [{ name, isInteger }];
    return Array.from({ length: components }, (_, index) => ({
      name: `${name}[${index}]`,
      isInteger,
    }));
  }),
);

const named = (wanted: string | undefined): string | undefined =>
  fields.value.find(({ name }) => name === wanted)?.name;

export const field = computed(() => named(wantedField.value) ?? fields.value[0]?.name ?? '');
export const brushField = computed(() => named(brush.value.field) ?? field.value);
export const brushRadius = computed(
  () =>
    brush.value.radius ??
    Math.max(1, Math.round(Math.max(...shape.value) / (rank.value === 3 ? 20 : 48))),
);

export const indices = computed(() =>
  shape.value.map((cells, axis) => clamp(wantedIndices.value[axis] ?? cells >> 1, 0, cells - 1)),
);

/** The cursor's, unless an edit has left that outside the grid. */
export const cell = computed(() => {
  const [at, sizes] = [cursor.value, shape.value];
  return at?.length === sizes.length && at.every((index, axis) => index < sizes[axis]!)
    ? at
    : undefined;
});

export const layout = computed(() =>
  layOut(size.value.width, size.value.height, {
    shape: shape.value,
    spacing: running.value?.preview.spacing ?? [1, 1, 1],
    yDown: running.value?.version.inputs.some(({ metadata }) => metadata.yDown) ?? false,
    mode: mode.value,
    indices: indices.value,
  }),
);

export function turn(right: number, up: number, zoom = 1): void {
  const now = camera.value;
  camera.value = {
    azimuth: now.azimuth + right,
    elevation: clamp(now.elevation + up, -Math.PI / 2, Math.PI / 2),
    zoom: clamp(now.zoom * zoom, 0.5, 6),
  };
}

const workId = computed(() => work.value.id);

workId.subscribe(() => {
  wantedField.value = cursor.value = undefined;
  scaleChoice.value = brush.value = {};
  wantedIndices.value = [];
  camera.value = CAMERA;
  mode.value = 'all';
});

effect(() => void (document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light'));
