import type { Context, DeviceBuffer, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import { bytesOf } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { termBytesOf, termCellsIn } from '../../plan/pieces.js';
import type { Relay } from '../../plan/stored-terms.js';

/** The memory for stored terms. No term outlives its piece, so all the relays of a queue share it. */
export class TermBuffers {
  private readonly arenas: DeviceBuffer[] = [];

  constructor(
    private readonly context: Context,
    private readonly room: number,
  ) {}

  /** A buffer for each term, and the bytes of all. A relay gets what its smallest piece takes, at least. */
  for(relay: Relay): { bytes: number; buffers: Map<number, DeviceBuffer> } {
    const { model, terms } = relay;
    const bytes = Math.max(this.room, termBytesOf(relay, model.shape).least);
    const [arena, cells] = [this.arenaWith(Math.floor(bytes / 4)), termCellsIn(relay, bytes)];
    let offset = 0;
    const buffers = terms.map((field) => {
      const { type } = fieldAt(model, field);
      const length = (cells * bytesOf(type)) / 4;
      const words = arena.subBuffer({ offset, length });
      offset += length;
      return [field, words.as(arrayTypeOf(type) as TypedArrayType)] as const;
    });
    return { bytes, buffers: new Map(buffers) };
  }

  close(): void {
    for (const arena of this.arenas.splice(0)) arena.close();
  }

  private arenaWith(words: number): DeviceBuffer {
    const { arenas, context } = this;
    if (arenas.every(({ length }) => length < words))
      arenas.push(context.buffer(Uint32Array, words));
    return arenas.at(-1)!;
  }
}
