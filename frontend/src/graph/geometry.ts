/** Where a node's outline and an edge's curve lie. Nodes are pills; edges bend around the nodes in their way. */

export interface Point {
  x: number;
  y: number;
}

/** A node by its centre, half width and half height. */
export interface Box extends Point {
  rx: number;
  ry: number;
}

export interface Curve {
  start: Point;
  control: Point;
  end: Point;
}

/** A picture whose corner is the origin. */
export interface Frame {
  width: number;
  height: number;
}

const LONGEST_LABEL = 26;
const CLEARANCE = 7;
const BENDS = [0, 10, 20, 32, 46, 62, 82, 106, 135];

/** Long names lose their middle: their ends tell depths and lags apart. */
export function shortened(name: string, most = LONGEST_LABEL): string {
  const letters = [...name];
  if (letters.length <= most) return name;
  const tail = Math.max(1, Math.floor((most - 1) * 0.4));
  return `${letters.slice(0, most - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}

/** An estimate, so that a layout is the same in every browser and before the font has loaded. */
export function textWidth(text: string, fontSize: number): number {
  const ems = (letter: string) =>
    /[ijlI.,:;'|!()ft 1]/.test(letter)
      ? 0.36
      : /[mwMW%@…\u2e80-\u{1faff}]/u.test(letter)
        ? 0.98
        : /[A-Z]/.test(letter)
          ? 0.71
          : 0.6;
  return [...text].reduce((sum, letter) => sum + ems(letter), 0) * fontSize;
}

export function boxAround(label: string, centre: Point, fontSize: number): Box {
  const ry = fontSize * 1.1;
  return { ...centre, rx: Math.max(ry * 1.35, textWidth(label, fontSize) / 2 + fontSize * 0.85), ry };
}

/** How far a point is outside a node; negative inside. */
export function distance(box: Box, point: Point): number {
  return Math.hypot(Math.max(Math.abs(point.x - box.x) - (box.rx - box.ry), 0), point.y - box.y) - box.ry;
}

/** How far two nodes are apart; negative where they overlap. */
export function gapBetween(a: Box, b: Box): number {
  return distance({ ...a, rx: a.rx + b.rx, ry: a.ry + b.ry }, b);
}

export function pointOn(curve: Curve, t: number): Point {
  return blossom(curve, t, t);
}

/** The control point of the part of a curve from `s` to `t`. */
function blossom({ start, control, end }: Curve, s: number, t: number): Point {
  const [a, b, c] = [(1 - s) * (1 - t), s * (1 - t) + t * (1 - s), s * t];
  return { x: a * start.x + b * control.x + c * end.x, y: a * start.y + b * control.y + c * end.y };
}

/**
 * The least bent curve from centre to centre that clears the other nodes, or else the one that hits fewest.
 * It is the same curve in both directions. `aside` leaves the usual curve to another edge of the same pair.
 * It does not bend out of a `frame`.
 */
export function route(from: Box, to: Box, nodes: Iterable<Box>, aside = false, frame?: Frame): Curve {
  if (from.x > to.x || (from.x === to.x && from.y > to.y)) {
    return { start: from, control: route(to, from, nodes, aside, frame).control, end: to };
  }
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [ux, uy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const bent = (bend: number): Curve => ({
    start: from,
    control: { x: (from.x + to.x) / 2 - uy * 2 * bend, y: (from.y + to.y) / 2 + ux * 2 * bend },
    end: to,
  });

  const bends = BENDS.filter((bend) => bend <= Math.max(32, length * 0.7))
    .flatMap((bend) => (bend ? [-bend, bend] : 0))
    .filter((bend) => !frame || within(frame, bent(bend)));
  const near: { node: Box; t: number; reach: number }[] = [];
  for (const node of nodes) {
    const t = ((node.x - from.x) * ux + (node.y - from.y) * uy) / length;
    const across = Math.abs((node.y - from.y) * ux - (node.x - from.x) * uy);
    const reach = (node.rx + CLEARANCE) / length;
    const close = t > -reach && t < 1 + reach && across < (bends.at(-1) ?? 0) + node.rx + CLEARANCE;
    if (close && node !== from && node !== to) near.push({ node, t, reach });
  }

  const best = (choices: number[]) => {
    let found = { bend: 0, hits: Infinity };
    for (const bend of choices) {
      const curve = bent(bend);
      let hits = 0;
      for (const { node, t, reach } of near) {
        if (touches(curve, node, t, reach) && ++hits >= found.hits) break;
      }
      if (hits < found.hits) found = { bend, hits };
      if (hits === 0) break;
    }
    return found.bend;
  };
  const usual = best(bends);
  return bent(aside ? best(bends.filter((bend) => Math.abs(bend - usual) >= 20)) : usual);
}

function within({ width, height }: Frame, curve: Curve): boolean {
  return [0.25, 0.5, 0.75].map((t) => pointOn(curve, t)).every(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
}

function touches(curve: Curve, node: Box, nearest: number, reach: number): boolean {
  const middle = pointOn(curve, nearest);
  if (Math.abs(middle.x - node.x) + Math.abs(middle.y - node.y) > 3 * (node.rx + CLEARANCE)) return false;
  const steps = Math.ceil((2 * node.rx) / node.ry);
  for (let step = -steps; step <= steps; step++) {
    const t = nearest + (reach * step) / steps;
    if (t > 0 && t < 1 && distance(node, pointOn(curve, t)) < CLEARANCE) return true;
  }
  return false;
}

/** Where the curve is `gap` outside a node, by bisection. */
function leaving(curve: Curve, node: Box, inside: number, outside: number, gap: number): number {
  for (let step = 0; step < 12; step++) {
    const middle = (inside + outside) / 2;
    if (distance(node, pointOn(curve, middle)) < gap) inside = middle;
    else outside = middle;
  }
  return outside;
}

export interface Stroke {
  line: string;
  heads: string;
  /** The part that is drawn as a line. */
  curve: Curve;
  middle: Point;
}

/** SVG paths for a curve between two outlines, with no, one or two arrowheads of length `size`. */
export function stroke(curve: Curve, from: Box, to: Box, heads: 0 | 1 | 2, size: number): Stroke {
  const meeting = (node: Box, end: 0 | 1, headed: boolean) => {
    if (!headed) return { t: leaving(curve, node, end, 1 - end, 0), head: "" };
    const touch = leaving(curve, node, end, 1 - end, size / 5);
    const tip = pointOn(curve, touch);
    const t = leaving(curve, { ...tip, rx: 0, ry: 0 }, touch, 1 - end, size);
    const back = pointOn(curve, t);
    const corner = (side: number) => at({ x: back.x + side * (tip.y - back.y), y: back.y - side * (tip.x - back.x) });
    return { t, head: `M${at(tip)}L${corner(0.38)}L${corner(-0.38)}Z` };
  };
  const [start, end] = [meeting(from, 0, heads > 1), meeting(to, 1, heads > 0)];
  const drawn = { start: pointOn(curve, start.t), control: blossom(curve, start.t, end.t), end: pointOn(curve, end.t) };
  return {
    line: `M${at(drawn.start)}Q${at(drawn.control)} ${at(drawn.end)}`,
    heads: start.head + end.head,
    curve: drawn,
    // Off centre, because on a ring the edges cross at their middles.
    middle: pointOn(drawn, 0.42),
  };
}

function at({ x, y }: Point): string {
  return `${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`;
}

export function bounds(boxes: Iterable<Box>): { left: number; top: number; width: number; height: number } {
  const all = [...boxes];
  if (!all.length) return { left: 0, top: 0, width: 0, height: 0 };
  const [left, top] = [Math.min(...all.map((box) => box.x - box.rx)), Math.min(...all.map((box) => box.y - box.ry))];
  const [right, bottom] = [
    Math.max(...all.map((box) => box.x + box.rx)),
    Math.max(...all.map((box) => box.y + box.ry)),
  ];
  return { left, top, width: right - left, height: bottom - top };
}
