import type { Schemas } from "@/api/client";
import { Slot } from "@/app/features";
import { useBehind, useProposal } from "@/features/proposal/proposal";
import { ResultLink } from "@/session/ResultLink";
import { count, decimal, Explained, Notice, withArrows } from "@/ui";

/** What her last answer changed, or why it changed nothing. */
function LastAnswer() {
  const query = useProposal();
  const [last, behind] = [query.data?.last_answer, useBehind(query)];
  if (!last) return null;
  return (
    <p className={behind ? "muted" : undefined} aria-live="polite" aria-busy={behind}>
      <span className="muted">You said: {last.said}.</span> {withArrows(last.consequence)}
    </p>
  );
}

/** Her last answer, and what all of them have come to. */
export function SoFar() {
  return (
    <>
      <LastAnswer />
      <Slot slot="progress" />
    </>
  );
}

/** The same, how much is left to gain, and when to stop. */
export function Progress({ screen, stop }: { screen: Schemas["Screen"]; stop: boolean }) {
  const left = Math.min(screen.left_to_gain ?? 0, useProposal().data?.doubt ?? Infinity);
  return (
    <>
      <SoFar />
      {stop ? (
        <Notice tone="good" title="You can stop here" action={<ResultLink />}>
          Further answers are hardly worth your time. You may go on if you like.
        </Notice>
      ) : (
        <p className="muted small">
          <Explained meaning="How many of the proposal’s expected errors would go if you knew who affects whom in every open pair. The rest of the doubt takes more rows.">
            Left to gain
          </Explained>
          : {left < 0.1 ? "under 0.1" : `about ${decimal(left, 1)}`} edges that answers could correct
          {screen.n_screens > 0 && `, after ${count(screen.n_screens, "screen")}`}.
        </p>
      )}
    </>
  );
}
