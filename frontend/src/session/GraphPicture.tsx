import { directedEnds, linkKey, type DrawnLink, type Link } from "@/graph";
import { inPicture } from "@/graph/picture";
import { LinkShape, NodeShape, NodeTag } from "@/graph/shapes";

import { useSession } from "./current";
import type { Marks } from "./focus";
import { usePicture } from "./layout";

interface GraphPictureProps {
  label: string;
  edges: readonly DrawnLink[];
  /** The edges that decide where nodes go, if not the session's. Pictures side by side should share them. */
  shapedBy?: readonly Link[];
  nodes?: Marks["nodes"];
  folds?: Record<string, string[]>;
  height: number | string;
  /** How high it may grow to keep the names of a tall graph readable. */
  mostHeight?: string;
}

const MARGIN = 10;
/** A small graph is not enlarged beyond a frame of this width, in its own units. */
const NARROWEST = 420;
/** The scale at which names are 12 pixels high. */
const READABLE = 0.8;

/** A graph on the session's variables, only to be looked at, as wide as its parent. */
export function GraphPicture({ label, edges, shapedBy, nodes = [], folds, ...size }: GraphPictureProps) {
  const { variables } = useSession().session;
  const unmeasured = new Set(variables.filter(({ type }) => type === "latent").map(({ name }) => name));
  const proposed = shapedBy && directedEnds(shapedBy);
  const { data: picture, settled } = usePicture(edges, { proposed, folds, alone: shapedBy !== undefined });
  const { left = 0, top = 0, width = 0, height: tall = 0 } = picture?.extent ?? {};
  const side = Math.max(MARGIN, (NARROWEST - width) / 2);

  return (
    <svg
      className="graph"
      role="img"
      aria-label={label}
      aria-busy={!settled}
      width="100%"
      style={{
        minHeight: size.height,
        maxHeight: size.mostHeight ? `min(${READABLE * tall}px, ${size.mostHeight})` : size.height,
      }}
      viewBox={`${left - side} ${top - MARGIN} ${width + 2 * side} ${tall + 2 * MARGIN}`}
    >
      {picture && inPicture(picture, edges).map((edge) => <LinkShape key={linkKey(edge)} {...edge} />)}
      {[...(picture?.boxes ?? [])].map(([name, box]) => {
        const mark = nodes.find((node) => node.name === name);
        return (
          <g key={name}>
            <NodeShape box={box} latent={unmeasured.has(name)} tone={mark?.tone} tagged={Boolean(mark?.label)} />
            {mark?.label && (
              <NodeTag box={box} tone={mark.tone}>
                {mark.label}
              </NodeTag>
            )}
            <title>{box.members.join(", ") || name}</title>
          </g>
        );
      })}
    </svg>
  );
}
