/** Where the labels of lines go. One that sits on a crossing could be either line's. */
import { gapBetween, pointOn, textWidth, type Box, type Curve, type Point, type Stroke } from "./geometry";

const LABEL_FONT = 12;
const OTHER_PLACES = [0.52, 0.32, 0.62, 0.22, 0.72, 0.82];
const SPACING = 7;
/** Covering a node or a label by one unit is as bad as covering this many points of a line. */
const COVERING = 4;

export function labelBox(text: string, { x, y }: Point): Box {
  const ry = LABEL_FONT * 0.6;
  return { x, y, ry, rx: textWidth(text, LABEL_FONT) / 2 + ry / 2 };
}

function pointsAlong(curve: Curve): Point[] {
  const length = Math.ceil(Math.hypot(curve.end.x - curve.start.x, curve.end.y - curve.start.y) / SPACING);
  return Array.from({ length }, (_, step) => pointOn(curve, step / length));
}

/** Slides each label along its line, to where it covers the least of the `obstacles`, the labels and the lines. */
export function withClearLabels<Line extends { paths: Stroke; label?: string }>(
  lines: Line[],
  obstacles: Box[],
): Line[] {
  const taken = [...obstacles];
  const points = lines.map(({ paths }) => pointsAlong(paths.curve));

  function clutter(box: Box, own: number): number {
    let sum = 0;
    for (const other of taken) sum += COVERING * Math.max(0, -gapBetween(box, other));
    points.forEach((line, index) => {
      if (index === own) return;
      for (const { x, y } of line) if (Math.abs(x - box.x) < box.rx && Math.abs(y - box.y) < box.ry) sum++;
    });
    return sum;
  }

  return lines.map((line, index) => {
    const { label, paths } = line;
    if (!label) return line;
    let best = { middle: paths.middle, clutter: Infinity };
    for (const middle of [paths.middle, ...OTHER_PLACES.map((t) => pointOn(paths.curve, t))]) {
      const here = clutter(labelBox(label, middle), index);
      if (here < best.clutter) best = { middle, clutter: here };
      if (here === 0) break;
    }
    taken.push(labelBox(label, best.middle));
    return best.middle === paths.middle ? line : { ...line, paths: { ...paths, middle: best.middle } };
  });
}
