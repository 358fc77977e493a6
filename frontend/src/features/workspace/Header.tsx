import { ArrowLeft, Info } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";

import { Slot } from "@/app/features";
import { TopBar } from "@/app/Page";
import { useWaitingProposal } from "@/features/proposal/proposal";
import { useSession, type Session } from "@/session";
import { ResultLink } from "@/session/ResultLink";
import { Badge, Button, count, decimal, Figure, Notices, Popover } from "@/ui";

import { AboutDialog } from "./About";
import styles from "./Workspace.module.css";

export function Header({ onResult }: { onResult: boolean }) {
  const { session, hasData, canEdit } = useSession();
  const [about, setAbout] = useState(false);
  const waiting = useWaitingProposal();
  // Beside the proposal's figure, an empty graph's would be taken for the proposal's too.
  const ofGraph = !waiting || session.edges.length > 0;
  return (
    <TopBar>
      <div className={styles.title}>
        <h1>
          <button
            className="plain clip"
            title={`${session.name}: its name, and what the study is about`}
            onClick={() => setAbout(true)}
          >
            {session.name}
          </button>
        </h1>
        <p className="muted small clip">{hasData ? dataInWords(session) : "A drawing, with no data yet"}</p>
      </div>
      {hasData && !onResult && (
        <div className={styles.figures} role="group" aria-label="Figures">
          {ofGraph && (
            <>
              <Figure
                label="Fit"
                meaning="The share of each variable’s variation that its direct causes explain (adjusted R²), averaged over the variables. No value is good or bad in itself, and almost any edge raises it."
              >
                {decimal(session.score.train)}
              </Figure>
              <Figure
                label="Held-out fit"
                meaning="The same on rows that were left out of the fit (cross-validation). Good is close to the fit. Below 0, the rows’ own mean would predict them better than the graph."
              >
                {decimal(session.score.validation)}
              </Figure>
            </>
          )}
          {waiting && (
            <Figure
              label={`Fit of ${count(waiting.edges.length, "proposed edge")}`}
              meaning={`The fit that the graph will have once the proposal is accepted. Held out, it is ${decimal(waiting.score.validation)}.`}
            >
              {decimal(waiting.score.train)}
            </Figure>
          )}
          {ofGraph && <Slot slot="figures" />}
        </div>
      )}
      {!onResult && <Slot slot="status" />}
      <DataNotices />
      <span className="grow" />
      {!canEdit && <Badge>View only</Badge>}
      <div className={styles.actions}>
        <Slot slot="actions" />
      </div>
      {onResult ? (
        <Link href={`/sessions/${session.id}`} className="button">
          <ArrowLeft size={16} />
          Graph
        </Link>
      ) : (
        session.variables.length > 0 && <ResultLink>Result</ResultLink>
      )}
      {about && <AboutDialog onClose={() => setAbout(false)} />}
    </TopBar>
  );
}

/** What was decided or noticed about the data. */
function DataNotices() {
  const { notices, remarks } = useSession().session;
  const aboutData = notices.filter(({ message }) => remarks.every((remark) => remark.message !== message));
  if (!aboutData.length) return null;
  const label = count(aboutData.length, "notice");
  return (
    <Popover
      label="Notices about the data"
      trigger={
        <Button variant="quiet" small icon={Info} aria-label={`${label} about the data`}>
          {aboutData.length}
        </Button>
      }
    >
      <Notices notices={aboutData} />
    </Popover>
  );
}

function dataInWords({ n_rows, split_kind, blocks = [] }: Session): string {
  return `${count(n_rows, "row")} · ${split_kind === "halves" ? "random halves" : count(blocks.length, "block")}`;
}
