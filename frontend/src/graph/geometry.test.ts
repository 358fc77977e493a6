import { expect, test } from "vitest";

import { seededRandom } from "./annealing";
import { arrangedLayout } from "./arrange";
import { bounds, distance, pointOn, route, shortened, type Box, type Frame } from "./geometry";
import { nodeBox, restingLayout, type Positions } from "./layout";
import { miniature } from "./miniature";
import { cross } from "./untangle";

const named = (count: number) => Array.from({ length: count }, (_, index) => ({ name: `variable ${index}` }));
const boxesAt = (positions: Positions) => [...positions].map(([name, point]) => nodeBox(name, point));
const pairsOf = (boxes: Box[]) => boxes.flatMap((a, index) => boxes.slice(index + 1).map((b) => [a, b] as const));

function crossed(from: Box, to: Box, boxes: Box[]): Box[] {
  const curve = route(from, to, boxes);
  const points = Array.from({ length: 200 }, (_, step) => pointOn(curve, step / 200));
  return boxes.filter((box) => box !== from && box !== to && points.some((point) => distance(box, point) < 0));
}

test("an edge bends around the nodes in its way, and is straight otherwise", () => {
  const row = [0, 150, 300, 450].map((x) => nodeBox("VPD", { x, y: 0 })) as [Box, Box, Box, Box];
  expect(route(row[0], row[1], row).control).toEqual({ x: 75, y: 0 });
  expect(crossed(row[0], row[3], row)).toEqual([]);
});

test("an edge does not bend out of its picture", () => {
  const row = [30, 180, 330].map((x) => nodeBox("T", { x, y: 18 })) as [Box, Box, Box];
  const apex = (frame?: Frame) => pointOn(route(row[0], row[2], row, false, frame), 0.5).y;
  expect(apex()).toBeLessThan(0);
  expect(apex({ width: 360, height: 100 })).toBeGreaterThan(18 + row[1].ry);
});

test("a reversed edge keeps its curve, and a two-headed one beside it takes another", () => {
  const row = [0, 150, 300].map((x) => nodeBox("T", { x, y: 0 })) as [Box, Box, Box];
  expect(route(row[2], row[0], row).control).toEqual(route(row[0], row[2], row).control);
  expect(route(row[0], row[2], row, true).control).not.toEqual(route(row[0], row[2], row).control);
});

test.each([2, 3, 7, 12, 20])("no edge runs through a node of a ring of %i", (count) => {
  const boxes = boxesAt(restingLayout(named(count)));
  expect(pairsOf(boxes).flatMap(([from, to]) => crossed(from, to, boxes))).toEqual([]);
});

test.each([2, 5, 9, 16, 32, 33, 100])("%i resting nodes do not overlap", (count) => {
  const boxes = boxesAt(restingLayout([...named(count), { name: "hidden", type: "latent" }]));
  const overlapping = ([a, b]: readonly [Box, Box]) =>
    Math.abs(a.x - b.x) < a.rx + b.rx && Math.abs(a.y - b.y) < a.ry + b.ry;
  expect(pairsOf(boxes).filter(overlapping)).toEqual([]);
});

test("a new unmeasured variable moves no other", () => {
  const after = restingLayout([...named(5), { name: "hidden", type: "latent" }]);
  expect([...after].slice(0, 5)).toEqual([...restingLayout(named(5))]);
});

test("lagged copies stand in their variable's row, the past on the left", () => {
  const positions = restingLayout([
    { name: "T", source: "t" },
    { name: "NEE", source: "nee" },
    { name: "T[t-1]", source: "t@1", lag: 1, lag_of: "t" },
  ]);
  expect(positions.get("T[t-1]")?.y).toBe(positions.get("T")?.y);
  expect(positions.get("T[t-1]")?.x).toBeLessThan(positions.get("T")?.x as number);
  expect(positions.get("NEE")?.x).toBe(positions.get("T")?.x);
});

test("arranging puts a cause before its effect, whatever they are called", () => {
  const positions = arrangedLayout(
    [{ name: "__proto__" }, { name: "constructor" }],
    [{ source: "constructor", target: "__proto__" }],
    2,
  );
  expect(positions.get("constructor")?.x).toBeLessThan(positions.get("__proto__")?.x as number);
});

test("long names keep both ends", () => {
  expect(shortened("soil_temperature_at_depth_05cm", 16)).toBe("soil_temp…h_05cm");
});

test("a small planar graph is arranged with no crossing", () => {
  const edges = ["ab", "ae", "af", "bd", "bg", "ce", "cg", "de", "df"].map(([source = "", target = ""]) => ({
    source,
    target,
  }));
  const positions = arrangedLayout(
    [..."abcdefg"].map((name) => ({ name })),
    edges,
    1.8,
  );
  const lines = edges.map(
    ({ source, target }) => [nodeBox(source, positions.get(source)), nodeBox(target, positions.get(target))] as const,
  );
  expect(lines.filter((line) => lines.some((other) => cross(line, other)))).toEqual([]);
});

test("no edge runs through a node of a layout by time", () => {
  const nodes = ["Rg", "T", "VPD", "NEE"].flatMap((source) =>
    [0, 1, 2].map((lag) => ({ name: `${source}_lag${lag}`, lag, lag_of: source })),
  );
  const boxes = boxesAt(restingLayout(nodes));
  expect(pairsOf(boxes).flatMap(([from, to]) => crossed(from, to, boxes))).toEqual([]);
});

test.each([5, 7, 12, 60])("the nodes of a small picture of %i stay inside it", (count) => {
  const { left, top, width, height } = bounds(miniature(named(count), undefined, 200, 140).values());
  expect([left >= 0, top >= 0, left + width <= 200, top + height <= 140]).toEqual([true, true, true, true]);
});

test("a large graph is arranged with short edges that never point back, in little more room than it rests in", () => {
  const nodes = named(120);
  const random = seededRandom();
  const order = nodes
    .map(({ name }) => [random(), name] as const)
    .sort(([a], [b]) => a - b)
    .map(([, name]) => name);
  const edges = order
    .slice(1)
    .map((target, index) => ({ source: order[Math.floor(random() * (index + 1))] as string, target }));
  const [resting, arranged] = [restingLayout(nodes), arrangedLayout(nodes, edges, 1.6)];
  const spans = (positions: Positions) =>
    edges.map(({ source, target }) => {
      const [from, to] = [source, target].map((name) => nodeBox(name, positions.get(name))) as [Box, Box];
      return [to.x - from.x, to.y - from.y] as const;
    });
  const length = (positions: Positions) => spans(positions).reduce((sum, span) => sum + Math.hypot(...span), 0);

  expect(spans(arranged).filter(([across]) => across < 0)).toEqual([]);
  expect(length(arranged)).toBeLessThan(length(resting) / 2);
  expect(bounds(boxesAt(arranged)).width).toBeLessThan(1.2 * bounds(boxesAt(resting)).width);
  expect(new Set([...arranged.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(nodes.length);
});
