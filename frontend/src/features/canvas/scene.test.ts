import { expect, test } from "vitest";

import { inWords } from "@/graph/links";

import { markedLines, previewedLines } from "./scene";

const edge = (source: string, target: string) => ({ source, target, pinned: false });

test("marks from before a change bring back neither a removed edge nor an explained association", () => {
  const links = [
    { source: "b", target: "a", kind: "undirected" },
    { source: "a", target: "c", onEdge: true, tone: "warn" },
    { source: "b", target: "c", kind: "undirected" },
  ] as const;
  expect(markedLines([edge("a", "b")], [{ links }]).map(inWords)).toEqual(["b – c", "a → b"]);
});

test("a preview shows what would come and what would go, and a reversal once", () => {
  const lines = previewedLines([edge("a", "b"), edge("b", "c"), edge("c", "d")], {
    caption: "",
    edges: [edge("a", "b"), edge("c", "b")],
  });
  expect(lines.map((line) => [inWords(line), line.tone])).toEqual([
    ["c → d", "bad"],
    ["a → b", undefined],
    ["c → b", "good"],
  ]);
});

test("a proposed line with no direction takes the place of an association, and the others step back", () => {
  const links = [
    { source: "a", target: "b", kind: "undirected", tone: "accent" },
    { source: "b", target: "a", kind: "undirected", tone: "bad" },
    { source: "b", target: "c", kind: "undirected", tone: "bad" },
  ] as const;
  expect(markedLines([], [{ links }])).toMatchObject([
    { tone: "accent", faint: false },
    { target: "c", faint: true },
  ]);
});
