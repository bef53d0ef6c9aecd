/**
 * What becomes of the claims that lowering notes. One that is proved costs nothing, one that is
 * certain to fail is an error, and for any other the stencil is lowered again, with a guard.
 */
import { errorAt } from '../file/site.js';
import { MAX_INT } from '../file/schema.js';
import { expectedSteps, isSteady } from '../../ir/clock.js';
import { constant, make, replaceFixed, substitute } from '../../ir/graph/build.js';
import { exactly, type Interval } from '../../ir/graph/intervals.js';
import type { Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Assumptions } from '../lower/assumptions.js';
import { int } from '../lower/cells.js';
import { firstOf, type Claim, type Watch } from '../lower/claims.js';
import { both } from '../lower/operators.js';
import type { Model } from '../../ir/model.js';
import { describeBreach, type Breach, type Guards, type Rule } from '../../ir/rules.js';
import { AXIS_NAMES, ZERO, type Axis, type Vector } from '../../ir/space.js';
import { Prover, TIME, type Box, type Counterexample } from './proof.js';
import type { Globals } from './scope.js';
import { rangeOfType } from './storing.js';

/** The cells for which a piece of code runs. */
export interface Extent {
  /** A `bool` of places. */
  readonly where?: Node;
  /** Whether `where` holds at other cells too. */
  readonly isLoose?: boolean;
  /** Whether params move it, which matters only to code that looks at its place. */
  readonly isMovable?: boolean;
  /** The code runs beyond a face, at this place along its axis. */
  readonly outside?: readonly [axis: Axis, place: number];
}

/** Claims with one key are guarded together. It is the same each time that a stencil is lowered. */
type KeyedClaim = Claim & { readonly key: string };

/** One piece of code: its claims, and the guard for those that are watched. */
export class Piece {
  readonly claims: KeyedClaim[] = [];
  guard: Node | undefined;
  /** Set once the fields' boundaries and reads are known. */
  extents: readonly Extent[] = [{}];

  /** @param watched The keys of the claims to guard. */
  constructor(
    readonly runs: 'in each step' | 'at times',
    private readonly number: number,
    private readonly watched: readonly string[],
  ) {}

  get isWatching(): boolean {
    return this.watched.length > 0;
  }

  /** Here and in `watch`, a rule's span is in the author's text. */
  addClaims(claims: readonly Claim[]): void {
    for (const claim of claims) this.claims.push({ ...claim, key: this.keyOf(claim.rule) });
  }

  private keyOf({ span, ...rule }: Rule): string {
    return `${this.number} ${span.file.name} ${span.start} ${span.end} ${Object.values(rule)}`;
  }

  watch(rule: Rule): Watch | undefined {
    const index = this.watched.indexOf(this.keyOf(rule));
    return index < 0 ? undefined : { index, count: this.watched.length };
  }

  addGuard(guard: Node): void {
    if (guard !== int(0)) this.guard = firstOf(this.guard ?? int(0), guard);
  }
}

/** A graph as it is in an extent that lies beyond a face. */
export function movedTo({ outside }: Extent, root: Node): Node {
  if (!outside) return root;
  const [axis, place] = outside;
  return substitute(root, (node) =>
    node.kind === 'place' && node.axis === axis ? int(place) : undefined,
  );
}

function claimIn(extent: Extent, claim: KeyedClaim): KeyedClaim {
  if (!extent.outside) return claim;
  const { rule, value, condition } = claim;
  const moved = (node: Node): Node => movedTo(extent, node);
  // Folding an operation would hide that it wraps.
  const there =
    rule.kind === 'overflow' ? make(value, value.type, value.operands.map(moved)) : moved(value);
  return { ...claim, value: there, condition: moved(condition) };
}

/** A proof is for the params' present values, so it assumes them. */
function withValues<Kind extends Claim>(claims: readonly Kind[], assumptions: Assumptions): Kind[] {
  // Folding an operation would hide that it wraps.
  const partsOf = ({ rule, value }: Claim): readonly Node[] =>
    rule.kind === 'overflow' ? value.operands : [value];
  const parts = claims.flatMap(partsOf);
  const pinned = new Map(assumptions.pinAll(parts).map((node, index) => [parts[index], node]));
  return claims.map((claim) => {
    const operands = partsOf(claim).map((part) => pinned.get(part)!);
    const { rule, value } = claim;
    return {
      ...claim,
      value: rule.kind === 'overflow' ? make(value, value.type, operands) : operands[0]!,
    };
  });
}

/** Where an extent's code gets to a claim. */
function conditionOf(extent: Extent, claim: Claim, assumptions: Assumptions): Node {
  const { where = constant('bool', 1), isMovable } = extent;
  const isAnywhere = isMovable && nodesOf('place', [claim.value, claim.condition]).length === 0;
  const [own] = isAnywhere
    ? replaceFixed([where], (part) => constant(part.type, assumptions.peek(part)))
    : [where];
  return assumptions.pinAll([both(own!, claim.condition)])[0]!;
}

