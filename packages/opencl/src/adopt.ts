import {
  ArgumentError,
  listDevices,
  openContext,
  type Backend,
  type Context,
} from '@halocline/core';
import type { Handle } from './addon/binding.js';
import { CL } from './addon/constants.js';
import { translate } from './addon/failure.js';
import { asAddresses, asNumber } from './addon/info.js';
import { addon, loadAddon } from './addon/load.js';
import { OpenCLContext, type ForeignQueue } from './context.js';
import { describeDevice } from './device/device.js';

/** OpenCL objects that other code in this process made. */
export interface ForeignHandles {
  /** A `cl_context`. */
  readonly context: bigint;
  /** An in-order `cl_command_queue` of that context, which becomes the current queue. */
  readonly queue?: bigint;
}

/** Catches what is plainly no address. A wrong one cannot be told from a right one. */
function checkAddress(value: unknown, name: string): bigint {
  if (typeof value === 'bigint' && value >= 4096n && value < 2n ** 64n && value % 8n === 0n) {
    return value;
  }
  throw new ArgumentError(`The ${name} must be a native handle as a bigint, not ${String(value)}.`);
}

function describeQueue(native: Handle<'queue'>, context: bigint): ForeignQueue {
  const address = (name: number): bigint => asAddresses(addon.queueInfo(native, name))[0]!;
  if (address(CL.QUEUE_CONTEXT) !== context) {
    throw new ArgumentError('The queue to adopt belongs to another context.');
  }
  const properties = asNumber(addon.queueInfo(native, CL.QUEUE_PROPERTIES));
  if (properties & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    throw new ArgumentError('The queue to adopt runs out of order. Adopt the context alone.');
  }
  const profiling = (properties & CL.QUEUE_PROFILING_ENABLE) !== 0;
  return { native, device: address(CL.QUEUE_DEVICE), profiling };
}

/**
 * A context on a `cl_context`, and optionally a queue, that other code made. It holds references
 * of its own and gives up only those, so either side may close first.
 */
export async function adoptContext(handles: ForeignHandles): Promise<Context> {
  const address = checkAddress(handles.context, 'context');
  const queueAddress =
    handles.queue === undefined ? undefined : checkAddress(handles.queue, 'queue');
  loadAddon();

  let native: Handle<'context'> | undefined;
  let queue: Handle<'queue'> | undefined;
  try {
    const retained = (native = addon.retainContext(address));
    queue = queueAddress === undefined ? undefined : addon.retainQueue(queueAddress);
    const foreign = queue && describeQueue(queue, address);
    const own = asAddresses(addon.contextInfo(retained, CL.CONTEXT_DEVICES)).map(describeDevice);
    const backend: Backend = {
      name: 'opencl',
      discover: async () => ({ devices: own }),
      open: async (_, options) => new OpenCLContext(retained, own, options, foreign),
    };
    // Binaries come in the order of the context's own devices, so that order is kept.
    const listed = await listDevices({ backends: [backend] });
    const devices = own.map(({ handle }) => listed.find((device) => device.handle === handle)!);
    const context = await openContext({ devices });
    context.queue = context.queues.find(({ handle }) => handle === queueAddress) ?? context.queue;
    return context;
  } catch (error) {
    if (queue) addon.release(queue);
    if (native) addon.release(native);
    throw translate(error, 'adopt a context');
  }
}
