/** The fields and uniforms that the way back adds to a model's own. */
import { constant, convert, read, rebuild, uniform } from '../graph/build.js';
import type { Node } from '../graph/node.js';
import type { Periods } from '../graph/shift.js';
import { inOrder } from '../graph/walk.js';
import {
  labelOf,
  valueTypeOf,
  type Faces,
  type Field,
  type Model,
  type Uniform,
} from '../model.js';
import { perAxis, ZERO, type Vector } from '../space.js';

export class Extension {
  readonly fields: Field[];
  readonly uniforms: Uniform[];
  private readonly named = new Map<string, number>();
  private readonly lifted = new Map<Node, Node>();
  private readonly fixed = new Map<Node, Node | undefined>();
  /** The uniforms that the host sets as the run goes back. */
  private readonly live = new Set<number>();

  constructor(readonly forward: Model) {
    this.fields = [...forward.fields];
    this.uniforms = [...forward.uniforms];
  }

  /** A field of zeros, which is the same one for the same name. */
  field(name: string, traits: Partial<Field> = {}): number {
    const { real } = this.forward;
    if (!this.named.has(name)) {
      const nearest = { rule: 'nearest' } as const;
      const field: Field = {
        name,
        type: real,
        boundary: perAxis(() => [nearest, nearest]),
        init: constant(valueTypeOf(traits.type ?? real), 0),
        inputRequired: false,
        ...traits,
      };
      this.named.set(name, this.fields.push(field) - 1);
    }
    return this.named.get(name)!;
  }

  find(name: string): number | undefined {
    return this.named.get(name);
  }

  cotangentOf(field: number): number {
    const own = this.fields[field]!;
    return this.field(`${labelOf(own)} adjoint`, { within: own.within });
  }

  /** One that can take a field's buffers, and is read as that is. */
  twinOf(field: number, role: string): number {
    const own = this.fields[field]!;
    const { type, boundary, isHalf, within } = own;
    return this.field(`${labelOf(own)} ${role}`, { type, boundary, isHalf, within });
  }

  /** It is 0 beyond the grid, but along the axes that `like` wraps. */
  scratch(number: number, like: number, isHidden = true): number {
    const zero = { rule: 'value', value: constant(this.forward.real, 0) } as const;
    const { boundary } = this.fields[like]!;
    return this.field(`${isHidden ? 'scratch' : 'stored'} ${this.wrappingOf(like)} ${number}`, {
      boundary: perAxis((axis): Faces =>
        boundary[axis][0].rule === 'wrap' ? boundary[axis] : [zero, zero],
      ),
      isHidden,
    });
  }

  periodsOf(field: number): Periods {
    const { boundary } = this.fields[field]!;
    return perAxis((axis) =>
      boundary[axis][0].rule === 'wrap' ? this.forward.shape[axis] : undefined,
    );
  }

  wrappingOf(field: number): string {
    return this.fields[field]!.boundary.map(([{ rule }]) => Number(rule === 'wrap')).join('');
  }

  read(field: number, offset: Vector = ZERO): Node {
    return read(this.forward.real, field, offset);
  }

  /** One of the model's own fields, at the cell itself. */
  own(field: number): Node {
    return read(valueTypeOf(this.fields[field]!.type), field, ZERO);
  }

  /** A `real` that the host sets as the run goes back. */
  variable(name: string): Node & { readonly index: number } {
    const { real } = this.forward;
    const index = this.uniforms.push({ type: real, value: constant(real, 0) }) - 1;
    this.live.add(index);
    return uniform(real, index, name) as Node & { index: number };
  }

  /** A fixed graph as a kernel takes it. */
  lift(fixed: Node, type: Uniform['type'] = this.forward.real): Node {
    const value = convert(type, fixed);
    if (value.kind === 'constant') return value;
    if (!this.lifted.has(value)) {
      this.lifted.set(value, uniform(type, this.uniforms.push({ type, value }) - 1, 'derived'));
    }
    return this.lifted.get(value)!;
  }

  /** The reverse of `lift`, for a graph that follows from params alone. */
  unlift(root: Node): Node | undefined {
    const { fixed } = this;
    for (const node of fixed.has(root) ? [] : inOrder([root])) {
      if (!fixed.has(node)) fixed.set(node, this.fixedFormOf(node));
    }
    return fixed.get(root);
  }

  private fixedFormOf(node: Node): Node | undefined {
    if (node.kind === 'uniform') {
      const changes = node.index < this.forward.scalars.length || this.live.has(node.index);
      return changes ? undefined : this.uniforms[node.index]!.value;
    }
    const operands = node.operands.map((each) => this.fixed.get(each));
    if (!operands.every((each) => each !== undefined)) return undefined;
    const rebuilt = rebuild(node, operands);
    return rebuilt.isFixed ? rebuilt : undefined;
  }
}
