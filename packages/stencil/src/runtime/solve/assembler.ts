/** Evaluates some of a solve's graphs on the fields, into the solver's buffers. */
import {
  generateAssembly,
  withSolverBuffer,
  type Destination,
} from '../../codegen/solve/assemble.js';
import type { Node } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { perAxis, ZERO } from '../../ir/space.js';
import { NO_EFFECT } from '../../plan/effect.js';
import type { Moment } from '../../plan/orders.js';
import type { Operator } from '../../plan/solve/operator.js';
import { KernelBuilder } from '../kernels/built-kernel.js';
import { launchOf, NOWHERE, type Launchable } from '../kernels/launch.js';
import type { Block } from '../memory/block.js';
import type { Buffers, Grid } from './grid.js';

type Part = 'planes' | 'rightSide' | 'magnitude';

interface Assembly {
  readonly kernel: Launchable;
  readonly inputs: readonly number[];
  readonly destinations: readonly Destination[];
}

export class Assembler {
  private readonly builder: KernelBuilder;
  private readonly built = new Map<Part, Assembly>();

  /** @param blocks The fields, in the grid's parts. */
  constructor(
    model: Model,
    private readonly operator: Operator,
    private readonly grid: Grid,
    private readonly blocks: readonly Block[],
    private readonly tables: Pick<KernelBuilder, 'bufferOf'>,
  ) {
    this.builder = new KernelBuilder(grid.kernels.context, withSolverBuffer(model), {
      queue: grid.kernels.queue,
    });
  }

  async assemble(part: Part, target: Buffers, moment: Moment): Promise<void> {
    if (!this.built.has(part)) {
      await this.grid.kernels.building(async () => {
        const assembly = await this.build(part, [this.operator[part]].flat());
        this.built.set(part, assembly);
        // Drivers leave most of a build for the first launch.
        this.launch(assembly, target, moment, true);
        await this.grid.kernels.queue.finish();
      });
    }
    this.launch(this.built.get(part)!, target, moment);
  }

  close(): void {
    this.builder.close();
  }

  private launch(
    { kernel, inputs, destinations }: Assembly,
    target: Buffers,
    moment: Moment,
    isIdle = false,
  ): void {
    const launch = launchOf({ effect: NO_EFFECT }, moment);
    this.blocks.forEach((block, index) => {
      const buffers = [...inputs.map((field) => block.buffer(field)), target[index]!];
      kernel.enqueue(launch, [buffers], block.layout, isIdle ? NOWHERE : destinations[index]!);
    });
  }

  private async build(part: Part, roots: readonly Node[]): Promise<Assembly> {
    const { builder, grid } = this;
    const generated = generateAssembly(
      builder.model,
      roots,
      part === 'planes' ? 'matrix' : 'right_side',
    );
    const skipped = part === 'planes' ? grid.skipped : ZERO;
    const destinations = grid.parts.map(({ own, layout, matrix }) => ({
      low: own.low,
      high: perAxis((axis) => own.high[axis] - skipped[axis]),
      layout: part === 'planes' ? matrix : layout,
      margins: perAxis((axis) => (skipped[axis] > 0 ? grid.level.margins[axis] : 0)),
      skipped,
    }));
    return {
      kernel: await builder.build(generated, this.tables),
      inputs: generated.ports.inputs,
      destinations,
    };
  }
}
