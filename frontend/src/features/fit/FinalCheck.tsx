import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { refresh, useSession, useSessionQuery } from "@/session";
import { Button, count, decimal, Dialog, Figure, Loaded, Notice, Notices, ProblemMessage, Section, when } from "@/ui";

import styles from "./Fit.module.css";
import { IndependenceTable, TestFigures } from "./Independences";

export function FinalCheck() {
  const { session, canEdit } = useSession();
  const [asking, setAsking] = useState(false);
  const query = useSessionQuery("final-checks");
  const unseen = query.data?.notices.every(({ code }) => code !== "locked_rows_seen");
  const locked = session.n_locked ?? 0;
  return (
    <Section
      title="Final check"
      hint={
        locked
          ? `${unseen ? "Kept out of every other number" : "Left out from now on"}: ${count(locked, "locked row")}.`
          : "A graph tuned on one table comes to fit its accidents. Lock a share of the rows under Data before you start, and judge the finished graph on them here."
      }
      actions={
        canEdit &&
        locked > 0 && (
          <Button small icon={Lock} onPress={() => setAsking(true)}>
            Run the final check
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {({ checks, notices }) => (
          <>
            <Notices notices={notices} tone="warn" />
            {checks.map((check) => (
              <Check key={check.number} check={check} />
            ))}
          </>
        )}
      </Loaded>
      {asking && (
        <Confirmation
          fair={query.data?.notices.length === 0 && query.data.checks.length === 0}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  );
}

function Check({ check }: { check: Schemas["FinalCheck"] }) {
  const { session } = useSession();
  return (
    <div className="card stack">
      <p className="muted small">
        By {check.author}, {when(check.at)}, on {count(check.n_rows, "row")}.
        {check.revision !== session.revision && " The session has changed since."}
      </p>
      <div className={styles.figures}>
        <Figure label="Held-out fit" meaning={`On the locked rows. The fit on the others is ${decimal(check.train)}.`}>
          {decimal(check.validation)}
        </Figure>
        <TestFigures found={check} />
      </div>
      {check.independences.length > 0 && (
        <details>
          <summary>Largest effects left</summary>
          <IndependenceTable rows={check.independences} />
        </details>
      )}
    </div>
  );
}

function Confirmation({ fair, onClose }: { fair: boolean; onClose: () => void }) {
  const { session, path } = useSession();
  // The check cannot be taken back, so it is not spent on a graph that a colleague changed behind this dialog.
  const [base_revision] = useState(session.revision);
  const changed = session.revision !== base_revision;
  const run = useMutation({
    mutationFn: () =>
      call(
        api.POST("/api/v1/sessions/{session_id}/final-checks", {
          params: { path },
          body: { base_revision },
        }),
      ),
    onSuccess: () => refresh(session.id).then(onClose),
  });
  return (
    <Dialog
      title="Run the final check?"
      onClose={onClose}
      footer={
        <>
          <Button onPress={onClose}>Not yet</Button>
          <Button variant="primary" isDisabled={changed} isPending={run.isPending} onPress={() => run.mutate()}>
            Check the graph
          </Button>
        </>
      }
    >
      <p>
        {fair
          ? "The locked rows are a fair judge only once."
          : "These rows have been seen before, so the check will be optimistic."}{" "}
        It goes into the history and cannot be undone, so run it when the graph is finished.
      </p>
      {changed ? (
        <Notice tone="warn">The session has changed meanwhile. Close this and look at the graph again.</Notice>
      ) : (
        <ProblemMessage error={run.error} />
      )}
    </Dialog>
  );
}
