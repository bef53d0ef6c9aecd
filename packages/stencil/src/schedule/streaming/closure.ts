/**
 * The smallest set of vertices with the greatest total gain that, for every pair `[a, b]` in
 * `requirements`, holds `b` if it holds `a`. It is the source's side of a minimum cut, found with
 * Dinic's algorithm.
 */
export function bestClosure(
  gains: readonly number[],
  requirements: readonly (readonly [number, number])[],
): number[] {
  const [source, sink] = [gains.length, gains.length + 1];
  const outgoing = Array.from({ length: sink + 1 }, (): Edge[] => []);
  const connect = (from: number, to: number, capacity: number): void => {
    const forward = { to, capacity } as Edge;
    forward.reverse = { to: from, capacity: 0, reverse: forward };
    outgoing[from]?.push(forward);
    outgoing[to]?.push(forward.reverse);
  };
  gains.forEach((gain, vertex) => {
    if (gain > 0) connect(source, vertex, gain);
    if (gain < 0) connect(vertex, sink, -gain);
  });
  for (const [from, to] of requirements) connect(from, to, Infinity);

  for (;;) {
    const levels = levelsFrom(source, outgoing);
    if (levels[sink] === UNREACHED) {
      return [...gains.keys()].filter((vertex) => levels[vertex] !== UNREACHED);
    }
    saturate(source, sink, outgoing, levels);
  }
}

interface Edge {
  readonly to: number;
  capacity: number;
  reverse: Edge;
}

const UNREACHED = -1;

function levelsFrom(source: number, outgoing: readonly Edge[][]): Int32Array {
  const levels = new Int32Array(outgoing.length).fill(UNREACHED);
  levels[source] = 0;
  const queue = [source];
  for (const vertex of queue) {
    for (const { to, capacity } of outgoing[vertex] ?? []) {
      if (capacity === 0 || levels[to] !== UNREACHED) continue;
      levels[to] = (levels[vertex] ?? 0) + 1;
      queue.push(to);
    }
  }
  return levels;
}

/** Sends flow along shortest paths until none is left. */
function saturate(
  source: number,
  sink: number,
  outgoing: readonly Edge[][],
  levels: Int32Array,
): void {
  const tried = new Int32Array(outgoing.length);
  const path: Edge[] = [];
  for (;;) {
    const vertex = path.at(-1)?.to ?? source;
    if (vertex === sink) {
      const flow = path.reduce((least, edge) => Math.min(least, edge.capacity), Infinity);
      for (const edge of path.splice(0)) {
        edge.capacity -= flow;
        edge.reverse.capacity += flow;
      }
      continue;
    }
    const next = tried[vertex] ?? 0;
    const edge = outgoing[vertex]?.[next];
    if (!edge) {
      levels[vertex] = UNREACHED;
      if (!path.pop()) return;
    } else if (edge.capacity > 0 && levels[edge.to] === path.length + 1) {
      path.push(edge);
    } else {
      tried[vertex] = next + 1;
    }
  }
}
