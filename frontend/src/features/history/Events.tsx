import { useQuery } from "@tanstack/react-query";
import { Bot, StickyNote } from "lucide-react";
import { memo, useState } from "react";

import { read, useEvents, useSession, type Event } from "@/session";
import { Button, colourOf, Field, Form, Loaded, withArrows } from "@/ui";

import styles from "./History.module.css";

const AT_FIRST = 25;
const PAGE = 200;

type OnStep = (step: number) => void;

/** Who did what, the newest first. Hidden, it keeps the place that it was scrolled to. */
export function Events({ hidden, onStep }: { hidden: boolean; onStep: OnStep }) {
  const newest = useEvents();
  const [shown, setShown] = useState(AT_FIRST);
  const skipped = Math.max(0, (newest.at(-1)?.number ?? 0) - shown);
  const beforeNewest = (newest[0]?.number ?? 1) - 1;
  // Pages begin at round numbers, so that a new event leaves them as they were read.
  const starts = [];
  for (let after = skipped - (skipped % PAGE); skipped < beforeNewest && after < beforeNewest; after += PAGE) {
    starts.unshift(after);
  }
  return (
    <div className={styles.events} role="log" aria-label="Steps" hidden={hidden}>
      <Entries events={newest.slice(-shown)} onStep={onStep} />
      {starts.map((after) => (
        <OlderPage
          key={after}
          after={after}
          first={Math.max(skipped, after) + 1}
          last={Math.min(beforeNewest, after + PAGE)}
          onStep={onStep}
        />
      ))}
      {skipped > 0 && (
        <Button variant="quiet" small onPress={() => setShown(shown + PAGE)}>
          Show earlier steps
        </Button>
      )}
    </div>
  );
}

/** For a history too long to scroll through. */
export function GoToStep({ onStep }: { onStep: OnStep }) {
  const last = useEvents().at(-1)?.number ?? 0;
  const [step, setStep] = useState("");
  if (last <= PAGE) return null;
  return (
    <Form
      className={styles.goTo}
      onSubmit={() => {
        onStep(Number(step));
        setStep("");
      }}
    >
      <Field
        label="Go to step"
        hideLabel
        placeholder="Go to step"
        type="number"
        min={1}
        max={last}
        required
        value={step}
        onChange={setStep}
      />
    </Form>
  );
}

interface OlderPageProps {
  after: number;
  first: number;
  last: number;
  onStep: OnStep;
}

const OlderPage = memo(function OlderPage({ after, first, last, onStep }: OlderPageProps) {
  const { session } = useSession();
  const page = useQuery({
    // What an old event says changes only with the panel's blindness.
    queryKey: ["session", session.id, "history", after, session.blind],
    queryFn: ({ signal }) => read(session.id, "history", { query: { after, limit: PAGE } }, signal),
    staleTime: Infinity,
  });
  return (
    <Loaded query={page}>
      {({ events }) => <Entries events={events.slice(first - after - 1, last - after)} onStep={onStep} />}
    </Loaded>
  );
});

function Entries({ events, onStep }: { events: readonly Event[]; onStep: OnStep }) {
  return events.map((event) => <Entry key={event.number} event={event} onStep={onStep} />).reverse();
}

const Entry = memo(function Entry({ event, onStep }: { event: Event; onStep: OnStep }) {
  const step = (event.kind === "note" && event.refers_to) || event.number;
  return (
    <button
      className={`plain ${styles.entry}`}
      title={withArrows(event.note ?? event.summary)}
      onClick={() => onStep(step)}
    >
      <span className="muted number">{event.number}</span>
      <span className="clip">{withArrows(event.summary)}</span>
      {event.note && <StickyNote size={12} role="img" aria-label="with a note" />}
      {event.by_model && <Bot size={13} role="img" aria-label="language model" />}
      <span className="clip" style={{ color: colourOf(event.author) }}>
        {event.author}
      </span>
    </button>
  );
});
