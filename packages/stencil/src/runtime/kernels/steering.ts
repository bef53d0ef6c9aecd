import type { DeviceBuffer, Kernel } from '@halocline/core';
import { generateSteering } from '../../codegen/steering/steering.js';
import { SEARCHERS } from '../../codegen/steering/tallies.js';
import { anyMoment, type SteerOrder } from '../../plan/orders.js';
import { decisionsOf, JUNCTURES, type Decision, type Juncture } from '../../plan/steering.js';
import type { KernelBuilder, Room } from './built-kernel.js';

/** Takes the monitors of the launches that last measured any, and changes the buffer of uniforms. */
export class Steerer {
  private serial = 0;
  private readonly decisions: Record<Juncture, Decision>;

  private constructor(
    private readonly builder: KernelBuilder,
    private readonly kernel: Kernel,
    private readonly totals: DeviceBuffer,
    /** In place of monitors, where none are taken. */
    private readonly nothing: Room,
  ) {
    this.decisions = decisionsOf(builder.model);
  }

  static async build(builder: KernelBuilder): Promise<Steerer> {
    const { model } = builder;
    const { name, source, totalWords } = generateSteering(model);
    const zeros = (length: number): DeviceBuffer =>
      builder.bufferOf({ name, type: 'u32', values: new Uint32Array(length) });
    const steerer = new Steerer(
      builder,
      await builder.kernelOf(name, source),
      zeros(model.members * totalWords),
      { buffer: zeros(totalWords), first: 0, words: 0 },
    );
    // Drivers leave most of a build for the first launch. One that is not the last part decides nothing.
    steerer.launch(
      { kind: 'steer', juncture: 'attempt', ...anyMoment(model) },
      steerer.nothing,
      0,
      2,
    );
    await builder.queue.finish();
    return steerer;
  }

  enqueue(order: SteerOrder): void {
    const { group } = this.decisions[order.juncture];
    const rooms = group ? this.builder.lastTallies.rooms : [this.nothing];
    this.serial = (this.serial % 2 ** 30) + 1;
    rooms.forEach((room, part) => this.launch(order, room, part, rooms.length));
  }

  private launch(order: SteerOrder, room: Room, part: number, parts: number): void {
    const { builder, kernel, totals, serial } = this;
    const { queue } = builder;
    const { type, limits } = queue.device;
    const { uniforms, step, juncture } = order;
    const items = type === 'cpu' ? 1 : Math.min(SEARCHERS, limits.maxWorkGroupSize);
    const found = [room.buffer, room.first, room.words, part, parts, totals];
    const args = [
      ...found,
      builder.bufferWith(uniforms),
      step,
      JUNCTURES.indexOf(juncture),
      serial,
    ];
    kernel.launch({ global: [items * uniforms.length], local: [items], args, queue });
  }
}
