/** Moves a simulation's fields to and from a program: its arrays, and buffers on the device. */
import type { Context, DeviceBuffer, TypedArrayType } from '@halocline/core';
import {
  arrayTypeOf,
  cellCount,
  wholeBox,
  type Box,
  type CellArray,
  type Shape,
} from '@halocline/grid';
import { fieldAt } from '../../ir/reach.js';
import { wholeRegion } from '../../ir/region.js';
import { placeIn } from '../../plan/layout.js';
import type { Driver } from '../../runtime/drive/driver.js';
import { refusingMisfits } from '../input-types.js';
import type { Selection } from '../selection.js';
import { asSource, asTarget, memberOf, unpaddedShape } from '../views.js';
import { gridOf, placedAt, regionOf } from './values.js';

export class FieldAccess {
  /** By name. They are kept from step to step, since a program that draws asks for one each frame. */
  private readonly buffers = new Map<string, DeviceBuffer>();
  /** Those whose buffers the program may have changed. */
  private lent: Selection[] = [];

  constructor(
    private readonly context: Context,
    private readonly shape: Shape,
    private readonly driver: () => Driver,
  ) {}

  async read(selection: Selection, box?: Box): Promise<CellArray> {
    await this.collect();
    return this.download(selection, box);
  }

  async write(selection: Selection, values: CellArray, box?: Box): Promise<void> {
    await this.collect();
    await this.upload(selection, values, box, !values.every(Number.isFinite));
    for (const each of this.lent) await this.copy(each, 'out');
  }

  async lend(selection: Selection): Promise<DeviceBuffer> {
    const { buffers, context, shape } = this;
    const { name, fields } = selection;
    await this.collect();
    if (!buffers.has(name)) {
      buffers.set(
        name,
        context.buffer(this.typeOf(selection) as TypedArrayType, cellCount(shape) * fields.length),
      );
    }
    await this.copy(selection, 'out');
    const apart = this.lent.filter((each) => !each.fields.some((field) => fields.includes(field)));
    this.lent = [...apart, selection];
    return buffers.get(name)!;
  }

  /** Takes in what the program has written to buffers. */
  async collect(): Promise<void> {
    for (const selection of this.lent) await this.copy(selection, 'in');
  }

  endLoans(): void {
    this.lent = [];
  }

  close(): void {
    for (const buffer of this.buffers.values()) buffer.close();
  }

  private typeOf({ fields }: Selection): ReturnType<typeof arrayTypeOf> {
    return arrayTypeOf(fieldAt(this.driver().model, fields[0]!).type);
  }

  private async download(selection: Selection, box = wholeBox(this.shape)): Promise<CellArray> {
    const [driver, { shape }] = [this.driver(), this];
    const { model } = driver;
    const cells = new (this.typeOf(selection))(cellCount(box.size) * selection.fields.length);
    if (cells.length === 0) return cells;
    const grid = placedAt(gridOf(selection, cells, box.size), box, shape);
    const targets = selection.fields.map(
      (field, index) => [field, asTarget(model, memberOf(grid, shape.length, index))] as const,
    );
    await driver.store([new Map(targets)], regionOf(model, shape, box));
    return cells;
  }

  /** With no box, the padding is filled too, as it is from an input. */
  private async upload(
    selection: Selection,
    values: CellArray,
    box?: Box,
    hasMissing = false,
  ): Promise<void> {
    const [driver, { shape }] = [this.driver(), this];
    const { model } = driver;
    const size = box?.size ?? shape;
    if (values.length === 0 && cellCount(size) === 0) return;
    // Converted at once, so that a value which the field cannot hold changes nothing.
    const cells = new (this.typeOf(selection))(values.length);
    const given = refusingMisfits(
      gridOf(selection, values, size),
      fieldAt(model, selection.fields[0]!),
    );
    await given.read(wholeBox(given.shape), cells);
    const grid = placedAt(gridOf(selection, cells, size), box ?? wholeBox(shape), shape);
    const sources = selection.fields.map(
      (field, index) => [field, asSource(model, memberOf(grid, shape.length, index))] as const,
    );
    await driver.write(
      new Map(sources),
      box ? regionOf(model, shape, box) : wholeRegion(model.shape),
      hasMissing,
    );
  }

  private async copy(selection: Selection, way: 'in' | 'out'): Promise<void> {
    const driver = this.driver();
    const { model, executor } = driver;
    const buffer = this.buffers.get(selection.name)!;
    const isPlain = selection.fields.every(
      (field) => !fieldAt(model, field).isHalf && !fieldAt(model, field).within,
    );
    const block = isPlain && !model.reversed ? executor.whole : undefined;
    if (!block) {
      if (way === 'out') await buffer.write(await this.download(selection));
      else await this.upload(selection, (await buffer.read()) as CellArray, wholeBox(this.shape));
      return;
    }
    if (way === 'in') driver.forgetOrigin();
    const size = unpaddedShape(model);
    const held = placeIn(block.layout, model.padding.low);
    const own = selection.fields.map((field) =>
      way === 'in' ? block.unshared(field) : block.buffer(field),
    );
    await executor.settle();
    for (const [index, field] of own.entries()) {
      const dense = { offset: index * cellCount(size) };
      if (way === 'in') buffer.copyRegionTo(field, { size, source: dense, target: held });
      else field.copyRegionTo(buffer, { size, source: held, target: dense });
    }
    await this.context.queue.finish();
    if (way === 'in') await driver.planStep();
  }
}
