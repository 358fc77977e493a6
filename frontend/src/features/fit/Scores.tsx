import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { useAtRevision, useSession } from "@/session";
import { count, decimal, Loaded, Section, Segmented, Select, Table, type Column } from "@/ui";

import { Clipped } from "./Clipped";
import styles from "./Fit.module.css";

type Score = Schemas["DetailedScore"];
type Fit = Pick<Score, "train" | "validation">;

const SPLITS = {
  own: { label: "The session's split", validation: null },
  halves: { label: "Random halves", validation: { kind: "halves" } },
  two: { label: "2 blocks in order", validation: { kind: "blocks", count: 2 } },
  five: { label: "5 blocks in order", validation: { kind: "blocks", count: 5 } },
  ten: { label: "10 blocks in order", validation: { kind: "blocks", count: 10 } },
} as const;

const VIEWS = [
  { value: "blocks", label: "By block" },
  { value: "variables", label: "By variable" },
] as const;

const MOST_BLOCK_COLUMNS = 5;

export function Scores({ own }: { own: Score }) {
  const { path } = useSession();
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>("blocks");
  const [split, setSplit] = useState<keyof typeof SPLITS>("own");
  const { validation } = SPLITS[split];
  const other = useAtRevision(
    ["cross-validation", split],
    (signal) =>
      call(
        api.POST("/api/v1/sessions/{session_id}/cross-validation", {
          params: { path },
          body: validation ?? { kind: "auto" },
          signal,
        }),
      ),
    { enabled: validation !== null },
  );
  const shown = (score: Score) => (view === "blocks" ? <ByBlock score={score} /> : <ByVariable score={score} />);

  return (
    <Section title="Held-out fit" hint="Each block is left out in turn, and predicted from the others.">
      <div className="row">
        <Segmented label="Scores" options={VIEWS} value={view} onChange={setView} />
        <span className="grow" />
        <Select
          label="Try another split"
          hideLabel
          options={Object.entries(SPLITS).map(([value, { label }]) => ({ value: value as keyof typeof SPLITS, label }))}
          value={split}
          onChange={setSplit}
        />
      </div>
      {validation ? <Loaded query={other}>{shown}</Loaded> : shown(own)}
    </Section>
  );
}

function HeldOut({ value, digits }: { value: number | null | undefined; digits?: number }) {
  return <span className={value != null && value < 0 ? styles.failing : undefined}>{decimal(value, digits)}</span>;
}

const FIT_COLUMNS: Column<Fit>[] = [
  {
    header: "Fit",
    meaning: "Adjusted R² on the rows that were fitted.",
    numeric: true,
    cell: (row) => decimal(row.train),
  },
  {
    header: "Held-out",
    meaning: "The same on the rows left out. Below 0, their own mean would have predicted them better.",
    numeric: true,
    cell: (row) => <HeldOut value={row.validation} />,
  },
];

function ByBlock({ score }: { score: Score }) {
  const rows = score.blocks.map((block, index) => ({ ...block, label: `${index + 1}. ${block.label}` }));
  const mean = { ...score, label: "Mean", n_rows: 0 };
  return (
    <Table<(typeof rows)[number]>
      label="Fit by block"
      rows={[...rows, mean]}
      rowProps={(row) => ({ className: row === mean ? styles.total : undefined })}
      columns={[
        { header: "Block", cell: (row) => row.label },
        { header: "Rows", numeric: true, cell: (row) => row !== mean && count(row.n_rows) },
        ...FIT_COLUMNS,
      ]}
    />
  );
}

function ByVariable({ score }: { score: Score }) {
  type Row = Score["variables"][number];
  const loss = (row: Fit) => (row.train ?? 0) - (row.validation ?? 0);
  const children = score.variables.filter((row) => row.train !== 0).toSorted((a, b) => loss(b) - loss(a));
  const worstBlocks = score.blocks
    .map((block, index) => ({ ...block, index }))
    .toSorted((a, b) => loss(b) - loss(a))
    .slice(0, MOST_BLOCK_COLUMNS)
    .toSorted((a, b) => a.index - b.index);
  if (!children.length) return <p className="muted">No variable has a parent yet.</p>;
  return (
    <div className={styles.scrolling} role="group" aria-label="Variables" tabIndex={0}>
      <Table<Row>
        label="Fit by variable"
        rows={children}
        columns={[
          { header: "Variable", cell: (row) => <Clipped>{row.name}</Clipped> },
          ...FIT_COLUMNS,
          ...worstBlocks.map(({ label, index }) => ({
            header: `#${index + 1}`,
            meaning: `Held-out fit in block ${index + 1}: ${label}`,
            numeric: true,
            cell: (row: Row) => <HeldOut value={row.blocks[index]} digits={2} />,
          })),
        ]}
      />
    </div>
  );
}
