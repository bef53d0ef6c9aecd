/** Asks the engine for one frame after another, at the chosen speed. */
import { batch, computed, effect, signal, untracked } from '@preact/signals';
import type { Frame, Picture, ProbeRecord, Stroke } from '../engine/messages.js';
import type { Scene } from '../figure/figure.js';
import { AXES, type Layout } from '../figure/layout.js';
import { clamp } from '../figure/numbers.js';
import { fault } from './messages.js';
import { Pace } from './pace.js';
import { fail, running, withEngine, type Running } from './run.js';
import * as view from './view.js';
import { work } from './work.js';

export const isPlaying = signal(true);
/** Steps are under way, as they may be for a moment after a pause. */
export const isStepping = signal(false);
/** The value in the cursor's cell. */
export const pointed = signal<number | undefined>();
/** Steps a second. */
export const speed = signal(60);
/** Those that the last second had. */
export const rate = signal(0);
export const scene = signal<Scene | undefined>();
export const monitors = signal<readonly ProbeRecord[]>([]);
export const probes = signal<readonly ProbeRecord[]>([]);
/** The run has paused by itself. */
export const ending = signal<'steps' | Frame['ending']>();
/** What has happened since step 0 that no command can repeat. */
export const meddling = signal<{ brush?: true; params?: true }>({});

export const stops = computed(() => work.value.stops ?? !!running.value?.outline.required.length);

const MOST_READINGS = 2048;
const PROBE_MILLISECONDS = 150;
const RADIANS_A_SECOND = 0.2;

let pace = new Pace();
const owed = { restart: false, steps: 0, strokes: [] as Stroke[], picture: false, value: false };
let isLooping = false;
let probesAt = 0;
let overruns = false;
let shownBuild: number | undefined;
/** The volume was drawn coarsely, to keep up. */
let isRough = false;

export function play(): void {
  if (fault.value?.name === 'NonFiniteError') return reset(true);
  // To go on from the last step is to drop the limit.
  overruns ||= ending.value === 'steps';
  batch(() => {
    ending.value = undefined;
    isPlaying.value = true;
  });
}

export const toggle = (): void => (isPlaying.value ? void (isPlaying.value = false) : play());

export function stepOnce(): void {
  isPlaying.value = false;
  ending.value = undefined;
  owed.steps++;
  wake();
}

function forget(): void {
  overruns = false;
  monitors.value = probes.value = [];
  meddling.value = {};
  fault.value = ending.value = undefined;
}

/** By default a run that has blown up starts again, and one that is paused stays so. */
export function reset(plays = fault.value?.name === 'NonFiniteError'): void {
  Object.assign(owed, { restart: true, steps: 0, strokes: [] });
  batch(() => {
    forget();
    isPlaying.value ||= plays;
  });
  wake();
}

export function addStroke(stroke: Stroke): void {
  owed.strokes.push(stroke);
  meddling.value = { ...meddling.value, brush: true };
  if (ending.value === 'until') play();
  wake();
}

function picturesOf({ panels, shape }: Layout, { preview }: Running, detail: number): Picture[] {
  return panels.flatMap((panel): Picture | [] => {
    const [width, height] = [panel.box.width, panel.box.height].map((side) =>
      Math.ceil(side * Math.min(2, devicePixelRatio) * (panel.kind === 'volume' ? detail : 1)),
    ) as [number, number];
    if (panel.kind === 'slice') {
      const { across, along, normal, index } = panel;
      const size = {
        width: Math.min(width, shape[across]!),
        height: Math.min(height, shape[along]!),
      };
      return { ...size, slice: { axis: AXES[normal]!, index } };
    }
    const volume = { ...view.camera.value, density: view.density.value, spacing: preview.spacing };
    return panel.kind === 'volume' ? { width, height, volume } : [];
  });
}

/** Where there are too many, every other one goes. */
function withReadings({ step, readings }: Frame): ProbeRecord[] {
  return Object.entries(readings).map(([name, value]) => {
    const { steps = [], traces: [values = []] = [] } =
      monitors.value.find((it) => it.name === name) ?? {};
    const thinned = (all: readonly number[]): readonly number[] =>
      all.length < MOST_READINGS ? all : all.filter((_, row) => row % 2 === 0);
    return {
      name,
      points: 1,
      steps: [...thinned(steps), step],
      traces: [[...thinned(values), value]],
    };
  });
}

