import type { Member, RecordType } from '../types/types.js';
import { Names } from './names.js';

/** Names the WGSL structs of a module, and their members, as functions come to need them. */
export class Structs {
  private readonly typeNames = new Map<RecordType, string>();
  private readonly memberNames = new Map<Member, string>();

  /** `names` are those of the function that asks, whose variables must not hide the struct. */
  nameOf(type: RecordType, names: Names): string {
    let name = this.typeNames.get(type);
    if (name === undefined) {
      name = names.claimOutside(type.name ?? 'Struct');
      this.typeNames.set(type, name);
      const inside = new Names();
      for (const member of type.members) {
        this.memberNames.set(member, inside.claim(member.name));
        if (member.type.kind === 'record') this.nameOf(member.type, names);
      }
    }
    return name;
  }

  /** Of a struct that has been named. */
  memberName(member: Member): string {
    return this.memberNames.get(member)!;
  }

  declarations(numberType: (type: Member['type']) => string): string[] {
    return [...this.typeNames].map(([{ members }, name]) => {
      const lines = members.map((member) => {
        const { type } = member;
        const typeName = type.kind === 'record' ? this.typeNames.get(type) : numberType(type);
        return `  ${this.memberName(member)}: ${typeName},\n`;
      });
      return `struct ${name} {\n${lines.join('')}}`;
    });
  }
}
