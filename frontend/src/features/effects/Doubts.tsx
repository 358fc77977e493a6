import type { Schemas } from "@/api/client";
import { inWords } from "@/graph";
import { select } from "@/session";
import { Button, count, listed, Loaded, Notice, Section, withArrows } from "@/ui";

import type { Choice } from "./choice";
import styles from "./Effects.module.css";
import { useDoubts } from "./queries";

type Doubt = Schemas["Doubt"];

const FIRST_SHOWN = 3;

const supposing = ({ kind, source, target, also_reversed }: Doubt) =>
  ({
    reversed: `Suppose that ${listed([{ source, target }, ...also_reversed].map(inWords), 3)} were reversed, which the data would not notice`,
    unexplained: `Suppose that a hidden cause is behind the unexplained association of ${source} and ${target}`,
    pruned: `Suppose that the pruned edge ${inWords({ source, target })} is real`,
  })[kind];

const oneOf = ({ length }: Doubt[], noun: string) => (length > 1 ? `one of ${count(length, noun)}` : `the ${noun}`);

export function Doubts({ adjustment }: { adjustment: Choice }) {
  return (
    <Section title="If the graph were a little different">
      <Loaded query={useDoubts(adjustment)}>{(found) => <Findings {...found} />}</Loaded>
    </Section>
  );
}

function Findings({ doubts, together }: Schemas["Doubts"]) {
  const breaking = doubts.filter(({ breaks }) => breaks);
  const harmless = (kind: Doubt["kind"]) => doubts.filter((doubt) => doubt.kind === kind && !doubt.breaks);
  const [reversed, unexplained, pruned] = [harmless("reversed"), harmless("unexplained"), harmless("pruned")];
  const survived = [
    reversed.length && `reversing ${listed(reversed.map(({ source, target }) => inWords({ source, target })))}`,
    unexplained.length && `a hidden cause behind ${oneOf(unexplained, "unexplained association")}`,
    pruned.length && `restoring ${oneOf(pruned, "pruned edge")}`,
  ].filter(Boolean);

  if (!doubts.length) {
    return <p className="muted">No edge can be reversed unnoticed, nothing is unexplained, and nothing was pruned.</p>;
  }
  return (
    <>
      {breaking.length > 0 && (
        <Notice tone="warn">{`The set fails after ${breaking.length} of ${count(doubts.length, "small change")}.`}</Notice>
      )}
      {breaking.slice(0, FIRST_SHOWN).map(breakage)}
      {breaking.length > FIRST_SHOWN && (
        <details>
          <summary>{breaking.length - FIRST_SHOWN} more</summary>
          <div className="stack">{breaking.slice(FIRST_SHOWN).map(breakage)}</div>
        </details>
      )}
      {survived.length > 0 && (
        <p className={styles.wrapping}>The set stays valid after any one of these: {survived.join("; ")}.</p>
      )}
      {!breaking.length && together && (
        <Notice
          tone="warn"
          title={`It fails if all those ${listed([...(unexplained.length ? ["hidden causes"] : []), ...(pruned.length ? ["pruned edges"] : [])])} are real`}
        >
          {together}
        </Notice>
      )}
    </>
  );
}

function breakage(doubt: Doubt) {
  return (
    <div key={JSON.stringify(doubt)} className="row top">
      <p className={`grow ${styles.wrapping}`}>
        {supposing(doubt)}. <span className="muted">{withArrows(doubt.breaks ?? "")}</span>
      </p>
      <Button small onPress={() => select(doubt.source, doubt.target)}>
        See the pair
      </Button>
    </div>
  );
}
