/** The stencil file's JSON Schema. The validator reads this same object, so the two agree. */
import { elementTypes } from '@halocline/grid';
import { METHODS } from '../../ir/clock.js';

/** The part of JSON Schema that the stencil file needs. */
export interface Schema {
  readonly $schema?: string;
  readonly $ref?: string;
  readonly definitions?: Readonly<Record<string, Schema>>;
  readonly title?: string;
  readonly description?: string;
  readonly type?: 'object' | 'array' | 'string' | 'number' | 'integer' | 'null';
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly exclusiveMinimum?: number;
  readonly maximum?: number;
  readonly items?: Schema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | false;
  readonly propertyNames?: { readonly pattern: string };
  readonly minProperties?: number;
}

export const MAX_INT = 2 ** 31 - 1;

/** The most cells that a read, a halo or padding may reach along one axis. */
export const MAX_REACH = 4096;

export const MAX_ORDER = 16;

export const FACE_KEYS = ['default', 'x', 'y', 'z', 'x-', 'x+', 'y-', 'y+', 'z-', 'z+'];

const described = (description: string, schema: Schema): Schema => ({ description, ...schema });
const anyOf = (...choices: Schema[]): Schema => ({ anyOf: choices });
const word = (...words: string[]): Schema => ({ type: 'string', enum: words });
const integer = (minimum: number, maximum = MAX_INT): Schema => ({
  type: 'integer',
  minimum,
  maximum,
});

function record(properties: Record<string, Schema>, ...required: string[]): Schema {
  return { type: 'object', properties, required, additionalProperties: false };
}

function byName(value: Schema): Schema {
  return {
    type: 'object',
    propertyNames: { pattern: '^[A-Za-z_][A-Za-z0-9_]*$' },
    additionalProperties: value,
  };
}

function byFace(value: Schema): Schema {
  return record(Object.fromEntries(FACE_KEYS.map((face) => [face, value])));
}

const perAxis = (items: Schema): Schema => ({ type: 'array', items, minItems: 1, maxItems: 3 });

function axisValues(value: Schema): Schema {
  return anyOf(record({ x: value, y: value, z: value }, 'x'), perAxis(value));
}

const text: Schema = { type: 'string' };
const number: Schema = { type: 'number' };
const formula: Schema = { type: 'string', title: 'an expression' };
const code: Schema = { type: 'string', title: 'OpenCL C' };
const expression = anyOf(number, formula);
const count = (minimum: number): Schema => anyOf(integer(minimum), formula);
const constantType = word('real', 'i32', 'u32');
const point = described('One place, counted in cells, such as [20.5, 24].', perAxis(expression));
const points = (unit: string): Schema =>
  described(
    `One place ${unit}, such as [20.5, 24], or the name of a table with a row for each.`,
    anyOf(perAxis(expression), { type: 'string', title: "a table's name" }),
  );
const rule: Schema = { $ref: '#/definitions/rule' };
const update: Schema = { $ref: '#/definitions/update' };

const layer = word('pad', ...FACE_KEYS.slice(1));

const field = record({
  type: described(
    "The number type; f32 by default. With input, that of the field's input.",
    word(...elementTypes, 'f16', 'input'),
  ),
  init: described('The starting value; 0 by default. An input replaces it.', expression),
  boundary: described('One rule for all faces, or rules by face.', anyOf(rule, byFace(rule))),
  components: described('How many numbers each cell holds.', integer(1, 256)),
  input: described('Whether a run must give this field an input.', word('required', 'optional')),
  reach: described('How many cells away sample may read it.', count(1)),
  within: described(
    'The part of the padding that it lives in. Elsewhere it is 0, and takes no memory.',
    anyOf(layer, { type: 'array', items: layer, minItems: 1 }),
  ),
  pad: described('Cells added around the grid.', anyOf(count(0), byFace(count(0)))),
});

const monitoring = {
  monitors: described(
    'Expressions that are reduced over all cells after a step. old(u) is u before it.',
    byName(
      described(
        'A reduction and its expression, such as { sum: u }.',
        anyOf(...['sum', 'min', 'max'].map((name) => record({ [name]: expression }, name))),
      ),
    ),
  ),
  until: described('A condition on the monitors that ends the loop early.', formula),
  every: described('Rounds between looks at the monitors; 1 by default with until.', count(1)),
};

/** The ways to say where a source or a probe lies. */
function placed(own: Record<string, Schema>, ...required: string[]): Schema {
  const weights = described(
    'How a point between cells is spread over them.',
    word('linear', 'sinc'),
  );
  return anyOf(
    record({ ...own, weights, at: points('in cells') }, ...required, 'at'),
    record(
      { ...own, weights, position: points('in the units of the spacing') },
      ...required,
      'position',
    ),
    record(
      { ...own, weights, from: point, to: point, count: count(1) },
      ...required,
      'from',
      'to',
      'count',
    ),
  );
}

