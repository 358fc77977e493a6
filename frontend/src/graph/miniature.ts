/** Fitting a graph into a small picture: names give way before the edges between them do. */
import { bounds, gapBetween, shortened, textWidth, type Box } from "./geometry";
import { restingLayout, type GraphNode, type Positions } from "./layout";

export const SMALL_FONT = 10.5;
const HALF_HEIGHT = 9;
const DOT = 3;
/** Enough for an arrow to be seen between two nodes. */
const ROOM = 14;
const LENGTHS = [26, 14, 10, 8, 6, 5, 4, 3];
const MOST_NAMED = 40;

export type Miniature = Map<string, Box & { label: string }>;

/** With the given positions if names stay readable there, else on a ring, else as dots. */
export function miniature(
  nodes: readonly GraphNode[],
  given: Positions | undefined,
  width: number,
  height: number,
): Miniature {
  const [own, ring] = [restingLayout(nodes, given), restingLayout(nodes)];
  const attempts = [
    ...LENGTHS.filter((length) => length >= 5).map((length) => [own, length] as const),
    ...LENGTHS.map((length) => [ring, length] as const),
  ];
  for (const [positions, length] of nodes.length <= MOST_NAMED ? attempts : []) {
    const boxes = squeezed(positions, labelsOf([...positions.keys()], length), width, height);
    if (!crowded([...boxes.values()])) return boxes;
  }
  return squeezed(own, [], width, height);
}

/** Beginnings read best, where they tell the names apart. */
function labelsOf(names: string[], length: number): string[] {
  const beginnings = names.map((name) =>
    [...name].length > length + 1 ? `${[...name].slice(0, length).join("")}.` : name,
  );
  return new Set(beginnings).size === names.length ? beginnings : names.map((name) => shortened(name, length + 1));
}

function squeezed(positions: Positions, labels: string[], width: number, height: number): Miniature {
  const span = bounds([...positions.values()].map((point) => ({ ...point, rx: 0, ry: 0 })));
  const ry = labels.length ? HALF_HEIGHT : DOT;
  const halfWidths = labels.map((label) => Math.max(ry, textWidth(label, SMALL_FONT) / 2 + 5));
  const spread = (offset: number, extent: number, room: number, margin: number) =>
    extent > 1 ? margin + (offset / extent) * (room - 2 * margin) : room / 2;
  return new Map(
    [...positions].map(([name, { x, y }], index) => {
      const rx = halfWidths[index] ?? DOT;
      return [
        name,
        {
          label: labels[index] ?? "",
          rx,
          ry,
          x: spread(x - span.left, span.width, width, rx + 1),
          y: spread(y - span.top, span.height, height, ry + 4),
        },
      ];
    }),
  );
}

function crowded(boxes: Box[]): boolean {
  return boxes.some((a, index) => boxes.slice(index + 1).some((b) => gapBetween(a, b) < ROOM));
}
