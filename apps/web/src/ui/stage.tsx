import { useSignalEffect } from '@preact/signals';
import { LoaderCircle } from 'lucide-preact';
import type { VNode } from 'preact';
import { drawFigure } from '../figure/figure.js';
import { AXES, type Mode } from '../figure/layout.js';
import { formatNumber } from '../figure/numbers.js';
import { figure } from '../state/files.js';
import { fault } from '../state/messages.js';
import { isStepping, pointed, scene } from '../state/player.js';
import { checked, isBuilding, running, verdict } from '../state/run.js';
import * as view from '../state/view.js';
import { Segments, Select, useSize } from './controls.js';
import { Notice } from './notice.js';
import * as hand from './pointer.js';

const MOST_SEGMENTS = 6;
const MODES: Readonly<Record<Mode, string>> = {
  all: 'All',
  volume: 'Volume',
  z: 'xy',
  y: 'xz',
  x: 'yz',
};

function Toolbar(): VNode {
  const names = view.fields.value.map(({ name }) => name);
  const Fields = names.length > MOST_SEGMENTS ? Select : Segments;
  const showField = (name: string): void => {
    view.scaleChoice.value = { colormap: view.scaleChoice.value.colormap };
    view.wantedField.value = name;
  };
  return (
    <header class="bar">
      {running.value && (
        <div class="fields">
          <span class="caption">Field</span>
          <Fields label="Field" value={view.field.value} options={names} onChange={showField} />
        </div>
      )}
      {view.rank.value === 3 && (
        <Segments<Mode>
          label="View"
          value={view.mode.value}
          options={Object.keys(MODES) as Mode[]}
          nameOf={(mode) => MODES[mode]}
          onChange={(mode) => (view.mode.value = mode)}
        />
      )}
    </header>
  );
}

/** The brush's outline, and the value under it. They are no part of a saved picture. */
function Cursor(): VNode | null {
  const [at, cell, shown] = [hand.pointer.value, view.cell.value, scene.value];
  if (!at || !cell || !shown) return null;
  const { panel, x, y } = at;
  const { shape, width } = shown.layout;
  const { across = 0, along = 0 } = panel.kind === 'slice' ? panel : {};
  const cells = view.isBrushOn.value ? 2 * view.brushRadius.value + 1 : 1;
  const ring = {
    left: x,
    top: y,
    width: (cells * panel.box.width) / shape[across]!,
    height: panel.kind === 'slice' ? (cells * panel.box.height) / shape[along]! : 0,
  };
  const { value } = pointed;
  const place = cell.slice(0, view.rank.value).map((index, axis) => `${AXES[axis]} ${index}`);
  const side = x > width / 2 ? { right: width - x + 16 } : { left: x + 16 };
  const pixels = (style: object): Record<string, string> =>
    Object.fromEntries(Object.entries(style).map(([key, length]) => [key, `${length}px`]));
  return (
    <>
      <div class="ring" style={pixels(ring)} />
      <output class="readout" aria-live="off" style={pixels({ ...side, top: Math.max(0, y - 56) })}>
        <b>
          {shown.field} = {value === undefined ? '…' : formatNumber(value, 6)}
        </b>{' '}
        <span>{place.join(', ')}</span>
      </output>
    </>
  );
}

function Figure(): VNode {
  useSignalEffect(() => {
    const canvas = figure.current!;
    if (scene.value) drawFigure(canvas, scene.value, view.ink.value);
    else canvas.getContext('2d')!.reset();
  });
  const hasVolume = view.layout.value.panels[0]!.kind === 'volume';
  const keys = hasVolume ? 'Arrow keys turn it.' : 'Arrow keys move the cursor, and Enter paints.';
  return (
    <canvas
      ref={figure}
      role="img"
      aria-label={`The field ${view.field.value}. ${keys}`}
      tabindex={0}
      class={hasVolume ? 'turns' : view.isBrushOn.value ? 'paints' : ''}
      onPointerDown={hand.onPointerDown}
      onPointerMove={hand.onPointerMove}
      onPointerUp={hand.onPointerUp}
      onPointerCancel={hand.onPointerUp}
      onPointerLeave={hand.onPointerLeave}
      onWheel={hand.onWheel}
      onKeyDown={hand.onKeyDown}
    />
  );
}

function Waiting(): VNode | null {
  const isAwaited = !scene.value && (!verdict.value || checked.value);
  // Kernels are built when a step first needs them.
  const isStarting = isStepping.value && scene.value?.frame.step === 0;
  if (fault.value || !(isAwaited || isStarting || isBuilding.value)) return null;
  return (
    <p class="waiting">
      <LoaderCircle size={15} aria-hidden /> Building kernels…
    </p>
  );
}

export function Stage(): VNode {
  const room = useSize<HTMLDivElement>((size) => (view.size.value = size));
  return (
    <>
      <Toolbar />
      <div class="stage" ref={room}>
        <Figure />
        <Cursor />
        <Waiting />
        <Notice />
      </div>
    </>
  );
}
