import { computed } from '@preact/signals';
import { scaleLinear } from 'd3-scale';
import { PencilLine, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { parseDocument } from 'yaml';
import { formatNumber } from '../figure/numbers.js';
import { checked } from '../state/run.js';
import { setParam, work, writeParams } from '../state/work.js';
import { Button, Entry, numberIn, Section, Slider } from './controls.js';

const goodText = computed(() => checked.value?.version.text ?? '');
const goodYaml = computed(() => parseDocument(goodText.value));

/** A slider's range: from 0 to about twice the value that the stencil states. */
function rangeAround(
  usual: number,
  isInteger: boolean,
): { min: number; max: number; step: number } {
  const reach = Math.max(2 * Math.abs(usual), isInteger ? 8 : Number(usual === 0));
  const end = scaleLinear([0, reach], [0, 1]).nice(5).domain()[1]!;
  const step = isInteger ? 1 : Number(`1e${Math.floor(Math.log10(end / 200))}`);
  return {
    min: usual > 0 || (usual === 0 && isInteger) ? 0 : -end,
    max: usual < 0 ? 0 : end,
    step,
  };
}

function Param({ name }: { name: string }): VNode {
  const { outline, preview } = checked.value ?? {};
  const [stated, set] = [outline?.params[name], work.value.params[name]];
  // The slider of a length such as 3mm moves that number, and keeps the unit.
  const [, amount, unit] = /^([\d.]+) *([nuµmck]?m)$/.exec(String(set ?? stated)) ?? [];
  const value = numberIn(amount ?? String(set)) ?? preview?.params[name];
  const anchor = useRef<number>(undefined);
  if (checked.value?.version.params[name] === undefined && set === undefined)
    anchor.current = value;
  anchor.current ??= numberIn(String(stated)) ?? value;
  let range = rangeAround(anchor.current ?? 0, !!outline?.integers.includes(name));
  if (value !== undefined && (value < range.min || value > range.max)) {
    range = rangeAround((anchor.current = value), !!outline?.integers.includes(name));
  }
  const node = goodYaml.value.getIn(['params', name], true) as { comment?: string } | undefined;
  const isDerived = set === undefined && !unit && numberIn(String(stated)) === undefined;
  const note = isDerived ? `= ${stated}` : node?.comment;
  return (
    <div class={`param ${isDerived ? 'derived' : ''} ${set === undefined ? '' : 'set'}`}>
      <code title={name}>{name}</code>
      {set !== undefined && (
        <Button
          icon={Undo2}
          label={`Undo ${name}`}
          look="icon small"
          onClick={() => setParam(name, undefined)}
        />
      )}
      <Entry
        label={`${name} value`}
        value={set === undefined && !unit ? formatNumber(value ?? NaN, 6) : String(set ?? stated)}
        onChange={(text) => setParam(name, text ? (numberIn(text) ?? text) : undefined)}
      />
      <Slider
        label={name}
        value={value ?? 0}
        {...range}
        onInput={(next) => setParam(name, unit ? next + unit : next)}
      />
      {note && <small title={note}>{note}</small>}
    </div>
  );
}

export function Params(): VNode {
  const { id, params } = work.value;
  const stated = Object.keys(checked.value?.outline.params ?? {});
  const names = [...new Set([...stated, ...Object.keys(params)])];
  const write = stated.some((name) => Object.hasOwn(params, name)) && (
    <Button icon={PencilLine} label="Put in the text" look="small" onClick={writeParams} />
  );
  return (
    <Section title="Params" action={write}>
      {names.map((name) => (
        <Param key={id + name} name={name} />
      ))}
      {names.length === 0 && (
        <p class="hint">Each name under params in the stencil gets a control here.</p>
      )}
    </Section>
  );
}
