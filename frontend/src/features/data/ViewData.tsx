import type { Schemas } from "@/api/client";
import { useSession } from "@/session";
import { count, Notices, Section, Table } from "@/ui";

import { DownloadLink } from "./DownloadLink";
import { Histogram } from "./Histogram";
import { sessionPlotting } from "./ofSession";
import { PlotsTab } from "./PlotsTab";
import { Blocks } from "./Summary";

export function ViewData({ about }: { about: Schemas["SessionDataset"] }) {
  const { session } = useSession();
  return (
    <>
      <Section
        title={`${about.name}: ${count(session.n_rows)} of ${count(about.n_rows, "row")}`}
        actions={about.may_download && <DownloadLink />}
      >
        <Table
          label="Variables"
          rows={session.variables.filter(({ type }) => type !== "latent")}
          columns={[
            {
              header: "Variable",
              cell: ({ name, description }) => <strong title={description ?? undefined}>{name}</strong>,
            },
            { header: "Unit", cell: ({ unit }) => unit },
            { header: "Type", cell: ({ type }) => type },
            {
              header: "In the whole table",
              cell: ({ source, lag_of }) => {
                const column = [...(about.changed_columns ?? []), ...about.columns].find(
                  ({ name }) => name === (lag_of ?? source),
                );
                return column && <Histogram column={column} />;
              },
            },
            { header: "Missing", numeric: true, cell: ({ n_missing = 0 }) => count(n_missing) },
          ]}
        />
      </Section>
      <Blocks blocks={session.blocks ?? []} />
      <Notices notices={session.notices} />
      <PlotsTab {...sessionPlotting(session)} />
    </>
  );
}
