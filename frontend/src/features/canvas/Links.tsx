import { Pin } from "lucide-react";
import { memo } from "react";

import { inWords, leadsTo, linkKey, pairKey } from "@/graph";
import { paths, straight, type Point } from "@/graph/geometry";
import { textWidth } from "@/graph/names";
import { inPicture, type Boxes, type Course, type Picture } from "@/graph/picture";
import { LinkLabel, LinkShape } from "@/graph/shapes";
import { marksStore, usePreview, useSelection, useSession } from "@/session";
import { useStore } from "@/ui/store";

import styles from "./Canvas.module.css";
import type { Gesture } from "./gestures";
import { attendedNodes, CROWDED, type Line } from "./scene";

export const Links = memo(function Links({ picture, lines }: { picture: Picture; lines: readonly Line[] }) {
  const [marks, preview, selection] = [useStore(marksStore), usePreview(), useSelection()];
  const shown = inPicture(picture, lines);
  const chosen = selection.length === 2 && pairKey(...selection);
  const attended = attendedNodes(selection, marks.values(), shown.length);
  const elsewhere = ({ source, target, tone }: Line) =>
    preview ? shown.length > CROWDED && !tone : attended.size > 0 && !attended.has(source) && !attended.has(target);
  const drawn = shown.map((line) => ({ ...line, faint: line.faint || elsewhere(line) }));

  // Labels come last, so that no line strikes one through.
  return (
    <g aria-hidden>
      {drawn.map((line) => (
        <LineShape key={linkKey(line)} {...line} chosen={pairKey(line.source, line.target) === chosen} />
      ))}
      <g>{drawn.map((line) => line.labelAt && <Label key={linkKey(line)} {...line} at={line.labelAt} />)}</g>
    </g>
  );
});

const LineShape = memo(function LineShape(props: Line & Course & { chosen: boolean; folded: boolean }) {
  const { chosen, folded, ...line } = props;
  return (
    <g
      className={styles.line}
      data-source={folded ? undefined : line.source}
      data-target={folded ? undefined : line.target}
      data-edge={line.edge && inWords(line)}
      data-chosen={chosen || undefined}
    >
      {!folded && <path d={paths(line.route, 0).line} className={styles.halo} />}
      <LinkShape {...line} />
    </g>
  );
});

const PIN = 14;

function Label({ at, pinned, ...line }: Line & { at: Point }) {
  const words = textWidth(line.label ?? "", 12);
  return (
    <>
      {pinned && (
        <g className={styles.pin} transform={`translate(${at.x - words / 2} ${at.y})`}>
          <circle r={PIN / 2 + 1} />
          <Pin x={-6} y={-6} size={12} />
        </g>
      )}
      {line.label && <LinkLabel {...line} at={{ ...at, x: at.x + (pinned ? PIN / 2 : 0) }} />}
    </>
  );
}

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
  const end = (target !== undefined && boxes.get(target)) || to;
  const cyclic = target !== undefined && leadsTo(edges, target, name);
  const middle = { x: (from.x + end.x) / 2, y: (from.y + end.y) / 2 };
  return (
    <>
      <LinkShape route={straight(from, end)} tone={cyclic ? "bad" : "accent"} width={2.4} />
      {cyclic && <LinkLabel at={middle} tone="bad" label="closes a cycle" />}
    </>
  );
}
