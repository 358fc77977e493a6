import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { pairKey } from "@/graph";
import { useChange, useSession } from "@/session";
import { Button, Field, Form, Select } from "@/ui";
import { useShortcuts } from "@/ui/useShortcuts";

import styles from "./Question.module.css";

type Request = Schemas["AnswerRequest"];
type Answer = Request["answer"];

export function useAnswer(shows?: string) {
  const { path } = useSession();
  return useChange(
    (body: Request) => call(api.POST("/api/v1/sessions/{session_id}/answers", { params: { path }, body })),
    { shows },
  );
}

interface AnswerButtonsProps {
  x: string;
  y: string;
  answer: ReturnType<typeof useAnswer>;
  /** Answers that the knowledge excludes, with the reason. */
  ruledOut?: Record<string, string>;
  /** The answer that this user has given before. */
  given?: Answer;
  busy: boolean;
}

const BLANK = { note: "", confidence: "", how: "", cause: "", askingCause: false };
const HOW = [
  { value: "direct", label: "Directly" },
  { value: "indirect", label: "Only through others" },
];
export const CONFIDENCES = [
  { value: "guess", label: "A guess" },
  { value: "likely", label: "Likely" },
  { value: "certain", label: "Certain" },
];

export function AnswerButtons({ x, y, answer, ruledOut = {}, given, busy }: AnswerButtonsProps) {
  const { variables } = useSession().session;
  // A note belongs to its pair. A key on this component would do that too, but lose the focus with each question.
  const [draft, setDraft] = useState({ ...BLANK, pair: "" });
  const own = draft.pair === pairKey(x, y) ? draft : BLANK;
  const write = (changes: Partial<typeof BLANK>) => setDraft({ ...own, ...changes, pair: pairKey(x, y) });

  function give(chosen: Answer) {
    if (busy || ruledOut[chosen]) return;
    if (chosen === "common_cause" && !own.askingCause) return write({ askingCause: true });
    const cause = (chosen === "common_cause" && own.cause) || null;
    const confidence = (own.confidence || null) as Request["confidence"];
    const directed = chosen === "x_causes_y" || chosen === "y_causes_x";
    const direct = directed && own.how ? own.how === "direct" : null;
    answer.mutate(
      { x, y, answer: chosen, cause, direct, confidence, note: own.note || null },
      { onSuccess: () => write(BLANK) },
    );
  }

  const choices: [Answer, string][] = [
    ["x_causes_y", `${x} affects ${y}`],
    ["y_causes_x", `${y} affects ${x}`],
    ["neither", "Neither"],
    ["common_cause", "Common cause"],
    ["unsure", "Not sure"],
  ];
  useShortcuts(Object.fromEntries(choices.map(([value], index) => [index + 1, () => give(value)])));

  return (
    <div className="stack">
      <div className={styles.answers} role="group" aria-label="Your answer">
        {choices.map(([value, text], index) => (
          <button
            key={value}
            className="button"
            aria-keyshortcuts={String(index + 1)}
            aria-pressed={given && value === given}
            disabled={Boolean(ruledOut[value])}
            onClick={() => give(value)}
          >
            <kbd aria-hidden>{index + 1}</kbd>
            <span>{text}</span>
          </button>
        ))}
      </div>
      {choices.map(
        ([value, text]) =>
          ruledOut[value] && (
            <p key={value} className="muted small">
              “{text}” is ruled out: {ruledOut[value]}.
            </p>
          ),
      )}
      {own.askingCause && (
        <Form className="row bottom" onSubmit={() => give("common_cause")}>
          <Select
            className="grow"
            label="What affects both?"
            autoFocus
            placeholder="Something not measured here"
            options={variables.map(({ name }) => name).filter((name) => name !== x && name !== y)}
            value={own.cause}
            onChange={(cause) => write({ cause })}
          />
          <Button type="submit" variant="primary">
            Answer
          </Button>
        </Form>
      )}
      <div className="row wrap">
        <Select
          className="grow"
          label="Direct or indirect"
          hideLabel
          placeholder="Directly or not?"
          options={HOW}
          value={own.how}
          onChange={(how) => write({ how })}
        />
        <Select
          className="grow"
          label="How sure"
          hideLabel
          placeholder="How sure?"
          options={CONFIDENCES}
          value={own.confidence}
          onChange={(confidence) => write({ confidence })}
        />
      </div>
      <Field
        label="Reason"
        hideLabel
        placeholder="Your reason, if you like"
        value={own.note}
        onChange={(note) => write({ note })}
      />
    </div>
  );
}
