// Carries out orders with a plain interpreter of graphs, so that hundreds of stencils need no build.
import { wholeBox } from '@halocline/grid';
import { limbCount, wordCount } from '../../src/codegen/monitors/tally.js';
import { sumOfEntry, sumsOf } from '../../src/codegen/scatter.js';
import { applyBuiltIn, applyOperator, fit } from '../../src/ir/graph/arithmetic.js';
import { cellsIn } from '../../src/ir/graph/walk.js';
import { partsOfStages, valueTypeOf } from '../../src/ir/model.js';
import { forEachCell } from '../../src/ir/points.js';

/** What the last executor did. */
export const log = { sweeps: 0, deepest: 0 };

export class Executor {
  chunks = 1;
  stride = 1;
  isOutOfCore = false;
  buildSeconds = 0;
  stack = [];
  sums = new Map();
  overwritten = new Map();

  constructor(model, [{ context, plan }]) {
    this.model = model;
    const [width, height, depth] = model.shape;
    this.places = Array.from({ length: width * height * depth }, (_, cell) => [
      cell % width,
      Math.floor(cell / width) % height,
      Math.floor(cell / width / height),
    ]);
    this.kernels = [
      {
        context,
        plan,
        refresh() {},
        overwrite: (table, values) => this.overwritten.set(table, values),
        takeSums: (words) => this.takeSums(words),
      },
    ];
    Object.assign(log, { sweeps: 0, deepest: 0 });
  }

  ceilings = () => ({ workItems: Infinity, localBytes: Infinity });
  reserve() {}
  async settle() {}
  async close() {}

  indexOf([x, y, z]) {
    return x + this.model.shape[0] * (y + this.model.shape[1] * z);
  }

  /** The grid is extended along x first, so the last axis is folded first. */
  cell(grids, field, place, moment) {
    const axis = place.findLastIndex((at, each) => at < 0 || at >= this.model.shape[each]);
    if (axis < 0) return grids[field][this.indexOf(place)];
    const [at, size] = [place[axis], this.model.shape[axis]];
    const face = this.model.fields[field].boundary[axis][at < 0 ? 0 : 1];
    const outside = (root) => this.evaluator(place, moment)(root);
    if (face.rule === 'value') return outside(face.value);
    const edge = at < 0 ? 0 : size - 1;
    const mirrored = size > 1 ? 2 * edge - at : 0;
    const reflected = 2 * edge - at + Math.sign(at);
    const images = {
      wrap: ((at % size) + size) % size,
      reflect: reflected,
      odd: reflected,
      mirror: mirrored,
      'odd-mirror': mirrored,
    };
    const image = this.cell(grids, field, place.with(axis, images[face.rule] ?? edge), moment);
    if (face.rule.startsWith('odd')) return (face.about ? 2 * outside(face.about) : 0) - image;
    return face.rise ? image + outside(face.rise) : image;
  }

  evaluator(place, moment, { before = this.grids, point, variables = [] } = {}) {
    const known = new Map();
    const at = ({ kind, field, type }, offset) => {
      const there = place.map((own, axis) => own + offset[axis]);
      return fit(type, this.cell(kind === 'read' ? before : this.grids, field, there, moment));
    };
    const loop = ({ operands, count, depth }) => {
      for (let values = operands.slice(0, count).map(value); ;) {
        const inner = Object.assign([...variables], { [depth]: values });
        const inRound = this.evaluator(place, moment, { before, point, variables: inner });
        if (!inRound(operands[count])) return values;
        values = operands.slice(count + 1).map(inRound);
      }
    };
    const rules = {
      constant: (node) => node.value,
      place: ({ axis }) => place[axis],
      size: ({ axis }) => this.model.shape[axis],
      step: () => moment.step,
      uniform: ({ type, index }) => fit(type, moment.uniforms[0][index]),
      read: (node) => at(node, node.offset),
      current: (node) => at(node, node.offset),
      gather: ({ operands }) => at(cellsIn([operands[3]])[0], operands.slice(0, 3).map(value)),
      point: ({ part, operands }) =>
        part === 'total' ? point.totals[operands[0].field][this.indexOf(place)] : point[part],
      lookup: ({ table, operands }) =>
        (this.overwritten.get(table) ?? table.values)[
          Math.max(0, Math.min(...operands.map(value)))
        ],
      operation: ({ operator, type, operands }) =>
        applyOperator(operator, operands[0].type, type, operands.map(value)),
      call: ({ name, type, operands }) => applyBuiltIn(name, type, operands.map(value)),
      loop,
      loopVariable: ({ depth, index }) => variables[depth][index],
      loopResult: ({ operands, index }) => value(operands[0])[index],
    };
    const value = (node) => {
      if (!known.has(node)) known.set(node, rules[node.kind](node));
      return known.get(node);
    };
    return value;
  }

