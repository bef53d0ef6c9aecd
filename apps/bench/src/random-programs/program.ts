import { Expressions, type Place } from './expressions.js';
import { Random } from './random.js';
import { Statements, type Callee, type Members } from './statements.js';
import { nameOf, randomLiteral, randomType, uint, type IntegerType } from './types.js';

export const groupSize = 4;

/** Each work-item has this much global memory to itself: a region for each of four types. */
export const bytesPerItem = 2048;
const regionCount = 4;
const regionLength = 4;

/**
 * A program with no undefined behaviour, whose kernel is
 * `run(global ulong *hashes, global uchar *memory)`.
 */
export function generateProgram(seed: number, statementCount = 12): string {
  const random = new Random(seed);
  const members = Array.from({ length: 3 }, (_, index) => randomMember(random, `m${index}`));
  const tableType = randomType(random);
  const table: Place = {
    text: 'table',
    type: tableType,
    space: 'constant',
    length: 2,
    isReadOnly: true,
  };
  const entries = [randomLiteral(random, tableType), randomLiteral(random, tableType)];
  const lines = [
    `struct Record { ${members.map(declarationOf).join(' ')} };`,
    `constant ${nameOf(tableType)} table[2] = {${entries.join(', ')}};`,
    'void note(ulong *hash, ulong value) { *hash = (*hash ^ value) * 0x100000001b3ul + 1; }',
  ];
  const callees: Callee[] = [];
  for (const name of ['first', 'second']) {
    const [result, pointee] = [randomType(random, 1), randomType(random, 1)];
    const callee = { name, result, pointee, value: randomType(random) };
    lines.push(...functionOf(random, callee, new Statements(random, members, callees), table));
    callees.push(callee);
  }
  lines.push(...kernelOf(random, { members, callees, table, statementCount }));
  return `${lines.join('\n')}\n`;
}

function randomMember(random: Random, text: string): Place {
  const length = random.chance(0.3) ? 2 : undefined;
  return { text, type: randomType(random), space: 'private', length };
}

function declarationOf({ text, type, length }: Place): string {
  return `${nameOf(type)} ${text}${length ? `[${length}]` : ''};`;
}

function functionOf(random: Random, callee: Callee, body: Statements, table: Place): string[] {
  const { name, result, value, pointee } = callee;
  const places: Place[] = [
    table,
    { text: 'value', type: value, space: 'private' },
    { text: '(*target)', type: pointee, space: 'private' },
  ];
  const parameters = `ulong *hash, ${nameOf(value)} value, ${nameOf(pointee)} *target`;
  return [
    `${nameOf(result)} ${name}(${parameters}) {`,
    ...body.block({ places, depth: 2, inLoop: false, result }, 3),
    `  return ${new Expressions(random, places).of(result)};`,
    '}',
  ];
}

interface KernelParts {
  readonly members: Members;
  readonly callees: readonly Callee[];
  readonly table: Place;
  readonly statementCount: number;
}

function kernelOf(
  random: Random,
  { members, callees, table, statementCount }: KernelParts,
): string[] {
  const places: Place[] = [table, { text: 'id', type: uint, space: 'private', isReadOnly: true }];
  const setup = ['uint id = get_global_id(0);', 'ulong sum = 0, *hash = &sum;'];
  for (let region = 0; region < regionCount; region++) {
    // A store of three lanes may write anything to the fourth.
    const type = randomType(random, random.pick([1, 1, 1, 2, 4, 8, 16]));
    const pointer = `global ${nameOf(type)} *`;
    const offset = `id * ${bytesPerItem} + ${(region * bytesPerItem) / regionCount}`;
    setup.push(`${pointer}g${region} = (${pointer})(memory + ${offset});`);
    places.push({ text: `g${region}`, type, space: 'global', length: regionLength });
  }
  const declare = (
    text: string,
    type: IntegerType,
    space: Place['space'],
    prefix: string,
  ): void => {
    setup.push(`${prefix}${text} = ${new Expressions(random, places).of(type, 0)};`);
    places.push({ text, type, space });
  };
  const shared = randomType(random);
  setup.push(`local ${nameOf(shared)} tile[${groupSize}];`);
  declare('tile[get_local_id(0)]', shared, 'local', '');
  for (const { name, pointee } of callees) {
    declare(`${name}Target`, pointee, 'private', `${nameOf(pointee)} `);
  }
  const body = new Statements(random, members, callees);
  const neighbour = `tile[(get_local_id(0) + 1) % ${groupSize}]${shared.lanes > 1 ? '.s0' : ''}`;
  return [
    'kernel void run(global ulong *hashes, global uchar *memory) {',
    `  ${setup.join(' ')}`,
    ...body.block({ places, depth: 3, inLoop: false }, statementCount),
    `  barrier(CLK_LOCAL_MEM_FENCE); note(hash, ${neighbour});`,
    '  hashes[id] = sum;',
    '}',
  ];
}
