import { useEffect, useState, type ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { stopReading, useSession } from "@/session";
import { Button, Failed, Notice, Progress } from "@/ui";

import type { Choice } from "./choice";
import { range, significant } from "./numbers";
import { useEstimate } from "./queries";

export type Effect = Schemas["EffectView"];
export type Contrast = Schemas["ContrastView"];

/** After so many seconds the wait is worth a word, and the quick regression is shown meanwhile. */
const LONG = 2;

/** An estimate once it is there; until then, how the work goes and a way to stop it. */
export function Estimated({ choice, children }: { choice: Choice; children: (effect: Effect) => ReactNode }) {
  const { session } = useSession();
  const [cancelled, setCancelled] = useState<string>();
  const key = JSON.stringify(choice);
  const query = useEstimate(choice, cancelled !== key);
  const cancel = () => {
    setCancelled(key);
    void stopReading(session.id, "effect");
  };

  if (cancelled === key) {
    return (
      <Notice
        action={
          <Button small onPress={() => setCancelled(undefined)}>
            Estimate
          </Button>
        }
      >
        Cancelled.
      </Notice>
    );
  }
  if (query.error) return <Failed error={query.error} />;
  return (
    <>
      {query.isFetching && <Waiting choice={choice} quiet={Boolean(query.data)} onCancel={cancel} />}
      {query.data && children(query.data)}
    </>
  );
}

function Waiting({ choice, quiet, onCancel }: { choice: Choice; quiet: boolean; onCancel: () => void }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const flexible = !choice.estimator && !choice.instrument;
  const quick = useEstimate({ ...choice, estimator: "regression", by: null }, flexible && !quiet && seconds >= LONG);
  const meanwhile = flexible && !quiet ? quick.data?.contrasts[0]?.adjusted : undefined;
  if (quiet && seconds < LONG) return null;
  return (
    <div className="stack tight" role="status">
      <div className="row">
        <span className="grow muted">Estimating…{seconds >= LONG && ` ${seconds} s`}</span>
        <Button small onPress={onCancel}>
          Cancel
        </Button>
      </div>
      <Progress label="Estimating the effect" />
      {meanwhile && (
        <p className="muted small">
          The plain regression gives {significant(meanwhile.estimate)} ({range(meanwhile)}). Fitting flexible models of
          the outcome and the exposure, on five folds.
        </p>
      )}
    </div>
  );
}
