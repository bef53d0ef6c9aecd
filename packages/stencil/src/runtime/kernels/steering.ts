import type { DeviceBuffer, Kernel } from '@halocline/core';
import { generateChain } from '../../codegen/steering/chain.js';
import { generateSteering } from '../../codegen/steering/steering.js';
import { SEARCHERS } from '../../codegen/steering/tallies.js';
import { evaluateAll, inputsAt } from '../../ir/graph/evaluate.js';
import type { Node, Table } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { anyMoment, type ChainOrder, type Moment, type SteerOrder } from '../../plan/orders.js';
import { BACK_JUNCTURES, decisionsOf, JUNCTURES } from '../../plan/steering.js';
import type { KernelBuilder, Room } from './built-kernel.js';

export type Steering = SteerOrder | ChainOrder;

/** In the order of the kernel's numbers for them, and whether monitors have just been taken at each. */
function juncturesOf(model: Model, kind: Steering['kind']): Map<Steering['juncture'], boolean> {
  if (kind === 'chain')
    return new Map(BACK_JUNCTURES.map((at) => [at, model.reverses!.chain![at].length > 0]));
  const decisions = decisionsOf(model);
  return new Map(JUNCTURES.map((at) => [at, decisions[at].group !== undefined]));
}

/** Takes the monitors of the launches that last measured any, and changes the buffer of uniforms. */
export class Steerer {
  private serial = 0;

  private constructor(
    private readonly builder: KernelBuilder,
    private readonly kernel: Kernel,
    private readonly junctures: ReturnType<typeof juncturesOf>,
    private readonly totals: DeviceBuffer,
    private readonly tables: readonly DeviceBuffer[],
    private readonly foretold: readonly Node[],
    private readonly starts: ReadonlyMap<Table, number>,
    /** In place of monitors, where none are taken. */
    private readonly nothing: Room,
  ) {}

  static async build(builder: KernelBuilder, kind: Steering['kind']): Promise<Steerer> {
    const { model } = builder;
    const {
      name,
      source,
      totalWords,
      tables,
      foretold = [],
      starts = new Map<Table, number>(),
    } = kind === 'chain' ? generateChain(model, model.reverses!.chain!) : generateSteering(model);
    const zeros = (length: number): DeviceBuffer =>
      builder.bufferOf({ name, type: 'u32', values: new Uint32Array(Math.max(1, length)) });
    const steerer = new Steerer(
      builder,
      await builder.kernelOf(name, source),
      juncturesOf(model, kind),
      zeros(model.members * totalWords),
      tables.map((table) => builder.bufferOf(table)),
      foretold,
      starts,
      { buffer: zeros(totalWords), first: 0, words: 0 },
    );
    for (const table of starts.keys()) steerer.refresh(table);
    // Drivers leave most of a build for the first launch. One that is not the last part decides nothing.
    steerer.launch(anyMoment(model), -1, steerer.nothing, 0, 2);
    await builder.queue.finish();
    return steerer;
  }

  enqueue(order: Steering): void {
    const { junctures } = this;
    const rooms = junctures.get(order.juncture) ? this.builder.lastTallies.rooms : [this.nothing];
    const juncture = [...junctures.keys()].indexOf(order.juncture);
    if (this.foretold.length > 0) this.foretell(order);
    this.serial = (this.serial % 2 ** 30) + 1;
    rooms.forEach((room, part) => this.launch(order, juncture, room, part, rooms.length));
  }

  /** For a table whose values have been changed. */
  refresh(table: Table): void {
    const start = this.starts.get(table);
    if (start !== undefined) this.give(Float64Array.from(table.values), start);
  }

  private foretell({ step, uniforms }: Moment): void {
    const values = uniforms.flatMap((row) => evaluateAll(this.foretold, inputsAt(step, row)));
    this.give(Float64Array.from(values, Number), 0);
  }

  private give({ buffer }: Float64Array, start: number): void {
    const { queue } = this.builder;
    this.tables[0]!.write(new Uint32Array(buffer), { offset: 2 * start, queue });
  }

  private launch(moment: Moment, juncture: number, room: Room, part: number, parts: number): void {
    const { builder, kernel, totals, tables, serial } = this;
    const { queue } = builder;
    const { type, limits } = queue.device;
    const { uniforms, step } = moment;
    const items = type === 'cpu' ? 1 : Math.min(SEARCHERS, limits.maxWorkGroupSize);
    const found = [room.buffer, room.first, room.words, part, parts, totals];
    const args = [...found, builder.bufferWith(uniforms), step, juncture, serial, ...tables];
    kernel.launch({ global: [items * uniforms.length], local: [items], args, queue });
  }
}
