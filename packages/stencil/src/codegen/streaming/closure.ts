/**
 * The smallest set of vertices with the greatest total gain that, for every pair `[a, b]` in
 * `requirements`, holds `b` if it holds `a`.
 *
 * This is a minimum cut. Losses flow, by the push-relabel method, to the gains that require them;
 * the set is whatever can still reach a gain that is not used up.
 */
export function bestClosure(
  gains: readonly number[],
  requirements: readonly (readonly [number, number])[],
): number[] {
  const vertices = gains.map((gain): Vertex => ({ excess: -gain, height: 0, edges: [] }));
  for (const [a, b] of requirements) {
    const [requiring, required] = [vertices[a]!, vertices[b]!];
    const forward = { to: requiring, capacity: Infinity } as Edge;
    forward.reverse = { to: required, capacity: 0, reverse: forward };
    required.edges.push(forward);
    requiring.edges.push(forward.reverse);
  }

  for (;;) {
    const reaching = measureHeights(vertices);
    if (reaching.every((vertex) => vertex.excess <= 0)) break;
    // From the highest down, so that flows join and travel the whole way in one sweep.
    for (const vertex of reaching.reverse()) if (vertex.excess > 0) pushDown(vertex);
  }
  return [...gains.keys()].filter((index) => vertices[index]!.height !== OUT_OF_REACH);
}

interface Vertex {
  /** Negative for a gain that is not used up. */
  excess: number;
  height: number;
  readonly edges: Edge[];
}

interface Edge {
  readonly to: Vertex;
  capacity: number;
  reverse: Edge;
}

const OUT_OF_REACH = -2;

/** Sets each height to the distance from a gain, and lists the vertices that have one, lowest first. */
function measureHeights(vertices: readonly Vertex[]): Vertex[] {
  for (const vertex of vertices) vertex.height = vertex.excess < 0 ? 0 : OUT_OF_REACH;
  const reaching = vertices.filter((vertex) => vertex.height === 0);
  for (const { edges, height } of reaching) {
    for (const { to, reverse } of edges) {
      if (to.height !== OUT_OF_REACH || reverse.capacity === 0) continue;
      to.height = height + 1;
      reaching.push(to);
    }
  }
  return reaching;
}

function pushDown(vertex: Vertex): void {
  for (const edge of vertex.edges) {
    if (edge.to.height !== vertex.height - 1) continue;
    const flow = Math.min(vertex.excess, edge.capacity);
    edge.capacity -= flow;
    edge.reverse.capacity += flow;
    edge.to.excess += flow;
    vertex.excess -= flow;
  }
}
