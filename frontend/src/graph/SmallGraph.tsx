import { useMemo, useRef } from "react";

import { useSize } from "@/ui/useSize";

import type { Box } from "./geometry";
import type { GraphNode, Positions } from "./layout";
import { linkKey } from "./links";
import { miniature, SMALL_FONT } from "./miniature";
import { besideDirected, LinkShape, NodeShape, strokesAmong, type DrawnLink } from "./shapes";

interface SmallGraphProps {
  label: string;
  nodes: readonly GraphNode[];
  edges: readonly DrawnLink[];
  /** From `usePositions`, so that it has the shape of the large graph. */
  positions?: Positions;
  height?: number;
}

/** A picture of a graph, as wide as its parent. Where names would not fit, nodes are dots. */
export function SmallGraph({ label, nodes, edges, positions, height = 170 }: SmallGraphProps) {
  const frame = useRef<SVGSVGElement>(null);
  const { width } = useSize(frame);
  const boxes = useMemo(() => miniature(nodes, positions, width, height), [nodes, positions, width, height]);
  const named = [...boxes.values()].some((box) => box.label);
  const strokeOf = useMemo(
    () => strokesAmong(boxes, !named ? 4 : width < 300 ? 6.5 : 9, { width, height }),
    [boxes, named, width, height],
  );
  const aside = besideDirected(edges);

  return (
    <svg
      ref={frame}
      className="graph"
      role="img"
      aria-label={label}
      width="100%"
      height={height}
      fontSize={SMALL_FONT}
      style={{ strokeWidth: named ? 1.2 : 0.8 }}
    >
      {width > 0 &&
        edges.map((edge) => {
          const paths = strokeOf(edge, aside(edge));
          return paths && <LinkShape key={linkKey(edge)} {...edge} {...paths} width={named ? edge.width : undefined} />;
        })}
      {width > 0 &&
        nodes.map(({ name, type }) => (
          <NodeShape
            key={name}
            box={boxes.get(name) as Box}
            label={boxes.get(name)?.label ?? ""}
            latent={type === "latent"}
          >
            <title>{name}</title>
          </NodeShape>
        ))}
    </svg>
  );
}
