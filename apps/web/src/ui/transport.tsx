import { Pause, Play, RotateCcw, Square, StepForward } from 'lucide-preact';
import type { VNode } from 'preact';
import { formatCount } from '../figure/numbers.js';
import { recorded, stopRecording } from '../state/files.js';
import * as player from '../state/player.js';
import { running } from '../state/run.js';
import { change } from '../state/work.js';
import { Button, Slider } from './controls.js';

/** The slider counts powers of ten, and its end is as fast as the device goes. */
const FASTEST = 4.5;

function Counter(): VNode {
  const { scene, ending, isPlaying, isStepping, rate } = player;
  const note = { steps: 'done', time: 'done', until: 'until is met' };
  const state = ending.value
    ? note[ending.value]
    : isPlaying.value
      ? `${formatCount(rate.value)} steps/s`
      : isStepping.value
        ? 'stepping'
        : 'paused';
  return (
    <p class="counter">
      <span>
        Step <b data-step={scene.value?.frame.step}>{formatCount(scene.value?.frame.step ?? 0)}</b>
      </span>
      <small>{running.value ? state : 'not running'}</small>
    </p>
  );
}

export function Transport(): VNode {
  const live = running.value;
  const isPlaying = player.isPlaying.value && !!live;
  const speed = player.speed.value;
  const spoken = speed === Infinity ? 'max' : `${formatCount(Number(speed.toPrecision(2)))}/s`;
  const setSpeed = (power: number): void =>
    void (player.speed.value = power < FASTEST ? 10 ** power : Infinity);
  return (
    <div class="transport">
      <div class="keys">
        <Button
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? 'Pause' : 'Run'}
          look="icon primary round"
          hint={`${isPlaying ? 'Pause' : 'Run'} (space)`}
          disabled={!live}
          onClick={player.toggle}
        />
        <Button
          icon={StepForward}
          label="Step"
          look="icon"
          hint="One step (.)"
          disabled={!live}
          onClick={player.stepOnce}
        />
        <Button
          icon={RotateCcw}
          label="Reset"
          look="icon"
          hint="Reset (R)"
          disabled={!live}
          onClick={player.reset}
        />
      </div>
      <Counter />
      {recorded.value !== undefined && (
        <Button icon={Square} label="Stop and save" look="recording" onClick={stopRecording} />
      )}
      <div class="speed">
        <span class="caption">Speed</span>
        <Slider
          label="Speed"
          value={Math.min(FASTEST, Math.log10(speed))}
          min={0}
          max={FASTEST}
          step={0.1}
          spoken={spoken}
          onInput={setSpeed}
        />
        <span>{spoken}</span>
      </div>
      {live && !live.outline.endsItself && (
        <label class="check">
          <input
            type="checkbox"
            checked={player.stops.value}
            onChange={({ currentTarget }) => change({ stops: currentTarget.checked })}
          />
          Stop at {formatCount(live.preview.steps)}
        </label>
      )}
    </div>
  );
}
