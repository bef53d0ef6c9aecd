import { formatShape, type Colormap } from '@halocline/grid';
import { computed } from '@preact/signals';
import { Brush, Cpu, Plus, Rotate3d, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { stopsOf } from '../figure/colours.js';
import { AXES } from '../figure/layout.js';
import { formatNumber } from '../figure/numbers.js';
import { chooseFiles } from '../state/files.js';
import { scene } from '../state/player.js';
import { checked, device, running, verdict } from '../state/run.js';
import * as view from '../state/view.js';
import { addInput, change, inputs, setInputs, work } from '../state/work.js';
import { Button, Entry, numberIn, Row, Section, Select, Slider } from './controls.js';
import { Params } from './params.js';

const COLORMAPS: readonly Colormap[] = ['viridis', 'magma', 'diverging', 'gray'];

const shownColormap = computed(() => scene.value?.frame.scale.colormap);
const textOf = (value: number | undefined): string =>
  value === undefined ? '' : formatNumber(value, 8);

function Colours(): VNode {
  const choice = view.scaleChoice.value;
  const choose = (changes: typeof choice): void =>
    void (view.scaleChoice.value = { ...choice, ...changes });
  return (
    <Section title={view.rank.value === 1 ? 'Scale' : 'Colour'}>
      {view.rank.value > 1 && (
        <div class="swatches" role="group" aria-label="Colour map">
          {COLORMAPS.map((colormap) => (
            <button
              key={colormap}
              type="button"
              title={colormap}
              aria-label={colormap}
              aria-pressed={colormap === shownColormap.value}
              style={{ backgroundImage: `linear-gradient(90deg, ${stopsOf(colormap)})` }}
              onClick={() => choose({ colormap })}
            />
          ))}
        </div>
      )}
      <Row name="Range">
        {(['low', 'high'] as const).map((end) => (
          <Entry
            key={end}
            label={`Range, ${end} end`}
            placeholder="auto"
            value={textOf(choice[end])}
            onChange={(text) => choose({ [end]: numberIn(text) })}
          />
        ))}
      </Row>
    </Section>
  );
}

function Volume(): VNode {
  const { shape, indices, wantedIndices, density, turns } = view;
  const turn = (
    <Button
      icon={Rotate3d}
      label="Turn"
      look="small"
      hint="Turn the volume while it runs"
      pressed={turns.value}
      onClick={() => (turns.value = !turns.value)}
    />
  );
  return (
    <Section title="Volume" action={turn}>
      {AXES.map((name, axis) => (
        <Row key={name} name={`Slice ${name}`}>
          <Slider
            label={`Slice ${name}`}
            value={indices.value[axis]!}
            min={0}
            max={shape.value[axis]! - 1}
            onInput={(index) => (wantedIndices.value = indices.value.with(axis, index))}
          />
          <span class="amount">{indices.value[axis]}</span>
        </Row>
      ))}
      <Row name="Opacity">
        <Slider
          label="Opacity"
          value={Math.log2(density.value)}
          min={1}
          max={10}
          step={0.1}
          onInput={(power) => (density.value = 2 ** power)}
        />
        <span class="amount">{Math.round(density.value)}</span>
      </Row>
    </Section>
  );
}

function BrushSettings(): VNode {
  const { brush, brushField, brushRadius, isBrushOn, fields, shape } = view;
  const set = (changes: typeof brush.value): void =>
    void (brush.value = { ...brush.value, ...changes });
  const toggle = (
    <Button
      icon={Brush}
      label="Paint"
      look="small"
      pressed={isBrushOn.value}
      onClick={() => (isBrushOn.value = !isBrushOn.value)}
    />
  );
  return (
    <Section title="Brush" action={toggle}>
      <Row name="Sets">
        <Select
          label="Brush field"
          value={brushField.value}
          options={fields.value.map(({ name }) => name)}
          onChange={(field) => set({ field })}
        />
        <Entry
          label="Brush value"
          placeholder="auto"
          value={textOf(brush.value.value)}
          onChange={(text) => set({ value: numberIn(text) })}
        />
      </Row>
      <Row name="Radius">
        <Slider
          label="Brush radius"
          value={brushRadius.value}
          min={0}
          max={Math.ceil(Math.max(8, ...shape.value.map((cells) => cells / 6)))}
          onInput={(radius) => set({ radius })}
        />
        <span class="amount">{brushRadius.value}</span>
      </Row>
      <p class="hint">Drag to paint, with Shift for zeros.</p>
    </Section>
  );
}

function Inputs(): VNode {
  const { fields = [], tables = [] } = verdict.value?.outline ?? checked.value?.outline ?? {};
  return (
    <Section
      title="Inputs"
      action={<Button icon={Plus} label="Add" look="small" onClick={chooseFiles} />}
    >
      {inputs.value.map((input) => {
        const { id, path, shape, type, target = fields[0] ?? '' } = input;
        const remove = (): void => setInputs(inputs.value.filter((other) => other !== input));
        const move = (next: string): void => {
          remove();
          addInput({ ...input, target: next }, fields[0]);
        };
        return (
          <div key={id} class="input">
            <Select
              label={`Field for ${path}`}
              value={target}
              options={[...new Set([...fields, ...tables, target])]}
              onChange={move}
            />
            <p title={path}>
              {path}
              <small>
                {formatShape(shape)} {type}
              </small>
            </p>
            <Button icon={X} label={`Remove ${path}`} look="icon small" onClick={remove} />
          </div>
        );
      })}
      {work.value.shape && (
        <div class="input">
          <p>
            {formatShape(work.value.shape)}
            <small>in place of the stencil's shape</small>
          </p>
          <Button
            icon={X}
            label="Use the stencil's shape"
            look="icon small"
            onClick={() => change({ shape: undefined })}
          />
        </div>
      )}
      {inputs.value.length === 0 && (
        <p class="hint">Drop a picture, a .npy or a NIfTI file to start a field from it.</p>
      )}
    </Section>
  );
}

export function Inspector(): VNode {
  const [live, gpu] = [running.value, device.value];
  return (
    <aside class="inspector" aria-label="Controls">
      <Params />
      {live && view.rank.value === 3 && <Volume />}
      {live && <BrushSettings />}
      {live && <Colours />}
      <Inputs />
      {gpu && (
        <footer>
          <Cpu size={14} aria-hidden />
          {live ? `${view.shape.value.join(' × ')} cells on ` : 'On '}
          {gpu.isSoftware ? 'a software GPU' : gpu.name}
        </footer>
      )}
    </aside>
  );
}
