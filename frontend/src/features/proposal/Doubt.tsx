import { count, decimal, Explained, FoldedNotices, listed, Notice } from "@/ui";

import type { Proposal } from "./proposal";

const MOST_LISTED = 8;

export function Doubt({ proposal, behind }: { proposal: Proposal; behind: boolean }) {
  const { doubt, edges, n_answers, unseen_edges, weakest_visible } = proposal;
  return (
    <p className={behind ? "muted" : undefined} aria-busy={behind}>
      The data{n_answers > 0 && ` and ${count(n_answers, "answer")}`} support {count(edges.length, "edge")}.{" "}
      <Explained meaning="How many pairs the proposal is expected to have wrong: a missing, an extra or a reversed edge (the expected SHD). It takes the model at its word: no hidden causes that nobody has named, and no feedback.">
        Doubt left: <strong className="number">{decimal(doubt, 1)}</strong> pairs
      </Explained>
      , of which {decimal(unseen_edges, 1)} are edges too weak to see. These rows can show an edge whose{" "}
      <Explained meaning="The correlation that is left once the other causes are held fixed. Between categories with many levels an edge must be stronger.">
        partial correlation
      </Explained>{" "}
      is about {decimal(weakest_visible, 2)} or more.
    </p>
  );
}

/** The answers that the proposal goes against. */
export function Overruled({ proposal: { overruled } }: { proposal: Proposal }) {
  if (!overruled.length) return null;
  const said = overruled.map(({ said, author, mine }) => `${said} (${mine ? "you" : author})`);
  return (
    <Notice tone="warn" title={`It goes against ${count(overruled.length, "answer")}`}>
      {`${listed(said, MOST_LISTED)}. To insist, draw or remove the edge yourself.`}
    </Notice>
  );
}

/** Why the probabilities are less than final, or may mislead. */
export function Cautions({ proposal: { status, notices } }: { proposal: Proposal }) {
  return (
    <>
      {status !== "settled" && (
        <Notice tone="warn" title="The probabilities are provisional">
          {status === "sampling"
            ? "Independent runs of the sampler do not agree yet. They go on, and the numbers here follow."
            : "Independent runs of the sampler still disagree on some pairs. An order in time, more answers or fewer variables will help."}
        </Notice>
      )}
      <FoldedNotices notices={notices} summary={`${count(notices.length, "caution")} about the probabilities`} />
    </>
  );
}
