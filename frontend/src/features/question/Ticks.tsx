import { useMemo, useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { useChange, useMarks, useSession } from "@/session";
import { Button, Checkbox, Form, Select, toggled } from "@/ui";

import { CONFIDENCES } from "./AnswerButtons";
import styles from "./Question.module.css";

type Request = Schemas["CausesRequest"];

interface TicksProps {
  variable: string;
  candidates: string[];
  onDone: () => void;
}

/** Which of these affect it? It takes one answer, so give each screen a key of its own. */
export function Ticks({ variable, candidates, onDone }: TicksProps) {
  const { path } = useSession();
  const [ticked, setTicked] = useState<string[]>([]);
  const [unsure, setUnsure] = useState<string[]>([]);
  const [confidence, setConfidence] = useState("");
  const answer = useChange((body: Request) =>
    call(api.POST("/api/v1/sessions/{session_id}/answers/causes", { params: { path }, body })),
  );
  useMarks(useMemo(() => ({ nodes: [{ name: variable, tone: "accent" as const }] }), [variable]));

  const busy = answer.isPending || answer.isSuccess;
  const give = (affected_by: string[], unsure: string[]) =>
    answer.mutate(
      {
        variable,
        affected_by,
        unsure,
        not_affected_by: candidates.filter((name) => !affected_by.includes(name) && !unsure.includes(name)),
        confidence: (confidence || null) as Request["confidence"],
      },
      { onSuccess: onDone },
    );
  function mark(name: string, affects: boolean, doubted: boolean) {
    setTicked(toggled(ticked, name, affects));
    setUnsure(toggled(unsure, name, doubted));
  }

  return (
    <Form onSubmit={() => busy || give(ticked, unsure)}>
      <h2 className={`${styles.question} ${styles.asked}`} aria-live="polite">
        <span>
          Which of these affect <b>{variable}</b>, directly or through other variables?
        </span>
      </h2>
      <div className={styles.order}>
        {candidates.map((name) => (
          <div key={name} className="row tight">
            <div className="grow">
              <Checkbox label={name} checked={ticked.includes(name)} onChange={(on) => mark(name, on, false)} />
            </div>
            <Button
              small
              variant={unsure.includes(name) ? "primary" : "quiet"}
              aria-label={`Not sure about ${name}`}
              aria-pressed={unsure.includes(name)}
              onPress={() => mark(name, false, !unsure.includes(name))}
            >
              Not sure
            </Button>
          </div>
        ))}
      </div>
      <p className="muted small">No tick means that it does not.</p>
      <div className="row wrap">
        <Button type="submit" variant="primary" isPending={busy}>
          {ticked.length ? "These do" : "None does"}
        </Button>
        <Button variant="quiet" isDisabled={busy} onPress={() => give([], candidates)}>
          Skip
        </Button>
        <span className="grow" />
        <Select
          label="How sure"
          hideLabel
          placeholder="How sure?"
          options={CONFIDENCES}
          value={confidence}
          onChange={setConfidence}
        />
      </div>
    </Form>
  );
}
