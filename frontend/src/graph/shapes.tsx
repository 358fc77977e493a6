import "./graph.css";

import type { ComponentProps } from "react";

import type { Tone } from "@/ui";

import { route, stroke, type Box, type Frame, type Stroke } from "./geometry";
import { isDirected, pairKey, type Link } from "./links";

export interface Look {
  tone?: Tone;
  dashed?: boolean;
  width?: number;
  faint?: boolean;
  /** A few characters at the middle of the line. */
  label?: string;
}

export type DrawnLink = Link & Look;

export type Boxes = ReadonlyMap<string, Box>;

/** Gives each link's paths, or null where an end is not drawn. They are kept, as nodes move less than edges change. */
export function strokesAmong(boxes: Boxes, headSize: number, frame?: Frame) {
  const nodes = [...boxes.values()];
  const known = new Map<string, Stroke>();
  return ({ source, target, kind = "directed" }: Link, aside = false): Stroke | null => {
    const [from, to] = [boxes.get(source), boxes.get(target)];
    if (!from || !to) return null;
    const heads = ({ undirected: 0, directed: 1, two_headed: 2 } as const)[kind];
    const key = `${source}\0${target}\0${heads}${aside}`;
    const found = known.get(key) ?? stroke(route(from, to, nodes, aside, frame), from, to, heads, headSize);
    known.set(key, found);
    return found;
  };
}

/** Tells whether a link must keep clear of a directed edge between the same nodes. */
export function besideDirected(edges: readonly Link[]) {
  const joined = new Set(edges.filter(isDirected).map((edge) => pairKey(edge.source, edge.target)));
  return (link: Link) => link.kind === "two_headed" && joined.has(pairKey(link.source, link.target));
}

export function LinkShape({ line, heads, middle, tone, dashed, width, faint, label }: Stroke & Look) {
  return (
    <g className="link" data-tone={tone} data-faint={faint || undefined}>
      <path d={line} strokeWidth={width} strokeDasharray={dashed ? "6 5" : undefined} />
      {heads && <path d={heads} className="head" />}
      <LinkLabel {...{ middle, tone, faint, label }} />
    </g>
  );
}

export function LinkLabel({ middle, tone, faint, label }: Pick<Stroke, "middle"> & Look) {
  return (
    label && (
      <text className="link-label" data-tone={tone} data-faint={faint || undefined} {...middle}>
        {label}
      </text>
    )
  );
}

type NodeProps = { box: Box; label: string; latent?: boolean; tone?: Tone } & ComponentProps<"g">;

export function NodeShape({ box: { x, y, rx, ry }, label, latent, tone, children, ...props }: NodeProps) {
  return (
    <g
      className="node"
      transform={`translate(${x} ${y})`}
      data-latent={latent || undefined}
      data-tone={tone}
      {...props}
    >
      <rect x={-rx} y={-ry} width={2 * rx} height={2 * ry} rx={ry} />
      <text>{label}</text>
      {children}
    </g>
  );
}
