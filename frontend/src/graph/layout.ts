/** Where nodes go before anybody has put them somewhere. */

import { bounds, boxAround, shortened, type Point } from "./geometry";

export const FONT_SIZE = 15;
const LARGEST_RING = 560;
const RING_ASPECT = 1.5;

export interface GraphNode {
  name: string;
  type?: string;
  lag?: number;
  /** The `source` of the variable that this is a lagged copy of. */
  lag_of?: string | null;
  source?: string | null;
}

export type Positions = ReadonlyMap<string, Point>;

export const nodeBox = (name: string, centre: Point = { x: 0, y: 0 }) => boxAround(shortened(name), centre, FONT_SIZE);

/** It does not depend on the edges, so that no edit moves a node. Nodes that are `placed` stay there. */
export function restingLayout(nodes: readonly GraphNode[], placed: Positions = new Map()): Positions {
  const measured = nodes.filter((node) => node.type !== "latent");
  const shape = measured.some((node) => node.lag) ? byTime : ringRadius(measured) <= LARGEST_RING ? ring : grid;
  const positions = nodes.some(({ name }) => placed.has(name))
    ? new Map([...placed].filter(([name]) => nodes.some((node) => node.name === name)))
    : shape(measured);

  const { left, top, width } = bounds([...positions].map(([name, point]) => nodeBox(name, point)));
  let [x, y] = [left, top - 60];
  for (const { name } of nodes.filter((node) => !positions.has(node.name))) {
    const { rx } = nodeBox(name);
    if (x > left && x + 2 * rx > left + Math.max(width, 500)) [x, y] = [left, y - 60];
    positions.set(name, { x: x + rx, y });
    x += 2 * rx + 50;
  }
  return positions;
}

const widest = (nodes: readonly GraphNode[]) => Math.max(0, ...nodes.map(({ name }) => 2 * nodeBox(name).rx));

/** Half the width of an ellipse on which neighbours clear each other, whichever way it slopes there. */
function ringRadius(nodes: readonly GraphNode[]): number {
  const chord = 2 * Math.sin(Math.PI / Math.max(nodes.length, 2));
  const halves = nodes.map(({ name }) => nodeBox(name).rx);
  const widestPair = Math.max(0, ...halves.map((half, index) => half + (halves.at(index - 1) as number)));
  return Math.max(225, Math.hypot(widestPair + 24, 50 * RING_ASPECT) / Math.min(chord, 0.9));
}

function ring(nodes: readonly GraphNode[]): Map<string, Point> {
  const [step, rx] = [(2 * Math.PI) / nodes.length, ringRadius(nodes)];
  const ry = rx / RING_ASPECT;
  return new Map(
    nodes.map(({ name }, index) => [name, { x: -rx * Math.cos(index * step), y: -ry * Math.sin(index * step) }]),
  );
}

function grid(nodes: readonly GraphNode[]): Map<string, Point> {
  const [across, down] = [widest(nodes) + 50, 80];
  const columns = Math.ceil(Math.sqrt((1.6 * nodes.length * down) / across));
  return new Map(
    nodes.map(({ name }, index) => {
      const row = Math.floor(index / columns);
      return [name, { x: ((index % columns) + (row % 2) / 2) * across, y: row * down }];
    }),
  );
}

/** A row for each variable and a column for each lag, the past on the left. */
function byTime(nodes: readonly GraphNode[]): Map<string, Point> {
  const series = (node: GraphNode) => node.lag_of ?? node.source ?? node.name;
  const rows = [...new Set(nodes.map(series))];
  const lags = [...new Set(nodes.map((node) => node.lag ?? 0))].sort((a, b) => b - a);
  const across = widest(nodes) + 190;
  return new Map(
    nodes.map((node) => [node.name, { x: lags.indexOf(node.lag ?? 0) * across, y: rows.indexOf(series(node)) * 76 }]),
  );
}
