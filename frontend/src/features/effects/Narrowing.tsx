import { useSession } from "@/session";
import { Section } from "@/ui";

import { storedChoice } from "./choice";
import { Headline } from "./Headline";
import { range, significant } from "./numbers";
import { useEstimate } from "./queries";
import { headlineOf } from "./Size";

function useIsAimed() {
  const { session, hasData } = useSession();
  return hasData && Boolean(session.exposure && session.outcome) && session.loop.strategy === "guided";
}

/** The chosen effect in one line, in sight while she answers. Its sign means nothing without the levels compared. */
export function NarrowingLine() {
  const { session } = useSession();
  const aimed = useIsAimed();
  const { data: effect, isFetching } = useEstimate({ ...storedChoice(session), by: null }, aimed);
  const first = effect?.contrasts.find(({ missing }) => !missing);
  if (!aimed || !effect || !first?.over_graphs) return null;
  const { exposure, outcome, level } = effect;
  const size = headlineOf(effect, first);
  return (
    <p className={isFetching ? "muted" : undefined}>
      So far, {exposure}
      {first.contrast !== "per unit" && ` (${first.contrast})`} on {outcome}:{" "}
      <strong className="number">{significant(size.estimate)}</strong> ({range(size)})
      {level !== null && ` in the probability that it is ${level}`}.
    </p>
  );
}

/** Under the question that is aimed at it: the chosen effect, whose interval narrows with the answers. */
export function Narrowing() {
  if (!useIsAimed()) return null;
  return (
    <Section title="Your effect so far">
      <Headline brief />
    </Section>
  );
}
