import { useState } from "react";

import { inWords, pairKey, type Link } from "@/graph";
import { select } from "@/session";
import { Button, count, Table, type Column } from "@/ui";

import styles from "./Starts.module.css";

const FIRST_ROWS = 8;
const MORE_ROWS = 50;

interface PairTableProps<Row> {
  label: string;
  rows: readonly Row[];
  linkOf: (row: Row) => Link;
  columns: Column<Row>[];
}

/** A row a pair, the first few at first. A pair's name leads to its evidence. */
export function PairTable<Row>({ label, rows, linkOf, columns }: PairTableProps<Row>) {
  const [most, setMost] = useState(FIRST_ROWS);
  const pair = (link: Link) => (
    <button
      className={`plain clip ${styles.pair}`}
      title={inWords(link)}
      onClick={() => select(link.source, link.target)}
    >
      {inWords(link)}
    </button>
  );
  return (
    <div className={styles.pairs}>
      <Table
        label={label}
        rows={rows.slice(0, most)}
        rowKey={(row) => pairKey(linkOf(row).source, linkOf(row).target)}
        columns={[{ header: "Pair", cell: (row) => pair(linkOf(row)) }, ...columns]}
      />
      {rows.length > most && (
        <Button small variant="quiet" onPress={() => setMost(most + MORE_ROWS)}>
          Show more ({count(rows.length - most)} left)
        </Button>
      )}
    </div>
  );
}
