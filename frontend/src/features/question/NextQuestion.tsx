import { useMemo, useRef, type ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { Slot } from "@/app/features";
import { PairPlot } from "@/features/fit/PairPlot";
import { useLoopSettings, useMarks, useQuestion, useScreen, useSession } from "@/session";
import { InWords } from "@/session/InWords";
import { Badge, Button, Explained, Loaded, Segmented } from "@/ui";
import { Store, useStore } from "@/ui/store";

import { AnswerButtons, useAnswer } from "./AnswerButtons";
import { NoQuestion } from "./NoQuestion";
import { OrderInTime } from "./OrderInTime";
import { Progress, SoFar } from "./Progress";
import styles from "./Question.module.css";
import { Removals } from "./Removals";
import { Ticks } from "./Ticks";

const STRATEGIES = [
  { value: "guided", label: "Guided" },
  { value: "ranked", label: "Ranked" },
] as const;

const HINTS = {
  ranked: [
    "Answers change the graph",
    "Asks about the strongest association that the graph does not explain. Each answer is believed and drawn at once.",
  ],
  guided: [
    "Answers shape a proposal",
    "Asks what would teach it most, and weighs answers against the data. The graph changes only when you accept the proposal.",
  ],
};

const pairsOnly = new Store(false);

export function NextQuestion() {
  const { session, canEdit } = useSession();
  const settings = useLoopSettings();
  const answer = useAnswer("edge_removed");
  const strategy = session.loop.strategy as keyof typeof HINTS;
  const query = useQuestion();

  const screens = useScreen();
  const screen = strategy === "guided" ? screens.data : undefined;
  const offersBulk = canEdit && screen !== undefined && screen.kind !== "pair";
  const inPairs = useStore(pairsOnly);
  const inBulk = offersBulk && !inPairs;

  const asked = query.data?.question;
  // The question that was just answered stays on show until the next one comes, and takes no second answer.
  const stale =
    answer.isSuccess && asked?.x === answer.variables.x && asked.y === answer.variables.y && query.isFetching;
  const answered = answer.isPending || stale;
  // A screen of many variables goes once it is answered, and would take the focus along.
  const section = useRef<HTMLElement>(null);
  const keepFocus = () => section.current?.focus({ preventScroll: true });

  return (
    <section ref={section} tabIndex={-1} className="stack" aria-label="Next question" aria-busy={answered}>
      <div className="row">
        <Segmented
          label="Strategy"
          options={STRATEGIES}
          value={strategy}
          isDisabled={!canEdit}
          onChange={(chosen) => settings.mutate({ strategy: chosen })}
        />
        <span className="muted small">
          <Explained meaning={HINTS[strategy][1]}>{HINTS[strategy][0]}</Explained>
        </span>
        {session.blind && (
          <Explained meaning="Nobody else sees your answers until an owner reveals them, under Discuss.">
            <Badge tone="accent">Blind</Badge>
          </Explained>
        )}
      </div>
      {inBulk && screen.kind === "order" && <OrderInTime onDone={keepFocus} />}
      {inBulk && screen.variable && (
        <Ticks
          key={JSON.stringify([screen.n_screens, screen.variable, screen.candidates])}
          variable={screen.variable}
          onDone={keepFocus}
          candidates={screen.candidates ?? []}
        />
      )}
      {inBulk && <Progress screen={screen} stop={screen.stop_advised} />}
      {!inBulk && (
        <Loaded
          query={screens.isLoading && !inPairs ? { ...query, data: undefined } : query}
          loading="Choosing a question…"
        >
          {({ question }) =>
            question ? (
              <Asked question={question}>
                {canEdit && (
                  <AnswerButtons
                    x={question.x}
                    y={question.y}
                    ruledOut={question.ruled_out}
                    answer={answer}
                    busy={answered}
                  />
                )}
                {screen && <Progress screen={screen} stop={Boolean(question.stop_advised)} />}
                <Removals />
              </Asked>
            ) : (
              <>
                <NoQuestion />
                {screen && <SoFar />}
                <Removals />
              </>
            )
          }
        </Loaded>
      )}
      {offersBulk && (
        <div className="row">
          <Button small variant="quiet" onPress={() => pairsOnly.set(!inPairs)}>
            {inPairs ? "Ask me about many at once" : "Ask me one pair at a time"}
          </Button>
        </div>
      )}
    </section>
  );
}

/** The answers come before the evidence, whose height varies, so that they stay under the pointer and in sight. */
function Asked({ question, children }: { question: Schemas["Question"]; children: ReactNode }) {
  const { x, y } = question;

  useMarks(useMemo(() => ({ nodes: [x, y].map((name) => ({ name, tone: "accent" as const })) }), [x, y]));
  return (
    <>
      <h2 className={`${styles.question} ${styles.asked}`} aria-live="polite">
        <span>
          Does <b>{x}</b> affect <b>{y}</b>, directly or through other variables?
        </span>
      </h2>
      {children}
      <Slot slot="asked" x={x} y={y} />
      <p className="muted">
        <InWords {...question} /> {!question.stop_advised && question.why}
      </p>
      <PairPlot x={x} y={y} />
    </>
  );
}
