import { api, call } from "@/api/client";
import { useChange, useRevisionQuery, useSession } from "@/session";
import { Button, count, listed, Section } from "@/ui";

/** Editors reach only the columns that the session has used, until somebody who has the table opens more. */
export function OpenColumns() {
  const { path } = useSession();
  const about = useRevisionQuery("dataset").data;
  const open = useChange((columns: string[], base_revision) =>
    call(
      api.PUT("/api/v1/sessions/{session_id}/dataset/open-columns", {
        params: { path },
        body: { base_revision, columns },
      }),
    ),
  );
  if (!about?.shared) return null;
  const closed = about.columns.map(({ name }) => name).filter((name) => !about.open_columns.includes(name));
  return (
    <Section
      title="Columns"
      hint={
        closed.length
          ? `Editors can use the ${count(about.open_columns.length, "column")} that this session has used or that you opened, and cannot read ${listed(closed, 3)}.`
          : "Editors can use every column of the table."
      }
      actions={
        <Button small onPress={() => open.mutate([])}>
          Close those not in use
        </Button>
      }
    >
      {closed.length > 0 && (
        <details>
          <summary>Open a column to editors</summary>
          <div className="row tight wrap">
            <Button small onPress={() => open.mutate([...about.open_columns, ...closed])}>
              All
            </Button>
            {closed.map((name) => (
              <Button key={name} small onPress={() => open.mutate([...about.open_columns, name])}>
                {name}
              </Button>
            ))}
          </div>
        </details>
      )}
    </Section>
  );
}
