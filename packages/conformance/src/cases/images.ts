import { ArgumentError, UnsupportedError, type ChannelOrder } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence, withCapability } from '../expectations.js';
import { imageSource } from '../kernels.js';
import { assert } from '../host/assert.js';

const floats = { channels: 'rgba', type: 'float32' } as const;
const bytes = { channels: 'rgba', type: 'uint8' } as const;
const fractions = { channels: 'rgba', type: 'unorm8' } as const;

/** Pixels whose four channels all hold one value. */
function grey(values: readonly number[]): number[] {
  return values.flatMap((value) => [value, value, value, value]);
}

export const imageCases: Cases = {
  async 'boxes of 2-D and 3-D images are read, written and copied'({ context, device }) {
    await withCapability(device, 'images', async () => {
      using flat = context.image({ size: [3, 2], format: floats });
      flat.write(grey([1, 2]), { origin: [1, 1], size: [2, 1] });
      assertValues(await flat.read(), grey([0, 0, 0, 0, 1, 2]));

      using cube = context.image({ size: [2, 2, 2], format: bytes, data: grey(sequence(8)) });
      assertValues(await cube.read({ origin: [1, 0, 0] }), grey([1, 3, 5, 7]));
      using other = context.image({ size: [2, 2, 2], format: bytes });
      cube.copyTo(other, { origin: [0, 1, 1], targetOrigin: [0, 0, 1] });
      assertValues(await other.read({ into: new Uint8Array(32) }), grey([0, 0, 0, 0, 6, 7, 0, 0]));
    });
  },

  async 'kernels sample, fetch and write images'({ context, device }) {
    await withCapability(device, 'images', async () => {
      using program = await context.build(imageSource, { cache: false });
      const image = context.image({ size: [4, 1], format: floats, data: grey([10, 20, 30, 40]) });
      const samplings = [
        [{}, [1.5, -3, 9], [20, 10, 40]],
        [{ addressing: 'clamp' }, [0.5, -3, 9], [10, 0, 0]],
        [{ filter: 'linear' }, [1, 2.75, 0.5], [15, 32.5, 10]],
        [{ normalized: true, addressing: 'repeat' }, [1.125, -0.125, 0.6], [10, 40, 30]],
        [{ normalized: true, addressing: 'mirrored-repeat' }, [1.125, -0.125, 0.6], [40, 10, 30]],
      ] as const;
      for (const [options, xs, expected] of samplings) {
        using sampler = context.sampler(options);
        const places = context.buffer(
          Float32Array,
          xs.flatMap((x) => [x, 0.5]),
        );
        const out = context.buffer(Float32Array, 3);
        program.kernel('sample2d').launch({ global: 3, args: { image, sampler, places, out } });
        assertValues(await out.read(), expected);
      }

      const cube = context.image({ size: [2, 2, 2], format: bytes, data: sequence(32) });
      const pixel = context.buffer(Uint32Array, 4);
      program.kernel('fetch3d').launch({ global: 1, args: [cube, [1, 0, 1, 0], pixel] });
      assertValues(await pixel.read(), [20, 21, 22, 23]);

      const plain = context.image({ size: [2, 1], format: fractions, data: grey([0, 55]) });
      const inverse = context.image({ size: [2, 1], format: fractions, access: 'write' });
      const invert = program.kernel('invert');
      invert.launch({ global: [2, 1], args: [plain, inverse] });
      assertValues(await inverse.read(), grey([255, 200]));

      await assertFails(() => invert.set('in', cube), ArgumentError, 'image2d_t', 'image3d_t');
      await assertFails(() => invert.set('in', inverse), ArgumentError, "access: 'write'");
      await assertFails(() => invert.set('in', pixel), ArgumentError, 'must be an image');
    });
  },

  async 'a format is kept as it is given, or refused by name'({ context, device }) {
    await withCapability(device, 'images', async () => {
      const channelCounts = { r: 1, a: 1, luminance: 1, rg: 2, ra: 2, bgra: 4, argb: 4 };
      for (const [channels, count] of Object.entries(channelCounts) as [ChannelOrder, number][]) {
        const data = sequence(3 * count);
        try {
          const image = context.image({ size: [3, 1], format: { channels, type: 'snorm8' }, data });
          assertValues(await image.read(), data);
        } catch (error) {
          if (!(error instanceof UnsupportedError)) throw error;
          assert.match(error.message, new RegExp(`${channels} and snorm8`));
        }
      }
    });
  },

  async 'a wrong size, format or box is an error that names it'({ context, device }) {
    await withCapability(device, 'images', async () => {
      using image = context.image({ size: [2, 2], format: floats });
      const mistakes: [() => unknown, string][] = [
        [() => context.image({ size: [4], format: floats }), 'two or three'],
        [() => context.image({ size: [2, 2], format: floats, data: [1] }), '16 elements'],
        [
          () => context.image({ size: [1, 1], format: { ...floats, type: 'float' as never } }),
          'type',
        ],
        [() => image.read({ origin: [1, 1], size: [2, 1] }), 'does not fit'],
        [() => context.sampler({ addressing: 'repeat' }), 'normalized'],
      ];
      for (const [mistake, mention] of mistakes) await assertFails(mistake, ArgumentError, mention);
      const size = [device.limits.maxImage2d[0] + 1, 1];
      await assertFails(() => context.image({ size, format: floats }), UnsupportedError, 'limit');
    });
  },
};
