import { useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import { inWords } from "@/graph";
import { useMarks, useRevisionQuery } from "@/session";
import { count, decimal, Explained, Loaded, Section, Segmented, Table } from "@/ui";

import styles from "./Effects.module.css";
import { range, significant } from "./numbers";

type Scale = "standardised" | "raw";

const SCALES = [
  { value: "standardised", label: "Standardised" },
  { value: "raw", label: "Raw" },
] as const;
const WRITE = { standardised: (value: number | null) => decimal(value, 2), raw: significant };

/** More labels than this would hide the graph. */
const MOST_LABELS = 80;

export function Coefficients() {
  const [scale, setScale] = useState<Scale>("standardised");
  const query = useRevisionQuery("coefficients");
  const edges = query.data?.edges;
  useMarks(
    useMemo(
      () => ({
        links: (edges && edges.length <= MOST_LABELS ? edges : []).flatMap(({ source, target, [scale]: interval }) =>
          interval ? { source, target, label: WRITE[scale](interval.estimate), onEdge: true } : [],
        ),
        legend: edges?.length && edges.length <= MOST_LABELS ? [{ text: `numbers: ${scale} coefficients` }] : [],
      }),
      [edges, scale],
    ),
  );
  return (
    <Section
      title="Coefficients"
      hint="Each edge’s direct effect, by a regression that holds the target’s other causes fixed."
      actions={<Segmented label="Scale of the coefficients" options={SCALES} value={scale} onChange={setScale} />}
    >
      <Loaded query={query}>
        {({ edges }) => (
          <details>
            <summary>{count(edges.length, "edge")}, with intervals</summary>
            <Intervals edges={edges} scale={scale} />
          </details>
        )}
      </Loaded>
    </Section>
  );
}

function Intervals({ edges, scale }: { edges: Schemas["CoefficientView"][]; scale: Scale }) {
  return (
    <Table
      label="Coefficients"
      rows={edges}
      columns={[
        {
          header: "Edge",
          cell: (edge) => (
            <span className={styles.wrapping}>
              {inWords(edge)} {edge.contrast !== "per unit" && <span className="muted small">{edge.contrast}</span>}
            </span>
          ),
        },
        {
          header: "Coefficient",
          numeric: true,
          cell: ({ [scale]: interval, missing }) =>
            interval ? WRITE[scale](interval.estimate) : <Explained meaning={missing}>none</Explained>,
        },
        {
          header: "95% interval",
          numeric: true,
          cell: ({ [scale]: interval }) => interval && range(interval, WRITE[scale]),
        },
      ]}
    />
  );
}
