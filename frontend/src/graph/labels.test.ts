import { expect, test } from "vitest";

import { gapBetween, route, stroke, type Point } from "./geometry";
import { labelBox, withClearLabels } from "./labels";
import { nodeBox } from "./layout";

function line(start: Point, end: Point) {
  const [from, to] = [nodeBox("a", start), nodeBox("b", end)];
  return { label: "0.23", paths: stroke(route(from, to, []), from, to, 1, 11) };
}

const boxOf = ({ label, paths }: ReturnType<typeof line>) => labelBox(label, paths.middle);

test("a label stays where it is until a line crosses there", () => {
  const level = line({ x: 0, y: 0 }, { x: 400, y: 0 });
  expect(withClearLabels([level], [])).toEqual([level]);

  const { x } = level.paths.middle;
  const boxes = withClearLabels([level, line({ x, y: -100 }, { x, y: 150 })], []).map(boxOf);
  expect(boxes.filter((box) => Math.abs(box.x - x) < box.rx && Math.abs(box.y) < box.ry)).toEqual([]);
});

test("the label of a short edge gives way to its node's tag", () => {
  const [short, tag] = [line({ x: 0, y: 0 }, { x: -60, y: 81 }), labelBox("exposure", { x: 0, y: 23.5 })];
  const covers = (drawn: typeof short) => gapBetween(boxOf(drawn), tag) < 0;
  expect([short, ...withClearLabels([short], [tag])].map(covers)).toEqual([true, false]);
});
