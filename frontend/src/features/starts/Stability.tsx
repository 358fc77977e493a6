import { useMemo, useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { pairKey, type Link } from "@/graph";
import { useMarks, useSession, useSessionQuery, type Marks } from "@/session";
import { Button, Checkbox, count, Failed, percent, Section, Select } from "@/ui";

import { JobProgress } from "./JobProgress";
import { useJobRequest, useJobs } from "./jobs";
import { PairTable } from "./PairTable";
import { algorithmOf, type Algorithm, type Start } from "./starts";

type Bootstrap = Schemas["Bootstrap"];

const ROUTE = "/api/v1/sessions/{session_id}/stability";
const RUNS = [50, 200, 1000].map((runs) => ({ value: String(runs), label: count(runs, "time") }));
const WORTH_DRAWING = 0.2;

export function Stability({ starts }: { starts: Start[] }) {
  const { path, canEdit } = useSession();
  const query = useSessionQuery("stability");
  const [runs, setRuns] = useState("200");
  const run = useJobRequest((algorithm: Algorithm) =>
    call(api.POST(ROUTE, { params: { path }, body: { algorithm, runs: Number(runs) } })),
  );
  const jobs = useJobs("bootstrap");
  const [chosenId, choose] = useState<string>();

  const bootstraps = query.data?.bootstraps.filter((each) => !each.outdated) ?? [];
  function bootstrapOf(start?: Start) {
    const own = bootstraps.filter((each) => JSON.stringify(each.options.algorithm) === JSON.stringify(start?.options));
    return own.find((each) => each.runs === Number(runs)) ?? own[0];
  }
  const chosen =
    starts.find(({ id }) => id === chosenId) ??
    starts.find(bootstrapOf) ??
    starts.find(({ algorithm }) => algorithm === "tabu") ??
    starts[0];
  const bootstrap = bootstrapOf(chosen);
  if (!chosen) return null;

  return (
    <Section
      title="Stability"
      hint="Repeat a search on resampled rows, to see which edges come back. The averaged graph joins the starts."
    >
      <div className="row">
        <Select
          className="grow"
          label="Search to repeat"
          hideLabel
          options={starts.map(({ id, label }) => ({ value: id, label }))}
          value={chosen.id}
          onChange={choose}
        />
        {canEdit && (
          <>
            <Select label="Runs" hideLabel options={RUNS} value={runs} onChange={setRuns} />
            <Button isPending={run.isPending} onPress={() => run.mutate(algorithmOf(chosen))}>
              Repeat
            </Button>
          </>
        )}
      </div>
      <JobProgress jobs={jobs} />
      {query.error && <Failed error={query.error} retry={() => void query.refetch()} />}
      {bootstrap && <Frequencies bootstrap={bootstrap} />}
    </Section>
  );
}

function Frequencies({ bootstrap: { edges, runs, block_length } }: { bootstrap: Bootstrap }) {
  const [onGraph, setOnGraph] = useState(false);
  const drawn = useSession().session.edges;
  useMarks(useMemo(() => (onGraph ? marksOf(edges, drawn) : null), [onGraph, edges, drawn]));
  return (
    <>
      <div className="row small">
        <span className="grow muted">
          {count(runs, "run")}
          {block_length && `, resampled in stretches of ${count(block_length, "row")}`}
        </span>
        <Checkbox label="Show on the graph" checked={onGraph} onChange={setOnGraph} />
      </div>
      <PairTable
        label="Stability of each edge"
        rows={edges}
        linkOf={(edge) => edge}
        columns={[
          {
            header: "Found",
            numeric: true,
            meaning: "The share of runs that join the pair, in either direction.",
            cell: (edge) => percent(edge.frequency),
          },
          {
            header: "This way",
            numeric: true,
            meaning: "Of those runs, the share that point this way. 50% says nothing about the direction.",
            cell: (edge) => percent(edge.direction),
          },
        ]}
      />
    </>
  );
}

/** A frequency is the pair's, so it goes on the graph's own edge, or else on a line with no arrow. */
function marksOf(edges: Bootstrap["edges"], drawn: readonly Link[]): Marks {
  const own = new Map(drawn.map(({ source, target, kind }) => [pairKey(source, target), { source, target, kind }]));
  const links = edges
    .filter(({ source, target, frequency }) => frequency >= WORTH_DRAWING || own.has(pairKey(source, target)))
    .map(({ source, target, frequency }) => ({
      ...(own.get(pairKey(source, target)) ?? { source, target, kind: "undirected" as const }),
      tone: "accent" as const,
      width: 0.5 + 3 * frequency,
      dashed: frequency <= 0.5,
      label: percent(frequency),
    }));
  return { links, legend: [{ text: "found again in resampled rows", tone: "accent" }] };
}
