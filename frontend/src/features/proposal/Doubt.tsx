import { count, decimal, Explained, Notice, Notices } from "@/ui";

import type { Proposal } from "./proposal";

export function Doubt({ proposal, behind }: { proposal: Proposal; behind: boolean }) {
  const { doubt, edges, n_answers, questions_help } = proposal;
  return (
    <p className={behind ? "muted" : undefined} aria-busy={behind}>
      The data{n_answers > 0 && ` and ${count(n_answers, "answer")}`} support {count(edges.length, "edge")}.{" "}
      <Explained meaning="How many pairs the proposal is expected to have wrong: a missing, an extra or a reversed edge. It takes the model at its word: no hidden causes that nobody has named, and no feedback.">
        Doubt left: <strong className="number">{decimal(doubt, 1)}</strong> pairs
      </Explained>
      . {questions_help ? "More answers will lower it." : "More of your answers will hardly lower it."}
    </p>
  );
}

/** Why the probabilities are less than final, or lower than the rows alone would make them. */
export function Cautions({ proposal: { status, notices } }: { proposal: Proposal }) {
  return (
    <>
      {status !== "settled" && (
        <Notice tone="warn" title="The probabilities are provisional">
          {status === "sampling"
            ? "Independent runs of the sampler do not agree yet. They go on, and the numbers here follow."
            : "Independent runs of the sampler still disagree on some pairs. Tiers, more answers or fewer variables will help."}
        </Notice>
      )}
      {notices.length > 0 && (
        <details>
          <summary>{count(notices.length, "caution")} about the probabilities</summary>
          <div className="stack tight">
            <Notices notices={notices} />
          </div>
        </details>
      )}
    </>
  );
}
