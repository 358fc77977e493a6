import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { Badge, count, Loaded, OnDemand, Section } from "@/ui";

import { AnsweredPair } from "./AnsweredPair";
import { Blindness } from "./Blindness";
import { useDrafts } from "./drafts";
import { subjectKey, useComments, usePanel } from "./queries";
import { Thread } from "./Thread";

type Panel = Schemas["PanelView"];

export function OpenDisputes() {
  const open = usePanel().data?.pairs.filter(({ status }) => status === "disputed").length;
  return open ? <Badge tone="warn">{open}</Badge> : null;
}

export function DiscussTab() {
  return (
    <Loaded query={usePanel()}>
      {(panel) => (
        <>
          <Blindness panel={panel} />
          {!panel.blind && <Pairs panel={panel} />}
          <Threads panel={panel} />
        </>
      )}
    </Loaded>
  );
}

function Pairs({ panel }: { panel: Panel }) {
  const having = (status: string) =>
    panel.pairs
      .filter((pair) => pair.status === status)
      .map((pair) => <AnsweredPair key={subjectKey([pair.x, pair.y])} pair={pair} />);
  const disputes = having("disputed");
  return (
    <>
      <Section title="Disputes" hint={!disputes.length && "No two answers contradict each other."}>
        {disputes}
      </Section>
      <Settled title="Decided" pairs={having("decided")} />
      <Settled title="Agreed" pairs={having("agreed")} />
    </>
  );
}

function Settled({ title, pairs }: { title: string; pairs: ReactNode[] }) {
  return pairs.length > 0 && <OnDemand title={`${title}: ${count(pairs.length, "pair")}`}>{pairs}</OnDemand>;
}

function Threads({ panel }: { panel: Panel }) {
  const comments = useComments().data?.comments ?? [];
  const { drafts } = useDrafts();
  const subjects = new Map([...comments.toReversed(), ...drafts].map(({ subject }) => [subjectKey(subject), subject]));
  // A dispute shows its own thread.
  for (const { x, y, status } of panel.pairs) if (status === "disputed") subjects.delete(subjectKey([x, y]));
  return (
    <Section
      title="Comments"
      hint={!subjects.size && "Choose a variable, an edge or a pair on the graph to comment on it."}
    >
      {[...subjects].map(([key, subject]) => (
        <div key={key} className="card stack">
          <h3>{subject.join(" and ")}</h3>
          <Thread subject={subject} />
        </div>
      ))}
    </Section>
  );
}
