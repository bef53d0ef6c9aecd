import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ProbeRecord } from '../engine/messages.js';
import { formatNumber } from '../figure/numbers.js';
import { drawPlot } from '../figure/plot.js';
import { monitors, probes } from '../state/player.js';
import { running } from '../state/run.js';
import { ink } from '../state/view.js';
import { useSize } from './controls.js';

interface PlotProps {
  readonly kind: string;
  readonly name: string;
  readonly record: ProbeRecord | undefined;
}

function Plot({ kind, name, record }: PlotProps): VNode {
  const [size, setSize] = useState({});
  const canvas = useSize<HTMLCanvasElement>(setSize);
  const colours = ink.value;
  useEffect(() => {
    drawPlot(
      canvas.current!,
      record ?? { name, points: 1, steps: [], traces: [] },
      colours,
      kind === 'monitor',
    );
  }, [record, size, colours]);
  const last = record?.points === 1 ? record.traces[0]!.at(-1) : undefined;
  const points = record && record.points > 1 ? `${record.points} points` : '';
  return (
    <figure class="plot" aria-label={`${kind} ${name}`}>
      <figcaption>
        <b>{name}</b>
        <span class="caption">{kind}</span>
        <output aria-live="off">{last === undefined ? points : formatNumber(last, 6)}</output>
      </figcaption>
      <canvas ref={canvas} role="img" aria-label={`${name} against the step`} />
    </figure>
  );
}

export function Plots(): VNode | null {
  const { preview, outline } = running.value ?? {};
  // The figure's title has the time.
  const isPlotted = (name: string): boolean => !(outline?.hasTime && name === 'time');
  const plots = (['monitor', 'scalar', 'probe'] as const).flatMap((kind) =>
    (preview?.[`${kind}s`] ?? []).filter(isPlotted).map((name) => {
      const record = (kind === 'probe' ? probes : monitors).value.find((it) => it.name === name);
      return <Plot key={kind + name} {...{ kind, name, record }} />;
    }),
  );
  return plots.length > 0 ? <div class="plots">{plots}</div> : null;
}
