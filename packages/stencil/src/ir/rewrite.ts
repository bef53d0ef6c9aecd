/** Reaches every graph of a model. */
import type { Node } from './graph/node.js';
import { labelOf, type FaceRule, type Field, type Loop, type Model, type Phase } from './model.js';
import { rewriteSolve } from './solve/system.js';
import { AXIS_NAMES, perAxis } from './space.js';

/** Graphs that are computed together, and may share nodes. */
export interface Unit {
  /** For people to read, such as "stage 2". */
  readonly title: string;
  readonly roots: readonly Node[];
  /** What each root is. */
  readonly labels: readonly string[];
  readonly isOnHost: boolean;
}

/** A field's boundary with each of its graphs replaced. */
export function rewriteBoundary(
  { boundary }: Field,
  change: (value: Node, face: string) => Node,
): Field['boundary'] {
  const inFace = (face: FaceRule, name: string): FaceRule => {
    if (face.rule === 'value') return { ...face, value: change(face.value, name) };
    if ('rise' in face && face.rise) return { ...face, rise: change(face.rise, name) };
    return 'about' in face && face.about ? { ...face, about: change(face.about, name) } : face;
  };
  return perAxis((axis) => [
    inFace(boundary[axis][0], `${AXIS_NAMES[axis]}-`),
    inFace(boundary[axis][1], `${AXIS_NAMES[axis]}+`),
  ]);
}

/** The model with each unit's roots replaced. */
export function rewrite(model: Model, change: (unit: Unit) => readonly Node[]): Model {
  const guarded = (title: string, value: Node, guard?: Node, isOnHost = false): [Node, Node?] => {
    const roots = guard ? [value, guard] : [value];
    return change({ title, roots, labels: ['value', 'guard'], isOnHost }) as [Node, Node?];
  };
  const inField = (field: Field): Field => {
    const [init, guard] = guarded(`init of ${labelOf(field)}`, field.init, field.guard);
    const boundary = rewriteBoundary(
      field,
      (value, face) => guarded(`boundary of ${labelOf(field)} at ${face}`, value)[0],
    );
    return { ...field, init, guard, boundary };
  };
  let stages = 0;
  const inPhase = (phase: Phase): Phase => {
    if (phase.kind === 'solve') {
      const title = `solve for ${labelOf(model.fields[phase.field]!)}`;
      return rewriteSolve(phase, (roots, labels, isOnHost) =>
        change({ title, roots, labels, isOnHost }),
      );
    }
    if (phase.kind !== 'stage') return phase.kind === 'loop' ? inLoop(phase) : phase;
    const values = change({
      title: `stage ${++stages}`,
      roots: phase.updates.map(({ value }) => value),
      labels: phase.updates.map(({ field }) => labelOf(model.fields[field]!)),
      isOnHost: false,
    });
    const updates = phase.updates.map(({ field }, index) => ({ field, value: values[index]! }));
    return { ...phase, updates };
  };
  const inLoop = (loop: Loop): Loop => {
    const body = loop.body.map(inPhase);
    const monitors = loop.monitors.map((monitor) => {
      const [value, guard] = guarded(`monitor ${monitor.name}`, monitor.value, monitor.guard);
      return { ...monitor, value, guard };
    });
    if (!loop.until) return { ...loop, body, monitors };
    const [until, untilGuard] = guarded('until', loop.until, loop.untilGuard, true);
    const retry =
      loop.retry && guarded('dt after a rejected attempt', loop.retry, undefined, true)[0];
    return { ...loop, body, monitors, until, untilGuard, retry };
  };
  // The steps come first, so that their uniforms keep their numbers whatever is observed.
  const run = inLoop(model.run);
  const fields = model.fields.map(inField);
  const scalars = model.scalars.map((scalar) => {
    const [next, guard] = guarded(`next of ${scalar.name}`, scalar.next, scalar.guard, true);
    const plan = scalar.plan && guarded(`plan of ${scalar.name}`, scalar.plan, undefined, true)[0];
    return { ...scalar, next, guard, plan };
  });
  const probes = model.probes.map((probe) => {
    const [value, guard] = guarded(`probe ${probe.name}`, probe.value, probe.guard);
    return { ...probe, value, guard };
  });
  return { ...model, run, fields, scalars, probes };
}

export function unitsOf(model: Model): Unit[] {
  const units: Unit[] = [];
  rewrite(model, (unit) => {
    units.push(unit);
    return unit.roots;
  });
  return units;
}
