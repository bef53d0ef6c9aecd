/** Keeps the fields of members on disk while their device runs others. */
import { scratchGrid, type ScratchGrid } from '@halocline/grid';
import { groupBy } from '../../ir/space.js';
import type { Sources, Targets } from '../../runtime/partitions.js';
import { memberOf } from '../views.js';
import type { Member } from './members.js';

/** One file for each field holds all the members of one shape. */
interface Lot {
  readonly size: number;
  grids?: Promise<ScratchGrid[]>;
}

export class Parking {
  private readonly places = new Map<Member, { readonly lot: Lot; readonly place: number }>();
  private readonly open: ScratchGrid[] = [];

  constructor(
    members: readonly Member[],
    private readonly folder: string,
  ) {
    for (const alike of groupBy(members, ({ model }) => `${model.shape}`).values()) {
      const lot = { size: alike.length };
      alike.forEach((member, place) => this.places.set(member, { lot, place }));
    }
  }

  async fieldsOf(member: Member): Promise<Sources & Targets> {
    const { lot, place } = this.places.get(member)!;
    const grids = await (lot.grids ??= this.allocate(member, lot.size));
    return new Map(grids.map((grid, field) => [field, memberOf(grid, 3, place)]));
  }

  async close(): Promise<void> {
    for (const grid of this.open.splice(0)) await grid.close();
  }

  private async allocate({ model }: Member, size: number): Promise<ScratchGrid[]> {
    const grids: ScratchGrid[] = [];
    for (const { type } of model.fields.filter(({ isHidden }) => !isHidden)) {
      grids.push(await scratchGrid({ shape: [...model.shape, size], type }, this.folder));
      this.open.push(grids.at(-1)!);
    }
    return grids;
  }
}
