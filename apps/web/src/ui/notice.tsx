/** Says why nothing runs, and offers the way on. */
import { formatBytes, formatShape } from '@halocline/grid';
import type { VNode } from 'preact';
import { chooseFiles } from '../state/files.js';
import { dialog, fault, type Fault } from '../state/messages.js';
import { reset } from '../state/player.js';
import { checked, loadLatest, restartEngine, running, verdict } from '../state/run.js';
import { change, inputs, work } from '../state/work.js';
import { Button } from './controls.js';

interface Advice {
  readonly title: string;
  readonly text: string;
  readonly actions?: Readonly<Record<string, () => void>>;
}

const toCommand = { 'Get the command': () => (dialog.value = 'command') };

function adviceFor({ name, message }: Fault): Advice {
  const { shape = [], cost, fields } = checked.value?.preview ?? {};
  if (name === 'Heavy') {
    const run = (): void => {
      change({ isForeign: false });
      fault.value = undefined;
      loadLatest();
    };
    return {
      title: 'This link holds a heavy simulation',
      text:
        `Its grid of ${formatShape(shape)} takes ${formatBytes(cost!.bytes)}, and its steps may ` +
        'keep your GPU busy. Read the stencil, and run it if you trust it.',
      actions: { 'Run it': run },
    };
  }
  if (name === 'NoDriverError' || name === 'DeviceNotFoundError') {
    return {
      title: 'This browser has no WebGPU',
      text: `${message.replace(/^.*offers no WebGPU device\. /s, '')}\nYou can still edit, check and save the stencil here, and run it from the command line.`,
      actions: toCommand,
    };
  }
  if (name === 'UnsupportedError' && fields?.some(({ type }) => type === 'f64')) {
    const narrow = (): void =>
      change({ text: work.value.text.replace(/(type: *['"]?)f64/gi, '$1f32') });
    return {
      title: 'A browser cannot compute in f64',
      text: 'WebGPU has no doubles. Use f32 here, or run the stencil as it is from the command line.',
      actions: { 'Use f32': narrow, ...toCommand },
    };
  }
  if (name === 'CapacityError' || name === 'OutOfMemoryError') {
    return {
      title: 'The grid is too large for a browser',
      text: `${message}\nMake the shape smaller, or use the command line, which takes grids of any size.`,
      actions: toCommand,
    };
  }
  if (name === 'NonFiniteError') {
    const text = `${message}\nChange a param or the stencil, and the run starts again.`;
    return { title: 'The run blew up', text, actions: running.value && { Reset: () => reset() } };
  }
  return {
    title: name === 'DeviceLostError' ? 'The GPU was lost' : 'The run has stopped',
    text:
      name === 'DeviceLostError'
        ? 'The browser took it back, as it does when a driver resets or a step takes too long. Your stencil is safe.'
        : message,
    actions: { 'Start again': restartEngine },
  };
}

function adviceForText(): Advice | undefined {
  const { problems: [problem] = [], outline } = verdict.value ?? {};
  const lacks = (name: string): boolean =>
    !inputs.value.some(({ target = outline?.fields[0] }) => target === name);
  const [field, file] = [
    outline?.required.find(lacks),
    outline?.files.find(({ table }) => lacks(table)),
  ];
  const actions = { 'Choose a file': chooseFiles };
  if (file) {
    const text = `The page opens no file by itself. Drop ${file.path ?? 'a .npy file'} on it.`;
    return { title: `The table ${file.table} needs its file`, text, actions };
  }
  if (field && !problem?.place) {
    const text = 'Drop a picture, a .npy or a NIfTI file on the page.';
    return { title: `The field ${field} needs an input`, text, actions };
  }
  if (!problem || checked.value) return undefined;
  const line = problem.place ? `Line ${problem.place.line}: ` : '';
  return { title: 'Nothing runs until this is mended', text: line + problem.message };
}

export function Notice(): VNode | null {
  const advice = adviceForText() ?? (fault.value && adviceFor(fault.value));
  if (!advice) return null;
  const { title, text, actions = {} } = advice;
  return (
    <div class={`notice ${running.value ? 'low' : ''}`} role="alert">
      <h2>{title}</h2>
      {text.split(/\n */).map((line, index) => (
        <p key={index}>{line}</p>
      ))}
      <div class="actions">
        {Object.entries(actions).map(([label, act], index) => (
          <Button key={label} label={label} look={index ? 'outlined' : 'primary'} onClick={act} />
        ))}
      </div>
    </div>
  );
}
