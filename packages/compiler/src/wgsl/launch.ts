/** All that a kernel learns from its launch: arguments, sizes, and each work-item's place. */
import type { Argument, WorkItem } from '../lower/ir.js';
import { elementOf, isNumeric, widthOf } from '../types/types.js';
import {
  type Code,
  component,
  construct,
  identifier,
  recast,
  u32Literal,
  type WordType,
} from './code.js';
import type { LaunchQuantity, LaunchWord, WgslOverride } from './contract.js';
import { Names } from './names.js';
import { fromWords, wordCount, wordTypeOf } from './representation.js';
import type { Writer } from './writer.js';

type Axis = 0 | 1 | 2;

const AXES: readonly Axis[] = [0, 1, 2];
const AXIS_NAMES = 'xyz';

/** The entry point's parameters. Other functions read a copy, whose name starts with `current_`. */
const INPUTS = {
  global_id: { builtin: 'global_invocation_id', type: 'vec3u' },
  local_id: { builtin: 'local_invocation_id', type: 'vec3u' },
  group_id: { builtin: 'workgroup_id', type: 'vec3u' },
  subgroup_lane: { builtin: 'subgroup_invocation_id', type: 'u32' },
  subgroup_size: { builtin: 'subgroup_size', type: 'u32' },
} as const;

type Input = keyof typeof INPUTS;

const LOCAL_SIZE_NAMES = AXES.map((axis) => `local_size_${AXIS_NAMES[axis]}`);

/** The names that this file declares. */
export const LAUNCH_NAMES: readonly string[] = [
  ...['launch', 'Launch', ...LOCAL_SIZE_NAMES],
  ...Object.keys(INPUTS).flatMap((input) => [input, `current_${input}`]),
];

interface Field {
  readonly name: string;
  readonly type: WordType;
  readonly word: LaunchWord;
}

/** Notes what the printed functions ask for, so that the module declares just that. */
export class Launch {
  /** Whether the kernel can tell how it is cut into work-groups. */
  seesGroups = false;
  /** Whether it can tell where a buffer argument lies. */
  seesAddresses = false;
  hasBarriers = false;
  usesSubgroups = false;
  private readonly requiredSize: readonly number[] | undefined;
  private readonly fields = new Map<string, Field>();
  private readonly fieldNames = new Names();
  private readonly inputs = new Set<Input>();
  private readonly copiedInputs = new Set<Input>();

  constructor(requiredSize: readonly number[] | undefined) {
    this.requiredSize = requiredSize;
  }

  get words(): LaunchWord[] {
    return [...this.fields.values()].map((field) => field.word);
  }

  argument(out: Writer, { type, name, parameter }: Argument): Code {
    const isOfWords = isNumeric(type) && elementOf(type).size === 4;
    const count = isOfWords ? widthOf(type) : wordCount(type);
    const wordType = isOfWords ? wordTypeOf(type) : 'u32';
    const words = Array.from({ length: count }, (_, word) => {
      const fieldName = count > 1 ? `${name}_${word}` : name;
      const field = this.field(fieldName, wordType, { kind: 'argument', parameter, word });
      return recast(field, wordType, 'u32');
    });
    return fromWords(out, type, words);
  }

  bufferOffset(name: string, parameter: number): Code {
    return this.field(`${name}_offset`, 'i32', { kind: 'bufferOffset', parameter });
  }

  workItem(out: Writer, { quantity, axis }: WorkItem, isEntry: boolean): Code {
    const input = (name: Input): Code => this.input(name, isEntry);
    this.seesGroups ||= !['globalId', 'globalSize', 'globalOffset', 'dimensions'].includes(
      quantity,
    );
    switch (quantity) {
      case 'globalId':
        return out.binary(
          '+',
          component(input('global_id'), axis),
          this.geometry('firstItem', axis),
        );
      case 'groupId':
        return out.binary(
          '+',
          component(input('group_id'), axis),
          this.geometry('firstGroup', axis),
        );
      case 'localId':
        return component(input('local_id'), axis);
      case 'localSize':
        return this.localSize(axis);
      case 'dimensions':
        return this.field('dimensions', 'u32', { kind: 'dimensions' });
      case 'subgroupLane':
      case 'subgroupSize':
        this.usesSubgroups = true;
        return input(quantity === 'subgroupLane' ? 'subgroup_lane' : 'subgroup_size');
      default:
        return this.geometry(quantity, axis);
    }
  }

  subgroupLane(isEntry: boolean): Code {
    return this.input('subgroup_lane', isEntry);
  }

  /** Sends away the work-items that only fill up the last work-groups. */
  writeTailGuard(out: Writer): void {
    const limits = construct(
      'vec3u',
      AXES.map((axis) => this.geometry('itemsLeft', axis)),
    );
    const isSurplus = out.builtin('any', out.binary('>=', this.input('global_id', true), limits));
    out.block(`if (${isSurplus.text})`, () => out.line('return;'));
  }

  writeInputCopies(out: Writer): void {
    for (const input of this.copiedInputs) out.line(`current_${input} = ${input};`);
  }

  entryHead(name: string): string {
    const size = this.requiredSize ?? LOCAL_SIZE_NAMES;
    const parameters = [...this.inputs].map(
      (input) => `  @builtin(${INPUTS[input].builtin}) ${input}: ${INPUTS[input].type},\n`,
    );
    const list = parameters.length > 0 ? `\n${parameters.join('')}` : '';
    return `@compute @workgroup_size(${size.join(', ')})\nfn ${name}(${list})`;
  }

  localSizeOverrides(): WgslOverride[] {
    if (this.requiredSize) return [];
    return AXES.map((axis) => ({ kind: 'localSize', name: LOCAL_SIZE_NAMES[axis]!, axis }));
  }

  structDeclaration(): string {
    const members = [...this.fields.values()].map(({ name, type }) => `  ${name}: ${type},\n`);
    return `struct Launch {\n${members.join('')}}`;
  }

  copyDeclarations(): string[] {
    return [...this.copiedInputs].map(
      (input) => `var<private> current_${input}: ${INPUTS[input].type};`,
    );
  }

  private localSize(axis: Axis): Code {
    if (this.requiredSize) return u32Literal(this.requiredSize[axis]!);
    return identifier(LOCAL_SIZE_NAMES[axis]!, true);
  }

  private input(name: Input, isEntry: boolean): Code {
    this.inputs.add(name);
    if (!isEntry) this.copiedInputs.add(name);
    return identifier(isEntry ? name : `current_${name}`);
  }

  private geometry(quantity: LaunchQuantity, axis: Axis): Code {
    const stem = quantity.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return this.field(`${stem}_${AXIS_NAMES[axis]}`, 'u32', { kind: 'geometry', quantity, axis });
  }

  private field(name: string, type: WordType, word: LaunchWord): Code {
    const key = JSON.stringify(word);
    let field = this.fields.get(key);
    if (!field) this.fields.set(key, (field = { name: this.fieldNames.claim(name), type, word }));
    return identifier(`launch.${field.name}`);
  }
}
