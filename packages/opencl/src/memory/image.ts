import {
  pixelLayoutOf,
  UnsupportedError,
  type BackendImage,
  type ImageDescriptor,
} from '@halocline/core';
import { codeOf, translate } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import { Held } from '../held.js';
import { accessFlags, type MemoryHost } from './host.js';

export function createImage(host: MemoryHost, descriptor: ImageDescriptor): BackendImage {
  const { dimensions, size, format, access, data } = descriptor;
  const { channelOrder, channelType } = pixelLayoutOf(format);
  const layout = [channelOrder, channelType, dimensions] as const;
  try {
    const native = addon.createImage(host.native, accessFlags[access], ...layout, size, data);
    return new Held(native, host.submitter);
  } catch (error) {
    // PoCL's answer to a format that it lacks is meant for a device with no images at all.
    const lacksFormat = /IMAGE_FORMAT|INVALID_OPERATION/.test(codeOf(error) ?? '');
    if (!lacksFormat) throw translate(error, 'create an image');
    throw new UnsupportedError(
      `The device has no ${dimensions}-D images of ${format.channels} and ${format.type}. ` +
        'Every device has rgba of each integer and float type.',
    );
  }
}
