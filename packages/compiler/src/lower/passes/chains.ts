/** Cuts long `else if` chains. WGSL counts each link as a level of nesting, and allows 127. */
import { scalarTypes } from '../../types/types.js';
import { assign, constant, read, when } from '../build.js';
import type { Body, If, Statement } from '../ir.js';
import { mapBodies } from '../walk.js';

const LONGEST_CHAIN = 32;

export function cutLongChains(body: Body): Body {
  return body.flatMap((statement) => {
    const links = statement.kind === 'if' ? linksOf(statement) : [];
    if (links.length <= LONGEST_CHAIN) return [mapBodies(statement, cutLongChains)];
    return cut(links);
  });
}

function linksOf(first: If): If[] {
  const links = [first];
  for (;;) {
    const [next, ...others] = links.at(-1)!.otherwise;
    if (next?.kind !== 'if' || others.length > 0) return links;
    links.push(next);
  }
}

/** Short chains, one after another. Each runs only if none before it found a match. */
function cut(links: readonly If[]): Body {
  const isOpen = { name: 'is_open', type: scalarTypes.bool };
  const setOpen = (value: number): Statement => assign(isOpen, constant(scalarTypes.bool, value));
  const result: Statement[] = [{ kind: 'declare', register: isOpen, value: undefined }, setOpen(1)];
  for (let start = 0; start < links.length; start += LONGEST_CHAIN) {
    const isLast = start + LONGEST_CHAIN >= links.length;
    const chain = links
      .slice(start, start + LONGEST_CHAIN)
      .reduceRight<Body>(
        (otherwise, link) => [when(link.condition, cutLongChains(link.then), otherwise)],
        isLast ? cutLongChains(links.at(-1)!.otherwise) : [setOpen(1)],
      );
    result.push(when(read(isOpen), [setOpen(0), ...chain]));
  }
  return result;
}
