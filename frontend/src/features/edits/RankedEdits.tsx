import { useState } from "react";

import type { Schemas } from "@/api/client";
import { editInWords, inWords, VERBS } from "@/graph";
import { previewingEdit, select, useEdit, useRevisionQuery, useSession } from "@/session";
import { Button, count, Empty, Loaded, Table, type Column } from "@/ui";

import styles from "./Edits.module.css";
import { useGains } from "./gains";

type Neighbour = Schemas["Neighbour"];

const AT_FIRST = 25;
const MOST = 400;

export function RankedEdits() {
  const { session, canEdit } = useSession();
  const [limit, setLimit] = useState(AT_FIRST);
  const query = useRevisionQuery("neighbours", { query: { limit } });
  const edit = useEdit();
  const gains = useGains(query.data?.neighbours[0]?.validation_gain);

  const columns: Column<Neighbour>[] = [
    {
      header: "Edit",
      cell: (row) => (
        <div className={styles.edit}>
          <Button small isDisabled={!canEdit} aria-label={editInWords(row)} onPress={() => edit.mutate(row)}>
            {VERBS[row.op]}
          </Button>
          <button className="plain" title="See the evidence" onClick={() => select(row.source, row.target)}>
            {inWords(row)}
          </button>
        </div>
      ),
    },
    {
      header: "Gain",
      numeric: true,
      meaning:
        "The change in held-out fit when a variable with no parents predicts its mean. Edits are ranked by this.",
      cell: ({ validation_gain: gain }) => (
        <span className={styles.gain} style={{ background: gains.colour(gain) }}>
          {gains.fineText(gain)}
        </span>
      ),
    },
    {
      header: "Held-out",
      numeric: true,
      meaning:
        "The change in the held-out fit of the header. It charges a variable’s first parent for any shift of its mean between blocks, so it can be far below the gain.",
      cell: (row) => <span className="muted">{gains.fineText(row.validation_delta)}</span>,
    },
    {
      header: "Fit",
      numeric: true,
      meaning: "The change in fit on the training rows.",
      cell: (row) => <span className="muted">{gains.fineText(row.train_delta)}</span>,
    },
  ];

  return (
    <Loaded query={query}>
      {({ neighbours, n_neighbours }) =>
        neighbours.length === 0 ? (
          <Empty title="No edit is possible">The knowledge leaves no edge to add, remove or reverse.</Empty>
        ) : (
          <>
            <Table
              label="Edits, the largest gain first"
              columns={columns}
              rows={neighbours}
              rowProps={(row) => previewingEdit(session.edges, row)}
            />
            <div className="row">
              <span className="muted small grow">
                {neighbours.length} of {count(n_neighbours, "edit")}
              </span>
              {n_neighbours > limit && limit < MOST && (
                <Button small onPress={() => setLimit(limit * 4)}>
                  Show more
                </Button>
              )}
            </div>
          </>
        )
      }
    </Loaded>
  );
}
