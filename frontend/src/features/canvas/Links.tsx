import { Pin } from "lucide-react";
import { memo, useMemo } from "react";

import { cycleClosedBy, inWords, linkKey, pairKey } from "@/graph";
import { route, stroke, type Stroke } from "@/graph/geometry";
import { withClearLabels } from "@/graph/labels";
import { besideDirected, LinkLabel, LinkShape, strokesAmong, type Boxes } from "@/graph/shapes";
import { marksStore, usePreview, useSelection, useSession } from "@/session";
import { useStore } from "@/ui/store";

import styles from "./Canvas.module.css";
import type { Gesture } from "./gestures";
import { attendedNodes, CROWDED, markedLines, previewedLines, tagsOf, type Line } from "./scene";

const HEAD_SIZE = 11;

export const Links = memo(function Links({ boxes }: { boxes: Boxes }) {
  const strokeOf = useMemo(() => strokesAmong(boxes, HEAD_SIZE), [boxes]);
  const { edges } = useSession().session;
  const [marks, preview, selection] = [useStore(marksStore), usePreview(), useSelection()];
  const lines = preview ? previewedLines(edges, preview) : markedLines(edges, marks.values());
  const aside = besideDirected(lines);
  const chosen = selection.length === 2 && pairKey(...selection);
  const attended = attendedNodes(selection, marks.values(), lines.length);
  const elsewhere = ({ source, target, tone }: Line) =>
    preview ? lines.length > CROWDED && !tone : attended.size > 0 && !attended.has(source) && !attended.has(target);

  const routed = lines.flatMap((line) => {
    const paths = strokeOf(line, aside(line));
    return paths ? { ...line, paths, faint: line.faint || elsewhere(line) } : [];
  });
  const drawn =
    routed.length > CROWDED ? routed : withClearLabels(routed, [...boxes.values(), ...tagsOf(marks.values(), boxes)]);

  // Labels come last, so that no line strikes one through.
  return (
    <g aria-hidden>
      {drawn.map((line) => (
        <LineShape key={linkKey(line)} {...line} chosen={pairKey(line.source, line.target) === chosen} />
      ))}
      <g>{drawn.map((line) => line.label && <LinkLabel key={linkKey(line)} {...line} middle={line.paths.middle} />)}</g>
    </g>
  );
});

const LineShape = memo(function LineShape({ paths, chosen, ...line }: Line & { paths: Stroke; chosen: boolean }) {
  const { x, y } = paths.middle;
  return (
    <g
      className={styles.line}
      data-source={line.source}
      data-target={line.target}
      data-edge={line.edge && inWords(line)}
      data-chosen={chosen || undefined}
    >
      <path d={paths.line} className={styles.halo} />
      <LinkShape {...line} {...paths} label={undefined} />
      {line.pinned && (
        <g className={styles.pin} transform={`translate(${x} ${line.label ? y - 18 : y})`}>
          <circle r={9} />
          <Pin x={-6} y={-6} size={12} />
        </g>
      )}
    </g>
  );
});

/** The edge under the pointer while it is being drawn. */
export function DrawnEdge({
  gesture: { name, to, target },
  boxes,
}: {
  gesture: Gesture & { kind: "draw" };
  boxes: Boxes;
}) {
  const { edges } = useSession().session;
  const from = boxes.get(name);
  if (!from) return null;
  const end = target === undefined ? undefined : boxes.get(target);
  const tip = end ?? { ...to, rx: 0, ry: 0 };
  const cyclic = target !== undefined && cycleClosedBy(edges, { op: "add", source: name, target }) !== null;
  const paths = stroke(route(from, tip, end ? boxes.values() : []), from, tip, 1, HEAD_SIZE);
  return (
    <LinkShape {...paths} tone={cyclic ? "bad" : "accent"} width={2.4} label={cyclic ? "closes a cycle" : undefined} />
  );
}
