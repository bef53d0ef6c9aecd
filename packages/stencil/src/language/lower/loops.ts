/**
 * Loops. One that ends soon is unrolled. Any other stays a loop in the graph, unless something in
 * it must be constant, such as an offset: then it is unrolled however long it is. One that turns out
 * to read very many cells is rolled up again, since its code would take minutes to build.
 */
import { CompileError, type Typed } from '@halocline/compiler';
import { constant, make, operation } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { inOrder } from '../../ir/graph/walk.js';
import { cellAt, int, type Cells } from './cells.js';
import { invariantOf } from './claims.js';
import { evaluate, evaluateScalar } from './expressions.js';
import { conditionOf, join, narrowed, type Flow } from './flow.js';
import type { Jump, Machine } from './machine.js';
import { withoutImplicitConversion } from './objects.js';
import { both, not } from './operators.js';
import { NotConstantError, refuse } from './refusal.js';
import { execute, executeAll, type Targets } from './statements.js';

interface Budget {
  /** A loop that has computed nothing but constants may go on past this. */
  readonly rounds: number;
  readonly work: number;
}

const SHORT: Budget = { rounds: 128, work: 8192 };
/** For a loop that was too long the last time it was met. */
const TRIVIAL: Budget = { ...SHORT, rounds: 1 };
const UNLIMITED: Budget = { rounds: Infinity, work: Infinity };

/** `Node.loops` has a bit for each depth. */
const MAX_DEPTH = 30;

/** The most reads that an unrolled loop may make: on its own, and inside one that is rolled up. */
const MOST_READS = { alone: 160, inside: 32 };

/** How many times smaller a loop must become to be rolled up. One that fills an array only grows. */
const LEAST_SHRINKING = 3;

export function executeLoop(machine: Machine, loop: Typed.Loop, outer: Targets): void {
  const targets = { ...outer, break: loop, continue: loop.body };
  const { footprint } = machine.environment;
  machine.enclose(loop, () => {
    executeAll(machine, loop.start, outer);
    const rewind = machine.bookmark();
    const { reads } = footprint;
    const rewindAll = (): void => {
      rewind();
      footprint.reads = reads;
    };
    if (!unrollOrKeep(machine, loop, targets, rewindAll)) return;
    const most = MOST_READS[machine.isRolling ? 'inside' : 'alone'];
    if (footprint.reads - reads > most) rollUp(machine, loop, targets, rewind);
  });
}

/** Returns whether it has unrolled the loop. */
function unrollOrKeep(
  machine: Machine,
  loop: Typed.Loop,
  targets: Targets,
  rewind: () => void,
): boolean {
  const outcome = unroll(machine, loop, targets, machine.keptLoops.has(loop) ? TRIVIAL : SHORT);
  if (outcome === 'ended') return true;
  rewind();
  try {
    keepAsLoop(machine, loop, targets);
    machine.keptLoops.add(loop);
    return false;
  } catch (error) {
    if (!(error instanceof NotConstantError) || outcome === 'uncounted') throw error;
    rewind();
    if (unroll(machine, loop, targets, UNLIMITED) !== 'ended') throw error;
    return true;
  }
}

function sizeOf({ flow, jumps }: Machine): number {
  const flows = [...jumps.map((jump) => jump.flow), ...(flow ? [flow] : [])];
  return inOrder(flows.flatMap(({ memory }) => [...memory.values()].flat())).length;
}

