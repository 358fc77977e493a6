import { Pencil, X } from "lucide-react";
import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { select, useChange, useSession, useSessionQuery } from "@/session";
import { Badge, Button, Section, withArrows } from "@/ui";

type Given = Schemas["AnswerView"];

const AT_FIRST = 8;

export function useAnswers(): Given[] {
  const query = useSessionQuery("answers");
  return query.data?.answers ?? [];
}

/** This user's answers, the newest first. */
export function Answers() {
  const mine = useAnswers()
    .filter((given) => given.mine)
    .reverse();
  const [shown, setShown] = useState(AT_FIRST);
  if (!mine.length) return null;
  return (
    <Section title={`Your answers (${mine.length})`}>
      <AnswerList answers={mine.slice(0, shown)} changeable />
      {mine.length > shown && (
        <Button small variant="quiet" onPress={() => setShown(Infinity)}>
          Show all
        </Button>
      )}
    </Section>
  );
}

export function AnswerList({ answers, changeable }: { answers: Given[]; changeable?: boolean }) {
  const { path, canEdit } = useSession();
  const withdraw = useChange(({ x, y }: Given) =>
    call(api.DELETE("/api/v1/sessions/{session_id}/answers", { params: { path, query: { x, y } } })),
  );
  return (
    <ul className="list">
      {answers.map((given) => (
        <li key={`${given.voice}\0${given.x}\0${given.y}`} className="row tight">
          <div className="grow">
            {!changeable && <strong>{given.voice === "decision" ? "Decided" : given.author}: </strong>}
            {given.words} {given.confidence && <Badge>{given.confidence}</Badge>}{" "}
            {given.by_model && <Badge>language model</Badge>}
            {given.note && <p className="muted small">{given.note}</p>}
            {given.conflict && <p className="warn small">{withArrows(given.conflict)}</p>}
          </div>
          {changeable && (
            <Button
              small
              variant="quiet"
              icon={Pencil}
              label={`Change: ${given.words}`}
              onPress={() => select(given.x, given.y)}
            />
          )}
          {canEdit && given.mine && (
            <Button
              small
              variant="quiet"
              icon={X}
              label={`Withdraw: ${given.words}`}
              onPress={() => withdraw.mutate(given)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
