import dagre from "@dagrejs/dagre";

import { bounds, type Box } from "./geometry";
import { nodeBox, restingLayout, type GraphNode, type Positions } from "./layout";
import { isDirected, type Link } from "./links";
import { packed } from "./pack";
import { untangle } from "./untangle";

const MOST_STRETCH = 2.8;
const MOST_LAYERED = 30;
const MOST_UNTANGLED = 80;

/** Causes before their effects, across or down as suits a frame of that `aspect`; lagged variables by time. */
export function arrangedLayout(nodes: readonly GraphNode[], edges: readonly Link[], aspect: number): Positions {
  const directed = edges.filter(isDirected);
  if (!directed.length || nodes.some((node) => node.lag)) return restingLayout(nodes);
  if (nodes.length > MOST_LAYERED) return packed(nodes, directed, aspect);
  const layouts = (["LR", "TB"] as const).map((direction) => {
    const positions = layered(nodes, directed, direction);
    return { direction, positions, room: extent(positions, aspect).room };
  });
  const { direction, positions } = layouts.reduce((across, down) => (down.room < 0.8 * across.room ? down : across));
  const boxes = stretched(positions, aspect);
  const lines = edges.map(({ source, target }) => [boxes.get(source), boxes.get(target)] as [Box, Box]);
  if (lines.length > MOST_UNTANGLED) return boxes;
  untangle([...boxes.values()], lines, direction === "LR" ? "y" : "x");
  // Untangling draws the nodes together.
  return stretched(boxes, aspect);
}

function extent(positions: Positions, aspect: number) {
  const { width, height } = bounds([...positions].map(([name, point]) => nodeBox(name, point)));
  return { width, height, room: Math.max(width, height * aspect) };
}

/** Spread along the side of the frame that has room to spare. */
function stretched(positions: Positions, aspect: number): Map<string, Box> {
  const { width, height, room } = extent(positions, aspect);
  const [wider, taller] = [Math.min(MOST_STRETCH, room / width), Math.min(MOST_STRETCH, room / aspect / height)];
  return new Map([...positions].map(([name, { x, y }]) => [name, nodeBox(name, { x: x * wider, y: y * taller })]));
}

function layered(nodes: readonly GraphNode[], edges: readonly Link[], rankdir: "LR" | "TB"): Positions {
  // Dagre keeps nodes in plain objects, where a variable called "constructor" would not be safe.
  const ids = new Map(nodes.map(({ name }, index) => [name, `n${index}`]));
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir,
    nodesep: 44,
    edgesep: 22,
    ranksep: rankdir === "LR" ? 64 : 48,
  });
  for (const [name, id] of ids) graph.setNode(id, { width: 2 * nodeBox(name).rx, height: 2 * nodeBox(name).ry });
  for (const { source, target } of edges) graph.setEdge(ids.get(source) ?? "", ids.get(target) ?? "", {});
  dagre.layout(graph);
  return new Map([...ids].map(([name, id]) => [name, { x: graph.node(id).x, y: graph.node(id).y }]));
}