/** Replaces a loop that has just been unrolled. That has told its reach, and made its claims. */
function rollUp(machine: Machine, loop: Typed.Loop, targets: Targets, rewind: () => void): void {
  const { flow, jumps, depth, work, isRolling } = machine;
  const claims = [...machine.claims];
  const unrolledSize = sizeOf(machine);
  rewind();
  const sizeBefore = sizeOf(machine);
  let pays = false;
  try {
    Object.assign(machine, { isRolling: true, work: 0 });
    keepAsLoop(machine, loop, targets);
    pays = (sizeOf(machine) - sizeBefore) * LEAST_SHRINKING < unrolledSize - sizeBefore;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
  Object.assign(machine, { isRolling, work }, !pays && { flow, jumps, depth });
  machine.claims.length = 0;
  for (const claim of claims) machine.claims.push(claim);
}

function conjunctsOf(condition: Typed.Expression): Typed.Expression[] {
  const inner = withoutImplicitConversion(condition);
  const isConjunction = inner.kind === 'logical' && inner.operator === '&&';
  return isConjunction ? [...conjunctsOf(inner.left), ...conjunctsOf(inner.right)] : [condition];
}

/**
 * Leaves the loop where its condition fails. Returns whether some part of the condition was
 * constant, as in `i < 8 && !found`, so that unrolling may come to an end.
 */
function test(machine: Machine, loop: Typed.Loop): boolean {
  let isCounted = !loop.condition;
  for (const conjunct of loop.condition ? conjunctsOf(loop.condition) : []) {
    if (!machine.flow) break;
    const holds = evaluateScalar(machine, conjunct);
    isCounted ||= holds.isFixed;
    machine.jumpIf(not(holds), loop);
  }
  return isCounted;
}

function runBody(machine: Machine, loop: Typed.Loop, targets: Targets): void {
  machine.spend(loop.span);
  machine.enclose(loop.body, () => execute(machine, loop.body, targets));
  if (machine.flow && loop.step) evaluate(machine, loop.step);
}

function unroll(
  machine: Machine,
  loop: Typed.Loop,
  targets: Targets,
  budget: Budget,
): 'ended' | 'uncounted' | 'long' {
  const workLimit = machine.work + budget.work;
  const start = new Map(machine.live.memory);
  const jumpCount = machine.jumps.length;
  const isAllConstant = ({ memory }: Flow): boolean =>
    machine.jumps.length === jumpCount &&
    changedSlots(start, memory).every((slot) => cellIn(memory, slot).isFixed);
  for (let round = 0; machine.flow; round++) {
    if ((loop.testsFirst || round > 0) && !test(machine, loop)) return 'uncounted';
    if (!machine.flow) break;
    if (machine.work > workLimit) return 'long';
    if (round >= budget.rounds && !isAllConstant(machine.flow)) return 'long';
    runBody(machine, loop, targets);
  }
  return 'ended';
}

type Memory = ReadonlyMap<number, Cells>;

/** One cell of one object. */
interface Slot {
  readonly object: number;
  readonly index: number;
}

function cellIn(memory: Memory, { object, index }: Slot): Node {
  return cellAt(memory.get(object) ?? [], index);
}

function changedSlots(before: Memory, after: Memory): Slot[] {
  return [...before].flatMap(([object, cells]) =>
    cells.flatMap((cell, index) =>
      cell === cellIn(after, { object, index }) ? [] : [{ object, index }],
    ),
  );
}

/** A copy of a flow in which each slot holds what `replace` makes of its cell. */
function withSlots(
  flow: Flow,
  slots: readonly Slot[],
  replace: (cell: Node, position: number) => Node,
): Flow {
  const memory = new Map([...flow.memory].map(([object, cells]) => [object, [...cells]]));
  slots.forEach((slot, position) => {
    memory.get(slot.object)?.splice(slot.index, 1, replace(cellIn(flow.memory, slot), position));
  });
  return { path: flow.path, memory };
}

interface Round {
  /** Holds where the round is to run, the conditions around the loop included. */
  readonly condition: Node;
  readonly memory: Memory;
  /** Where jumps out of the round lead. The exit slot holds an index into this, plus one, or 0. */
  readonly exits: readonly Jump['target'][];
}

function runRound(machine: Machine, loop: Typed.Loop, targets: Targets, exit: Slot): Round {
  const { memory } = machine.live;
  machine.flow = narrowed(machine.live, operation('equal', cellIn(memory, exit), int(0)));
  machine.jumps = [];
  let isTested = false;
  if (loop.testsFirst && loop.condition) {
    const rewind = machine.bookmark();
    const claimCount = machine.claims.length;
    const holds = evaluateScalar(machine, loop.condition);
    // A test without side effects can be the loop's own, rather than a jump in its body.
    isTested = changedSlots(memory, machine.live.memory).length === 0;
    const claims = machine.claims.slice(claimCount);
    rewind();
    if (isTested) machine.claims.push(...claims);
    if (isTested) machine.flow = narrowed(machine.live, holds);
  }
  const condition = conditionOf(machine.live.path);
  if (loop.testsFirst && !isTested) test(machine, loop);
  if (machine.flow) runBody(machine, loop, targets);
  if (!loop.testsFirst) test(machine, loop);

  const exits = [...new Set(machine.jumps.map((jump) => jump.target))];
  for (const { target, flow } of machine.jumps) {
    flow.memory.set(exit.object, [int(exits.indexOf(target) + 1)]);
  }
  const end = join([...machine.jumps.map((jump) => jump.flow), machine.flow]);
  return { condition, exits, memory: end?.memory ?? memory };
}

/** Runs one round on symbols, again and again, until it is known which cells the loop changes. */
function keepAsLoop(machine: Machine, loop: Typed.Loop, targets: Targets): void {
  const { depth, jumps, live: entry } = machine;
  if (depth >= MAX_DEPTH) refuse(loop.span, `loops nest more than ${MAX_DEPTH} deep`);
  const exit = { object: machine.numberOf(loop, 'the way out of this loop'), index: 0 };
  entry.memory.set(exit.object, [int(0)]);
  const carried = new Map<string, Slot>();
  let slots: Slot[];
  let round: Round;
  let start: Flow;
  const claimCount = machine.claims.length;
  machine.depth = depth + 1;
  do {
    slots = [...carried.values()];
    machine.claims.length = claimCount;
    start = withSlots(entry, slots, ({ type }, index) =>
      make({ kind: 'loopVariable', depth, index }, type),
    );
    machine.flow = start;
    round = runRound(machine, loop, targets, exit);
    for (const slot of changedSlots(start.memory, round.memory)) {
      carried.set(`${slot.object} ${slot.index}`, slot);
    }
  } while (carried.size > slots.length);
  if (!(round.condition.loops & (1 << depth))) {
    refuse(loop.condition?.span ?? loop.span, 'once this loop starts, it never ends');
  }

  const invariant = slots
    .map((slot) =>
      invariantOf(
        cellIn(entry.memory, slot),
        cellIn(start.memory, slot),
        cellIn(round.memory, slot),
      ),
    )
    .reduce(both, constant('bool', 1));
  for (const claim of machine.claims.splice(claimCount)) {
    machine.claims.push({ ...claim, condition: both(invariant, claim.condition) });
  }

  const node = make({ kind: 'loop', depth, count: slots.length }, 'bool', [
    ...slots.map((slot) => cellIn(entry.memory, slot)),
    round.condition,
    ...slots.map((slot) => cellIn(round.memory, slot)),
  ]);
  machine.depth = depth;
  machine.jumps = jumps;
  machine.flow = withSlots(entry, slots, ({ type }, index) =>
    make({ kind: 'loopResult', index }, type, [node]),
  );
  const taken = cellIn(machine.flow.memory, exit);
  round.exits.forEach((target, index) => {
    if (target !== loop) machine.jumpIf(operation('equal', taken, int(index + 1)), target);
  });
}