const time = record(
  {
    end: described('The time at which the run ends.', expression),
    step: described('dt, which may use monitors. Without it, the engine chooses each.', expression),
    method: described('rk4 by default with step, and rk45 without.', word(...METHODS)),
    tolerance: described(
      "Of a step's error under rk45, relative to each field's size.",
      expression,
    ),
  },
  'end',
);

const evolve = described("Each field's rate of change, such as { u: laplace(u) }.", {
  ...byName(anyOf(expression, { type: 'array', items: expression, minItems: 1 })),
  minProperties: 1,
});

const solve = record(
  {
    solve: described('An equation that is linear in a field, such as -laplace(p) == f.', formula),
    for: described('The field to solve for.', text),
    where: described('A condition. Other cells keep their values.', expression),
    tolerance: described("Of the estimated error, relative to the solution's size.", expression),
  },
  'solve',
  'for',
);

const stencil = record(
  {
    shape: described(
      'The size of the grid, such as { x: 64, y: 64 }, unless the run gives one.',
      axisValues(integer(1)),
    ),
    rank: described('With any, offsets along the axes that a grid lacks count as 0.', word('any')),
    spacing: described(
      'The params dx, dy and dz, unless an input gives them.',
      axisValues({ type: 'number', exclusiveMinimum: 0 }),
    ),
    order: described(
      'Of every derivative: 2, the default, to 16, and even.',
      anyOf(integer(2, MAX_ORDER), formula),
    ),
    time: described(
      'Ends the run at a time, such as { end: 10 }, and gives code time and dt.',
      time,
    ),
    steps: described('How many steps to run; 1 by default. With time, a cap.', count(0)),
    seed: described('Selects the numbers that random gives.', integer(0, Number.MAX_SAFE_INTEGER)),
    params: described(
      'Constants, which may be derived from each other and set by a run.',
      byName(
        anyOf(
          expression,
          record({ type: word('real', 'i32', 'u32', 'length'), value: expression }, 'value'),
        ),
      ),
    ),
    tables: described(
      'Constant arrays, from files or lists.',
      byName(
        anyOf(
          text,
          {
            type: 'array',
            items: anyOf(number, { type: 'array', items: number, minItems: 1 }),
            minItems: 1,
          },
          record({ type: constantType, file: text, rank: integer(1, 7) }),
        ),
      ),
    ),
    fields: described('The quantities on the grid, by name, such as u: { boundary: wrap }.', {
      ...byName(
        described(
          "A field's settings, such as { type: f32, init: 1, boundary: wrap }.",
          anyOf(field, { type: 'null' }),
        ),
      ),
      minProperties: 1,
    }),
    functions: described('Helper functions, macros and constant tables.', code),
    update,
    kernel: described(
      'A chunk kernel written by hand, in place of update.',
      record({ file: text, name: text, halo: integer(0, MAX_REACH) }, 'file', 'halo'),
    ),
    ...monitoring,
    scalars: described(
      'Numbers that change after each step.',
      byName(record({ init: expression, next: expression }, 'next')),
    ),
    sources: described('What is added at points after each step.', {
      type: 'array',
      items: placed({ field: text, component: integer(0), add: expression }, 'field', 'add'),
    }),
    probes: described(
      'Expressions that are recorded at points.',
      byName(placed({ value: expression, every: count(1) }, 'value')),
    ),
  },
  'fields',
);

export const stencilSchema: Schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'Halocline stencil file',
  ...stencil,
  // The validator has its own words for this rule.
  oneOf: [{ required: ['update'] }, { required: ['kernel'] }],
  definitions: {
    rule: anyOf(
      word(
        'wrap',
        'periodic',
        'nearest',
        'zero-gradient',
        'outflow',
        'reflect',
        'mirror',
        'odd',
        'odd-mirror',
        'fixed',
      ),
      number,
      record({ value: expression }, 'value'),
      record({ fixed: count(1) }, 'fixed'),
      record({ gradient: expression }, 'gradient'),
      record({ odd: expression }, 'odd'),
      record({ 'odd-mirror': expression }, 'odd-mirror'),
    ),
    update: described(
      'OpenCL C statements for one cell, or a list of such stages and of inner loops.',
      anyOf(code, {
        type: 'array',
        minItems: 1,
        items: anyOf(
          code,
          record({ evolve }, 'evolve'),
          solve,
          record({ repeat: count(0), update, ...monitoring }, 'repeat', 'update'),
        ),
      }),
    ),
  },
};