async function showFrame(live: Running, seconds: number): Promise<void> {
  const { restart, strokes } = owed;
  const isShown = shownBuild === live.build && !restart;
  const step = isShown ? scene.value!.frame.step : 0;
  const last = stops.value && !overruns ? live.preview.steps : Infinity;
  // Step 0 is shown before the first step, unless that would make a filter flicker under a slider.
  const first = Number(restart && last === 1);
  const due = !isPlaying.value ? 0 : isShown ? pace.stepsDue(speed.value * seconds) : first;
  const steps = owed.steps || clamp(last - step, 0, due);
  const hasVolume = view.layout.value.panels[0]!.kind === 'volume';
  if (isPlaying.value && hasVolume && view.turns.value) view.turn(RADIANS_A_SECOND * seconds, 0);
  const isMoving = isPlaying.value || owed.picture;
  if (isPlaying.value && steps === 0 && !owed.picture && isShown && step < last) return;
  Object.assign(owed, { restart: false, steps: 0, strokes: [], picture: false });

  const [layout, camera, field] = [view.layout.value, view.camera.value, view.field.value];
  const wantsProbes =
    !isPlaying.value || performance.now() - probesAt > PROBE_MILLISECONDS || step + steps >= last;
  const detail = hasVolume && isMoving ? pace.detail : 1;
  const request = {
    ...{ build: live.build, restart, strokes, steps, field, wantsProbes },
    scale: view.scaleChoice.value,
    pictures: picturesOf(layout, live, detail),
    cell: view.cell.value,
  };
  isStepping.value = steps > 0 || restart;
  const frame = await withEngine((engine) => engine.frame(request)).finally(
    () => (isStepping.value = false),
  );
  if (!frame || running.value?.build !== live.build) return;
  pace.learn(steps, frame.milliseconds, hasVolume && isMoving);
  isRough = detail < 1;
  if (wantsProbes) probesAt = performance.now();

  const isInteger = view.fields.value.find(({ name }) => name === field)?.isInteger ?? false;
  const earlier = scene.value;
  shownBuild = live.build;
  batch(() => {
    scene.value = { frame, layout, camera, field, isInteger, title: work.value.name };
    pointed.value = frame.value;
    // A reset that came meanwhile has cleared all this.
    if (owed.restart) return;
    rate.value = pace.rate;
    if (Object.keys(frame.readings).length > 0) monitors.value = withReadings(frame);
    if (frame.probes) probes.value = frame.probes;
    if (frame.failure) fail(frame.failure);
    // There is no going on from the end of time, so to run is to run again.
    else if (frame.ending === 'time' && frame.step === step && step > 0 && isPlaying.value) reset();
    else if (frame.ending) ending.value = frame.ending;
    else if (frame.step >= last && isPlaying.value) ending.value = 'steps';
    if (frame.failure || ending.value) isPlaying.value = false;
  });
  for (const image of earlier?.frame.images ?? []) image.close();
}

/** Only a number is needed, and a volume may take long to draw. */
async function showValue({ build }: Running): Promise<void> {
  const [field, cell] = [view.field.value, view.cell.value];
  owed.value = false;
  pointed.value = await withEngine((engine) => engine.valueAt(build, field, cell));
}

async function loop(): Promise<void> {
  const needsFrame = (): boolean => isPlaying.value || owed.picture || isRough;
  let before = performance.now();
  while (running.value && (needsFrame() || owed.value)) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    if (running.value && owed.value) await showValue(running.value);
    if (running.value && needsFrame())
      await showFrame(running.value, Math.min(1, (now - before) / 1000));
    before = now;
  }
}

function wake(debt: 'picture' | 'value' = 'picture'): void {
  owed[debt] = true;
  if (isLooping) return;
  isLooping = true;
  void untracked(loop)
    .catch((error: Error) => {
      isPlaying.value = false;
      fail(error);
    })
    .finally(() => (isLooping = false));
}

/** A run of the stated length takes about this long. */
const RUN_SECONDS = 12;

function speedFor({ outline, preview }: Running): number {
  return outline.endsItself
    ? 120
    : clamp(preview.steps < 2 ? 60 : preview.steps / RUN_SECONDS, 30, 1000);
}

const paramsOf = ({ outline, version }: Running): string =>
  JSON.stringify({ ...outline.params, ...version.params });

export function startPlayer(): void {
  let last: Running | undefined;
  running.subscribe((live) => {
    if (!live) return void (scene.value = shownBuild = undefined);
    const hadStopped = !!ending.value || !!fault.value;
    const isSet = last && paramsOf(live) !== paramsOf(last);
    if (live.work !== last?.work) {
      speed.value = speedFor(live);
      if (live.outline.required.length > 0) view.scaleChoice.value = { colormap: 'gray' };
    }
    if (live.build !== last?.build) {
      isPlaying.value ||= hadStopped || live.work !== last?.work || shownBuild === undefined;
      Object.assign(owed, { restart: false, steps: 0, strokes: [] });
      pace = new Pace();
      forget();
    } else if (isSet) {
      // Where there is nothing to go on from, the new values count from the start.
      const isUntouched = scene.value?.frame.step === 0 && !meddling.value.brush;
      const isFilter = live.outline.required.length > 0 && stops.value;
      const isOver = ending.value === 'steps' || fault.value?.name === 'NonFiniteError';
      if (isUntouched || isFilter || isOver) reset(isOver);
      else {
        meddling.value = { ...meddling.value, params: true };
        fault.value = undefined;
        if (ending.value) play();
      }
    } else if (fault.value?.name !== 'NonFiniteError') fault.value = undefined;
    last = live;
  });
  view.cell.subscribe(() => wake('value'));
  effect(() => {
    const { layout, field, scaleChoice, camera, density } = view;
    for (const cause of [running, isPlaying, layout, field, scaleChoice, camera, density]) {
      void cause.value;
    }
    wake();
  });
}
