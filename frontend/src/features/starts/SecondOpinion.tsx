import { api, call, type Schemas } from "@/api/client";
import { useSession, useSessionQuery } from "@/session";
import { Badge, Button, Failed, Notice, Section } from "@/ui";

import { JobProgress } from "./JobProgress";
import { useJobRequest, useJobs } from "./jobs";
import { PairTable } from "./PairTable";

type FciLink = Schemas["FciLink"];

const ROUTE = "/api/v1/sessions/{session_id}/second-opinion";
const HIDDEN_CAUSE = {
  indicated: { rank: 0, text: "indicated", tone: "warn" },
  possible: { rank: 1, text: "possible", tone: "plain" },
  not_indicated: { rank: 2, text: "no sign", tone: "plain" },
} as const;

function reading({ x, y, at_x, at_y }: FciLink): string {
  if (at_y !== "arrow") return at_x === "circle" ? "related, in any way" : "related by selection of rows";
  return { tail: `${x} affects ${y}`, circle: `${y} does not affect ${x}`, arrow: "neither affects the other" }[at_x];
}

export function SecondOpinion() {
  const { path, canEdit } = useSession();
  const query = useSessionQuery("second-opinion");
  const ask = useJobRequest(() => call(api.POST(ROUTE, { params: { path }, body: {} })));
  const jobs = useJobs("fci");
  const opinion = query.data?.opinion;
  const links = opinion?.links.toSorted(
    (a, b) => HIDDEN_CAUSE[a.hidden_cause].rank - HIDDEN_CAUSE[b.hidden_cause].rank,
  );

  return (
    <Section
      title="Hidden causes"
      hint="The starts suppose that every common cause is measured. FCI does not, and says where one may be missing. It reads the data alone, and one wrong test can mislead it."
      actions={
        canEdit && (
          <Button small isPending={ask.isPending} onPress={() => ask.mutate()}>
            Ask FCI
          </Button>
        )
      }
    >
      <JobProgress jobs={jobs} />
      {query.error && <Failed error={query.error} retry={() => void query.refetch()} />}
      {opinion?.outdated && <Notice>The data have changed since FCI ran. Ask it again.</Notice>}
      {opinion && !opinion.outdated && !links?.length && <Notice>FCI finds no two variables related.</Notice>}
      {!!links?.length && (
        <PairTable
          label="FCI's opinion"
          rows={links}
          linkOf={({ x, y }) => ({ source: x, target: y, kind: "undirected" })}
          columns={[
            { header: "FCI says", cell: reading },
            {
              header: "Hidden cause",
              cell: ({ hidden_cause }) => (
                <Badge tone={HIDDEN_CAUSE[hidden_cause].tone}>{HIDDEN_CAUSE[hidden_cause].text}</Badge>
              ),
            },
          ]}
        />
      )}
    </Section>
  );
}
