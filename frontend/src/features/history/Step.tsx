import { useMutation } from "@tanstack/react-query";
import { History, X } from "lucide-react";
import { useEffect, useState } from "react";

import { api, call } from "@/api/client";
import { Slot } from "@/app/features";
import { inWords } from "@/graph";
import { pastStore, useChange, useRevisionQuery, useSession, useSessionQuery, type Event } from "@/session";
import { Button, decimal, Field, Form, ProblemMessage, toastProblem, when, withArrows } from "@/ui";
import { useShortcuts } from "@/ui/useShortcuts";

import styles from "./History.module.css";

/** One step of the history. While it is open, the graph shows how it differs from the present. */
export function Step({ number, onClose }: { number: number; onClose: () => void }) {
  const { path, canEdit, hasData } = useSession();
  const then = useRevisionQuery("steps/{step}", { path: { step: number } });
  const { events = [] } = useSessionQuery("steps/{step}/events", { path: { step: number } }).data ?? {};
  const [event] = events;
  const notes = events.filter(({ note }) => note);
  const restore = useChange((_, base_revision) =>
    call(
      api.POST("/api/v1/sessions/{session_id}/restore", { params: { path }, body: { base_revision, step: number } }),
    ),
  );

  const { edges, score } = then.data ?? {};
  useEffect(() => {
    if (!edges) return;
    const scores = hasData ? `: fit ${decimal(score?.train)}, held-out fit ${decimal(score?.validation)}` : "";
    pastStore.set({ caption: `The graph at step ${number}${scores}`, edges, leave: onClose });
    return () => pastStore.set(null);
  }, [edges, score, number, hasData, onClose]);
  useShortcuts({ escape: onClose });

  return (
    <div className={styles.step} role="group" aria-label={`Step ${number}`}>
      <div className="row tight">
        <strong>Step {number}</strong>
        <span className="muted grow clip">
          {event && `· ${event.author}${event.by_model ? " (language model)" : ""} · ${when(event.at)}`}
        </span>
        <Button variant="quiet" small icon={X} aria-label="Close the step" autoFocus onPress={onClose} />
      </div>
      <p>{event && withArrows(event.summary)}</p>
      {event && <Changes event={event} />}
      {notes.map((noted) => (
        <p key={noted.number} className="muted">
          {noted.author}: “{noted.note}”
        </p>
      ))}
      <ProblemMessage error={then.error} />
      <div className="row tight wrap">
        {canEdit && (
          <Button small icon={History} isPending={restore.isPending} onPress={() => restore.mutate()}>
            Restore
          </Button>
        )}
        <Slot slot="step" number={number} />
      </div>
      {canEdit && <NewNote step={number} />}
    </div>
  );
}

/** All that the step added and took away, where its summary does not say it all. */
function Changes({ event: { kind, added = [], removed = [], consequences = [] } }: { event: Event }) {
  const gone = removed.map((link) => `the edge ${inWords(link)}`);
  const lists = {
    Added: added.map(inWords),
    "Took away": [...new Set([...gone, ...consequences.map(withArrows)])],
  };
  if (kind === "edit" && !consequences.length) return null;
  return Object.entries(lists).map(
    ([title, items]) =>
      items.length > 0 && (
        <p key={title} className="small">
          <strong>{title}:</strong> {items.join("; ")}
        </p>
      ),
  );
}

function NewNote({ step }: { step: number }) {
  const { path } = useSession();
  const [note, setNote] = useState("");
  const add = useMutation({
    mutationFn: () => call(api.POST("/api/v1/sessions/{session_id}/notes", { params: { path }, body: { step, note } })),
    onSuccess: () => setNote(""),
    onError: toastProblem,
  });
  return (
    <Form onSubmit={() => add.mutate()}>
      <Field
        label="Note on this step"
        hideLabel
        placeholder="Add a note, then Enter"
        required
        value={note}
        onChange={setNote}
      />
    </Form>
  );
}
