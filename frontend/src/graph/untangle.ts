/** Dagre orders its layers for edges that turn corners. Ours run straight, so they need an order of their own. */
import { seededRandom, tolerance } from "./annealing";
import { distance, type Box, type Point } from "./geometry";

const STEPS = 6000;
const GAP = 26;

type Line = readonly [Box, Box];

const side = (a: Point, b: Point, c: Point) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));

export function cross([a, b]: Line, [c, d]: Line): boolean {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

function grazes([a, b]: Line, node: Box): boolean {
  const t = ((node.x - a.x) * (b.x - a.x) + (node.y - a.y) * (b.y - a.y)) / ((b.x - a.x) ** 2 + (b.y - a.y) ** 2);
  return t > 0 && t < 1 && distance(node, { x: a.x + t * (b.x - a.x), y: a.y + t * (b.y - a.y) }) < GAP;
}

/** Slides nodes along `axis`, in place, by annealing. */
export function untangle(nodes: Box[], lines: Line[], axis: "x" | "y") {
  const places = () => nodes.map((node) => node[axis]);
  const [low, span] = [Math.min(...places()), Math.max(...places()) - Math.min(...places())];
  const slots = Math.max(2, Math.round(span / 45));
  if (span === 0) return;

  /** The part of the picture's untidiness that this node has a share in. */
  function untidiness(node: Box): number {
    let sum = 0;
    for (const other of nodes) {
      const crowded =
        Math.abs(other.x - node.x) < other.rx + node.rx + GAP && Math.abs(other.y - node.y) < other.ry + node.ry + GAP;
      if (other !== node && crowded) sum += 4;
    }
    for (const line of lines) {
      if (!line.includes(node)) sum += grazes(line, node) ? 1.5 : 0;
      else {
        sum += 0.25 * ((line[0][axis] - line[1][axis]) / span) ** 2;
        for (const other of lines) sum += Number(cross(line, other));
        for (const other of nodes) sum += !line.includes(other) && grazes(line, other) ? 1.5 : 0;
      }
    }
    return sum;
  }

  const random = seededRandom();
  let [change, best] = [0, { change: 0, places: places() }];
  for (let step = 0; step < STEPS; step++) {
    const node = nodes[Math.floor(random() * nodes.length)] as Box;
    const [place, before] = [node[axis], untidiness(node)];
    node[axis] = low + (span * Math.floor(random() * (slots + 1))) / slots;
    const worse = untidiness(node) - before;
    if (worse > tolerance(random, 0.8, step / STEPS)) node[axis] = place;
    else if ((change += worse) < best.change) best = { change, places: places() };
  }
  nodes.forEach((node, index) => (node[axis] = best.places[index] as number));
}
