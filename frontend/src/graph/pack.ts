/** Layers leave a large graph mostly empty space, and its names too small to read. A grid does not. */
import { seededRandom, tolerance } from "./annealing";
import { nodeBox, type GraphNode, type Positions } from "./layout";
import type { Link } from "./links";

const CELLS_A_NODE = 1.2;
const [GAP, ROW] = [44, 58];
const STEPS_A_NODE = 2500;
const MOST_STEPS = 400_000;
const HEAT = 250;
/** An edge within a column runs past the nodes between its ends, so it counts as longer by this much. */
const UPRIGHT = 160;

interface Placed {
  name: string;
  cell: number;
  edges: [Placed, Placed][];
}

/** Short edges on a grid of that `aspect`, by annealing. No effect stands to the left of its cause. */
export function packed(nodes: readonly GraphNode[], edges: readonly Link[], aspect: number): Positions {
  const across = 2 * Math.max(...nodes.map(({ name }) => nodeBox(name).rx)) + GAP;
  const rows = Math.ceil(Math.sqrt((CELLS_A_NODE * nodes.length * across) / (aspect * ROW)));
  const size = rows * Math.ceil((CELLS_A_NODE * nodes.length) / rows);
  const column = (cell: number) => Math.floor(cell / rows);
  const x = (cell: number) => column(cell) * across;
  // Every other column is lowered, so that a level edge passes between its nodes.
  const y = (cell: number) => ((cell % rows) + (column(cell) % 2) / 2) * ROW;

  const placed = causesFirst(nodes, edges);
  const cells = new Array<Placed | undefined>(size);
  placed.forEach((node, index) => (cells[(node.cell = Math.floor((index * size) / placed.length))] = node));

  function length(node: Placed | undefined): number {
    let sum = 0;
    for (const [{ cell: from }, { cell: to }] of node?.edges ?? []) {
      const [dx, dy] = [x(to) - x(from), y(to) - y(from)];
      sum += dx < 0 ? Infinity : Math.sqrt(dx * dx + dy * dy) + (dx ? 0 : UPRIGHT);
    }
    return sum;
  }

  function swap(a: number, b: number) {
    const [first, second] = [cells[a], cells[b]];
    [cells[a], cells[b]] = [second, first];
    if (first) first.cell = b;
    if (second) second.cell = a;
  }

  const [random, steps] = [seededRandom(), Math.min(MOST_STEPS, STEPS_A_NODE * nodes.length)];
  for (let step = 0; step < steps; step++) {
    const a = Math.floor(random() * size);
    const b = a + Math.round((random() - 0.5) * 5 * rows);
    if (b < 0 || b >= size) continue;
    const before = length(cells[a]) + length(cells[b]);
    swap(a, b);
    if (length(cells[a]) + length(cells[b]) - before > tolerance(random, HEAT, step / steps)) swap(a, b);
  }
  return new Map(placed.map(({ name, cell }) => [name, { x: x(cell), y: y(cell) }]));
}

function causesFirst(nodes: readonly GraphNode[], edges: readonly Link[]): Placed[] {
  const named = new Map(nodes.map(({ name }): [string, Placed] => [name, { name, cell: 0, edges: [] }]));
  for (const { source, target } of edges) {
    const edge = [named.get(source), named.get(target)] as [Placed, Placed];
    for (const end of edge) end.edges.push(edge);
  }
  const ordered = new Set<Placed>();
  function visit(node: Placed) {
    if (ordered.has(node)) return;
    for (const [cause] of node.edges) if (cause !== node) visit(cause);
    ordered.add(node);
  }
  named.forEach(visit);
  return [...ordered];
}
