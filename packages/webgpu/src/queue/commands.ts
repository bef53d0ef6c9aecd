import type {
  BackendCommand,
  BackendResource,
  ImageCopyCommand,
  ImageTransferCommand,
} from '@halocline/core';
import type { WebGpuBuffer } from '../memory/buffer.js';
import type { WebGpuImage } from '../memory/image.js';
import type { WebGpuKernel } from '../program/kernel.js';
import { packed } from '../transfer/block.js';
import type { Transfers } from '../transfer/transfers.js';
import type { Step } from './timeline.js';

/** The step that records a command. A launch that the device cannot make throws here. */
export function planCommand(command: BackendCommand, transfers: Transfers): Step {
  switch (command.kind) {
    case 'launch':
      return (command.kernel as WebGpuKernel).planLaunch(command);
    case 'write':
      return () => transfers.write(bufferOf(command.buffer), command.host, command.block);
    case 'read':
      return () => transfers.read(bufferOf(command.buffer), command.host, command.block);
    case 'copy':
      return () =>
        transfers.copy(bufferOf(command.source), bufferOf(command.target), command.block);
    case 'fill':
      return () => transfers.fill(bufferOf(command.buffer), command);
    case 'writeImage':
    case 'readImage':
      return planCommand(asBufferTransfer(command), transfers);
    case 'copyImage':
      return planCommand(asBufferCopy(command), transfers);
    case 'barrier':
      return () => {};
  }
}

function bufferOf(memory: BackendResource): GPUBuffer {
  return (memory as WebGpuBuffer).allocation.buffer;
}

function asBufferTransfer(command: ImageTransferCommand): BackendCommand {
  const { host } = command;
  const image = command.image as WebGpuImage;
  const size = image.blockSize(command.size);
  const pixels = image.placementAt(command.origin);
  return command.kind === 'writeImage'
    ? { kind: 'write', buffer: image, host, block: { size, from: packed(size), to: pixels } }
    : { kind: 'read', buffer: image, host, block: { size, from: pixels, to: packed(size) } };
}

function asBufferCopy(command: ImageCopyCommand): BackendCommand {
  const source = command.source as WebGpuImage;
  const target = command.target as WebGpuImage;
  const block = {
    size: source.blockSize(command.size),
    from: source.placementAt(command.sourceOrigin),
    to: target.placementAt(command.targetOrigin),
  };
  return { kind: 'copy', source, target, block };
}
