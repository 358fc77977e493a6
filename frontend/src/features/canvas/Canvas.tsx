import { useMemo, useRef } from "react";

import type { Box } from "@/graph/geometry";
import { FONT_SIZE, nodeBox } from "@/graph/layout";
import { usePositions } from "@/session";

import styles from "./Canvas.module.css";
import { useGestures } from "./gestures";
import { Legend } from "./Legend";
import { DrawnEdge, Links } from "./Links";
import { Nodes } from "./Nodes";
import { Tools } from "./Tools";
import { useViewport } from "./viewport";

export function Canvas() {
  const frame = useRef<SVGSVGElement>(null);
  const positions = usePositions();
  const resting = useMemo(
    () => new Map([...positions].map(([name, point]) => [name, nodeBox(name, point)])),
    [positions],
  );
  const viewport = useViewport(frame, resting);
  const { gesture, handlers } = useGestures(viewport, resting);

  const moving = gesture?.kind === "move" ? gesture : null;
  const boxes = useMemo<ReadonlyMap<string, Box>>(
    () => (moving ? new Map(resting).set(moving.name, nodeBox(moving.name, moving.to)) : resting),
    [resting, moving],
  );
  const drawing = gesture?.kind === "draw" ? gesture : null;
  const { x, y, scale } = viewport.view;

  return (
    <section className={styles.canvas} aria-label="Graph">
      <Tools viewport={viewport} />
      <svg
        ref={frame}
        className={`graph ${styles.drawing}`}
        fontSize={FONT_SIZE}
        data-gesture={gesture?.kind}
        {...handlers}
      >
        {viewport.ready && (
          <g transform={`translate(${x} ${y}) scale(${scale})`}>
            <Links boxes={boxes} />
            {drawing && <DrawnEdge gesture={drawing} boxes={boxes} />}
            <Nodes boxes={boxes} target={drawing?.target} />
          </g>
        )}
      </svg>
      <Legend />
    </section>
  );
}
