import type { Context, DeviceBuffer, Queue, TypedArrayType } from '@halocline/core';
import type { Table } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { roundUp } from '../../ir/space.js';
import { tablesInArena } from '../../plan/arenas.js';

/** Tables on a device, each put there when it is first needed. */
export class TableBuffers {
  private readonly buffers = new Map<Table, DeviceBuffer>();
  private readonly owned: DeviceBuffer[] = [];

  constructor(
    private readonly context: Context,
    private readonly model: Model,
  ) {}

  of(table: Table): DeviceBuffer {
    const { buffers, context } = this;
    if (!buffers.has(table)) {
      const together = tablesInArena(this.model, context.device);
      if (together.includes(table)) this.addArena(together);
      else buffers.set(table, this.own(table.values));
    }
    return buffers.get(table)!;
  }

  /** For a table whose values have been changed. */
  async refresh(table: Table, queue: Queue): Promise<void> {
    await this.buffers.get(table)?.write(table.values, { queue });
  }

  close(): void {
    for (const buffer of this.owned.splice(0)) buffer.close();
    this.buffers.clear();
  }

  private own(values: Table['values']): DeviceBuffer {
    this.owned.push(this.context.buffer(values));
    return this.owned.at(-1)!;
  }

  private addArena(tables: readonly Table[]): void {
    const { subBufferAlignment } = this.context.device.limits;
    const starts = [0];
    for (const { values } of tables)
      starts.push(starts.at(-1)! + roundUp(values.byteLength, subBufferAlignment) / 4);
    const words = new Uint32Array(starts.at(-1)!);
    for (const [index, { values }] of tables.entries())
      words.set(
        new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4),
        starts[index],
      );
    const arena = this.own(words);
    for (const [index, table] of tables.entries()) {
      const part = arena.subBuffer({ offset: starts[index], length: table.values.byteLength / 4 });
      this.buffers.set(table, part.as(table.values.constructor as TypedArrayType));
    }
  }
}