  /** Visits every cell, or each point's cells. */
  each(points, moment, visit, extras = {}) {
    if (!points)
      return this.places.forEach((place, cell) =>
        visit(this.evaluator(place, moment, extras), cell),
      );
    points.forEach((own, set) =>
      forEachCell(own, this.model.shape, (index, x, y, z, weight) => {
        const point = { set, index, weight, totals: extras.totals };
        visit(this.evaluator([x, y, z], moment, { point }), this.indexOf([x, y, z]), point);
      }),
    );
  }

  stage({ updates, points }, moment) {
    const totals = [...this.grids];
    for (const { field } of updates) totals[field] = totals[field].slice();
    const store = (value, cell) => {
      const values = updates.map((update) => value(update.value));
      updates.forEach(({ field }, index) => (totals[field][cell] = values[index]));
    };
    this.each(points, moment, store, { totals });
    this.grids = totals;
  }

  async load([sources], moment) {
    this.grids = this.model.fields.map(() => new Float64Array(this.places.length));
    await this.write(sources);
    for (const [field, { init }] of this.model.fields.entries()) {
      if (!sources.has(field)) this.stage({ updates: [{ field, value: init }] }, moment);
    }
  }

  async write(sources) {
    for (const [field, grid] of sources) {
      const cells = new Float64Array(this.places.length);
      await grid.read(wholeBox(grid.shape), cells);
      this.grids = this.grids.with(
        field,
        cells.map((value) => fit(valueTypeOf(this.model.fields[field].type), value)),
      );
    }
  }

  async store([targets]) {
    for (const [field, grid] of targets) await grid.write(wholeBox(grid.shape), this.grids[field]);
  }

  async perform(orders) {
    const found = new Map();
    for (const order of orders) found.set(order, this[`${order.kind}Order`](order));
    return { monitorsOf: (order) => found.get(order), pointsOf: (order) => found.get(order) };
  }

  sweepOrder({ sweep, rounds, step, uniforms }) {
    if (sweep.countsSteps) log.sweeps += rounds;
    for (let round = 0; round < rounds; round++) {
      for (const stage of partsOfStages(sweep.stages))
        this.stage(stage, { step: step + (sweep.countsSteps ? round : 0), uniforms });
    }
  }

  keepOrder({ group }) {
    this.kept = { ...this.kept, [group.depth]: this.grids };
  }

  measureOrder(order) {
    const { monitors, depth } = order.group;
    const reductions = {
      sum: (a, b) => a + b,
      min: (a, b) => Math.min(a, b),
      max: (a, b) => Math.max(a, b),
    };
    const cells = [];
    this.each(
      undefined,
      order,
      (value) => cells.push(monitors.map((monitor) => value(monitor.value))),
      { before: this.kept?.[depth] },
    );
    return monitors.map(({ reduction }, index) =>
      cells.map((own) => own[index]).reduce(reductions[reduction]),
    );
  }

  sampleOrder(order) {
    const { points, value: root } = order.probe;
    const samples = new Float64Array(points.count);
    this.each(
      [points],
      order,
      (value, _, { index, weight }) => (samples[index] += weight * value(root)),
    );
    return samples;
  }

  stackOrder({ discard = 0, push = [], pop = [] }) {
    const { stack } = this;
    stack.length = Math.max(0, stack.length - discard);
    stack.push(...push.map((field) => this.grids[field]));
    if (pop.length === 0) log.deepest = Math.max(log.deepest, stack.length);
    for (const field of pop.toReversed()) this.grids = this.grids.with(field, stack.pop());
  }

  scatterOrder(order) {
    const { table, terms, points } = order.scatter;
    const words = sumsOf(this.model, table);
    if (!this.sums.has(words)) this.sums.set(words, new Float64Array(table.values.length));
    this.each(points, order, (value) => {
      for (const term of terms) this.sums.get(words)[value(term.index)] += value(term.value);
    });
  }

  /** Spells each sum in limbs, to 2⁻²⁰⁰ in `f64`. */
  takeSums(table) {
    const words = new Uint32Array(table.values.length);
    const [size, limbs] = [wordCount(sumOfEntry(this.model)), limbCount('f64')];
    this.sums.get(table)?.forEach((sum, entry) => {
      let digits = BigInt(Math.round(Math.abs(sum) * 2 ** 200)) << 874n;
      for (let word = entry * size + (sum < 0 ? limbs : 0); digits > 0n; digits >>= 32n)
        words[word++] = Number(digits & 0xffffffffn);
    });
    this.sums.delete(table);
    return words;
  }
}
