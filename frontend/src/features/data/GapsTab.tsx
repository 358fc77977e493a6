import type { Schemas } from "@/api/client";
import { Button, count, Empty, percent, Section, Table } from "@/ui";

import styles from "./data.module.css";

export function GapsTab({ preview, onDrop }: { preview?: Schemas["Preview"]; onDrop: (names: string[]) => void }) {
  const { preparation, gaps = [], n_complete } = preview ?? {};
  if (!preparation) return <Empty title="Choose variables and rows first" />;
  if (gaps.length === 0) return <Empty title="Nothing is missing">Every row has a value for every variable.</Empty>;
  const complete = n_complete ?? 0;
  return (
    <Section
      title={`${count(complete)} of ${count(preparation.n_rows, "row")} are complete (${percent(complete / preparation.n_rows)})`}
      hint="An effect uses the rows that are complete in the variables that it needs, so a gap in another costs it nothing."
    >
      <Table
        label="Missing values"
        rows={gaps}
        rowKey={({ name }) => name}
        columns={[
          { header: "Variable", cell: ({ name }) => <strong>{name}</strong> },
          { header: "Where, from first row to last", cell: ({ strip }) => <Strip shares={strip} /> },
          { header: "Missing", numeric: true, cell: ({ n_missing }) => count(n_missing) },
          {
            header: "Rows it costs",
            numeric: true,
            meaning: "Rows that lack only this variable. Dropping it makes them complete.",
            cell: ({ rows_lost }) => count(rows_lost),
          },
          {
            header: "Drop",
            hideHeader: true,
            cell: ({ name }) => (
              <Button small aria-label={`Drop ${name}`} onPress={() => onDrop([name])}>
                Drop
              </Button>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Strip({ shares }: { shares: number[] }) {
  const bars = shares.map((share, place) => (share ? `M${place} 1v${-Math.max(share, 0.08)}h1V1z` : ""));
  return (
    <svg className={styles.strip} viewBox={`0 0 ${shares.length} 1`} preserveAspectRatio="none" aria-hidden>
      <path d={bars.join("")} />
    </svg>
  );
}
