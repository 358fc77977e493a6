import { useEffect, useState } from "react";

import { editInWords, linkKey, pairKey, type DrawnLink, type Link } from "@/graph";
import { useSession } from "@/session";
import { GraphPicture } from "@/session/GraphPicture";
import { Button, count, Dialog, hedgedPercent, Loaded, Notice, Segmented, Table } from "@/ui";
import { useStore } from "@/ui/store";

import { Cautions, Doubt, Overruled } from "./Doubt";
import { chancesOf } from "./probabilities";
import { ProbabilityMatrix } from "./ProbabilityMatrix";
import { reviewing, useAccept, useBehind, useProposal, type Change, type Proposal } from "./proposal";
import styles from "./Proposal.module.css";

const VIEWS = [
  { value: "changes", label: "Changes" },
  { value: "matrix", label: "Matrix" },
] as const;

const FEW_VARIABLES = 10;

const edgeAfter = ({ op, source, target }: Change) =>
  op === "add" ? { source, target } : { source: target, target: source };

const close = () => reviewing.set(false);

/** Open while `reviewing`, over the graph or the result. */
export function Review() {
  useEffect(() => close, []);
  return useStore(reviewing) && <ProposalDialog onClose={close} />;
}

function ProposalDialog({ onClose }: { onClose: () => void }) {
  const {
    session: { blind, variables },
    canEdit,
  } = useSession();
  const query = useProposal();
  const behind = useBehind(query);
  const accept = useAccept();
  const [view, setView] = useState<"changes" | "matrix">("changes");
  const changes = query.data?.changes ?? [];
  const mayAccept = canEdit && !blind;
  const busy = accept.isPending || behind;

  const settled = changes.filter((change) => !change.direction_open);
  const open = changes.length - settled.length;
  const take = (some: Change[]) => () => accept.mutate(some, { onSuccess: onClose });

  // With open directions neither button is the main one: one guesses arrows, and the other leaves out sure edges.
  const footer = mayAccept && changes.length > 0 && (
    <>
      {open > 0 && (
        <p className={`warn small ${styles.open}`}>
          The direction of {count(open, "edge")} is still open. An answer or an order in time would settle it. Accepted,
          such an edge points its likelier way. Left out, its association stays unexplained.
        </p>
      )}
      {open > 0 && settled.length > 0 && (
        <Button isPending={busy} onPress={take(settled)}>
          Accept {count(settled.length, "settled change")}
        </Button>
      )}
      <Button variant={open ? undefined : "primary"} isPending={busy} onPress={take(changes)}>
        Accept {changes.length > 1 ? `all ${count(changes.length)} changes` : "the change"}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Proposal"
      width={variables.length > FEW_VARIABLES ? "full" : "wide"}
      onClose={onClose}
      footer={footer}
    >
      <Loaded query={query} loading="Weighing the evidence…">
        {(proposal) => (
          <>
            <div className="row">
              <div className="grow">
                <Doubt {...{ proposal, behind }} />
              </div>
              <Segmented label="Show" options={VIEWS} value={view} onChange={setView} />
            </div>
            <Cautions proposal={proposal} />
            <Overruled proposal={proposal} />
            {blind && (
              <Notice tone="accent">
                The panel is blind, so this rests on your answers alone. It can be accepted once they are revealed.
              </Notice>
            )}
            {view === "matrix" ? (
              <ProbabilityMatrix onChoose={onClose} />
            ) : (
              <div className={styles.review}>
                <SideBySide proposal={proposal} />
                <Changes proposal={proposal} busy={busy} onAccept={mayAccept ? (one) => accept.mutate([one]) : null} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function SideBySide({ proposal }: { proposal: Proposal }) {
  const { session } = useSession();
  const changes = new Map(proposal.changes.map((change) => [pairKey(change.source, change.target), change]));
  const open = proposal.changes.some((change) => change.direction_open);
  function drawn({ source, target, kind }: Link, tone: "bad" | "good"): DrawnLink {
    const change = changes.get(pairKey(source, target));
    if (!change) return { source, target, kind };
    const undecided = tone === "good" && change.direction_open;
    return {
      source,
      target,
      kind: undecided ? "undirected" : kind,
      tone,
      width: 1.8,
      dashed: undecided || tone === "bad",
    };
  }
  const picture = (label: string, edges: readonly Link[], tone: "bad" | "good") => (
    <figure className="card stack tight">
      <figcaption className="muted small">
        {label}
        {open && tone === "good" && " (dashed: direction open)"}
      </figcaption>
      <GraphPicture
        label={label}
        shapedBy={[...proposal.edges, ...session.edges]}
        height={session.edges.length ? 200 : 260}
        mostHeight={session.edges.length ? "40vh" : "54vh"}
        edges={edges.map((edge) => drawn(edge, tone))}
      />
    </figure>
  );
  if (!session.edges.length) return picture("The proposal", proposal.edges, "good");
  return (
    <div className={styles.beside}>
      {picture("The graph now", session.edges, "bad")}
      {picture("The proposal", proposal.edges, "good")}
    </div>
  );
}

interface ChangesProps {
  proposal: Proposal;
  busy: boolean;
  onAccept: ((change: Change) => void) | null;
}

function Changes({ proposal, busy, onAccept }: ChangesProps) {
  if (!proposal.changes.length) return <Notice tone="good">There is nothing to change in the graph.</Notice>;
  const chance = chancesOf(proposal);
  function doubt(change: Change) {
    const against = proposal.overruled.find(({ x, y }) => pairKey(x, y) === pairKey(change.source, change.target));
    if (change.by_test) return "Otherwise a test finds a glaring association";
    if (against) return <span className="warn">Against the answer that {against.said}</span>;
    if (!change.direction_open) return "";
    const { source, target } = edgeAfter(change);
    return `Direction open: the other way has ${hedgedPercent(chance(target, source) ?? 0)}`;
  }
  return (
    <Table
      label="Proposed changes"
      rows={proposal.changes}
      rowKey={linkKey}
      columns={[
        {
          header: "Change",
          cell: (change) => (
            <>
              {editInWords(change)}
              <p className="muted small">{doubt(change)}</p>
            </>
          ),
        },
        {
          header: "Probability",
          numeric: true,
          meaning: "That the pair is as the change would leave it, given the data, the knowledge and the answers.",
          cell: ({ probability }) => hedgedPercent(probability),
        },
        {
          header: "Accept",
          hideHeader: true,
          numeric: true,
          cell: (change) =>
            onAccept && (
              <Button
                small
                isDisabled={busy}
                aria-label={`Accept: ${editInWords(change)}`}
                onPress={() => onAccept(change)}
              >
                Accept
              </Button>
            ),
        },
      ]}
    />
  );
}
