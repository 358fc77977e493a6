import { Download, FileText, Image } from "lucide-react";
import { useState } from "react";

import { useVerdict } from "@/features/associations/Verdict";
import { Headline } from "@/features/effects/Headline";
import { FigureDialog } from "@/features/exchange/FigureDialog";
import { useWaitingProposal } from "@/features/proposal/proposal";
import { ReviewButton } from "@/features/proposal/ReviewButton";
import { useSession } from "@/session";
import { Button, count, Notice, Section } from "@/ui";

import { Grounds } from "./Grounds";
import styles from "./Result.module.css";
import { ResultGraph } from "./ResultGraph";

/** The answer, its graph, what it rests on, and the ways to take it along. */
export function Result() {
  const { session, hasData } = useSession();
  const { exposure, outcome, edges, variables } = session;
  const [proposal, verdict] = [useWaitingProposal(), useVerdict()];
  // The one that was just accepted stays in hand until the next arrives.
  const waiting = proposal?.revision === session.revision ? proposal : undefined;
  const proposed = edges.length ? undefined : waiting;
  const [exporting, setExporting] = useState(false);
  const address = `/api/v1/sessions/${session.id}`;
  const ofEffect = hasData && exposure && outcome;

  return (
    <main className={styles.result}>
      <div className="stack loose">
        <section className="stack" aria-label="Answer">
          <h2 className={styles.title}>
            {ofEffect
              ? `The ${session.estimand?.effect === "direct" ? "direct " : ""}effect of ${exposure} on ${outcome}`
              : `A ${proposed ? "proposed " : ""}graph of ${count(variables.length, "variable")} and ${count((proposed ?? session).edges.length, "edge")}`}
          </h2>
          {waiting && (
            <Notice tone="accent" action={<ReviewButton />}>
              {`The proposal has ${count(waiting.changes.length, "change")} that the graph lacks. The figure and the report show only what you have accepted.`}
            </Notice>
          )}
          {ofEffect ? <Headline /> : edges.length > 0 && verdict && <Notice tone={verdict.tone}>{verdict.says}</Notice>}
        </section>
        {!ofEffect && <Grounds />}
        <Section title="Take it with you">
          <div className="row wrap">
            <a
              className="button"
              data-variant={waiting ? undefined : "primary"}
              href={`${address}/report`}
              target="_blank"
            >
              <FileText size={16} />
              Open the report
            </a>
            <a className="button" href={`${address}/export?format=report`} download>
              <Download size={16} />
              Save the report
            </a>
            <Button icon={Image} onPress={() => setExporting(true)}>
              Figure…
            </Button>
          </div>
        </Section>
      </div>
      <div className="stack loose">
        <ResultGraph proposed={proposed} />
        {ofEffect && <Grounds tests={edges.length ? verdict?.says : undefined} />}
      </div>
      {exporting && <FigureDialog onClose={() => setExporting(false)} />}
    </main>
  );
}