function rangeOfLeaf({ fields, shape }: Model, leaf: Node): Interval | undefined {
  if (leaf.kind === 'point' && leaf.count) return { low: 0, high: leaf.count - 1 };
  if (leaf.kind === 'size') return exactly(shape[leaf.axis]);
  if (leaf.kind !== 'read' && leaf.kind !== 'current') return undefined;
  const field = fields[leaf.field];
  if (!field) return undefined;
  const [low, high] = rangeOfType(field.type);
  const isOdd = field.boundary.flat().some(({ rule }) => rule.startsWith('odd'));
  if (!Number.isFinite(low)) return undefined;
  // Each face that a read is folded across may negate it, about a value of the same type.
  const widening = isOdd
    ? 2 * leaf.offset.reduce((sum, each) => sum + Math.abs(each), 0) * (high - low)
    : 0;
  return { low: low - widening, high: high + widening };
}

function breachAt({ rule }: Claim, { value }: Counterexample): Breach {
  return { rule, index: value.low === value.high ? value.low : undefined };
}

function refuse(claim: Claim, example: Counterexample, padding: Vector): never {
  const place = example.at.flatMap((value, each) =>
    value === undefined ? [] : `${AXIS_NAMES[each] ?? 't'} = ${value - (padding[each] ?? 0)}`,
  );
  throw errorAt(claim.rule.span, ...describeBreach(breachAt(claim, example), place.join(', ')));
}

/** Where the grid's size is only assumed, nothing that may depend on it is held against the code. */
function mayBeSize(
  { domain, findings }: Pick<Globals, 'domain' | 'findings'>,
  { at }: Counterexample,
): boolean {
  const usesSize = AXIS_NAMES.some((axis) => findings.used.has(`n${axis}`));
  const usesPlace = at.slice(0, TIME).some((each) => each !== undefined);
  return domain.isAssumed && (usesPlace || (usesSize && at[TIME] === undefined));
}

/** For a number that is fixed before the run. */
export function refuseBroken(claims: readonly Claim[], globals: Globals): void {
  const prover = new Prover(() => undefined);
  const { assumptions } = globals.findings;
  for (const claim of withValues(claims, assumptions)) {
    const condition = conditionOf({}, claim, assumptions);
    const verdict = prover.judge({ ...claim, condition }, [...ZERO, 0].map(exactly));
    if (typeof verdict === 'object' && !mayBeSize(globals, verdict)) refuse(claim, verdict, ZERO);
  }
}

export interface Audit {
  /** The rules to guard, by their keys. */
  readonly open: ReadonlyMap<string, Rule>;
  readonly expiry?: Guards['expiry'];
}

/** @throws {@link StencilError} for a claim that the run is certain to break. */
export function audit(pieces: readonly Piece[], model: Model, globals: Globals): Audit {
  const { shape, run, clock } = model;
  const stated = clock && !isSteady(clock) ? Math.min(run.rounds, 1) : expectedSteps(model);
  const sureSteps = run.until ? Math.min(stated, run.every!) : stated;
  const { assumptions } = globals.findings;
  const prover = new Prover((leaf) => rangeOfLeaf(model, leaf));
  const open = new Map<string, Rule>();
  let expiry: Guards['expiry'];
  // A program may step on past `steps`, so claims are settled for all time.
  const whole = (): Box =>
    [...shape, Math.max(1, expiry?.step ?? MAX_INT)].map((size) => ({ low: 0, high: size - 1 }));

  const settle = (piece: Piece, extent: Extent, claim: KeyedClaim): void => {
    const condition = conditionOf(extent, claim, assumptions);
    const verdict = open.has(claim.key) ? 'open' : prover.judge({ ...claim, condition }, whole());
    if (verdict === 'proved') return;
    const step = verdict === 'open' ? undefined : verdict.at[TIME];
    const isUnsure = extent.isLoose || (step !== undefined && piece.runs === 'at times');
    if (verdict === 'open' || isUnsure || mayBeSize(globals, verdict)) {
      open.set(claim.key, claim.rule);
    } else if (step === undefined || step < sureSteps) {
      refuse(claim, verdict, model.padding.low);
    } else {
      expiry = { ...breachAt(claim, verdict), step };
    }
  };
  for (const piece of pieces) {
    const valued = withValues(piece.claims, assumptions);
    for (const extent of piece.extents) {
      const claims = valued.map((claim) => claimIn(extent, claim));
      for (const claim of prover.doubtful(claims, whole())) settle(piece, extent, claim);
    }
  }
  return { open, expiry };
}
