import { useEffect, useRef } from "react";

import { OrderInTime } from "@/features/question/OrderInTime";
import { goOn, useSession, type WayIn as Progress } from "@/session";
import { Button } from "@/ui";

import { RowsAndColumns } from "./RowsAndColumns";
import styles from "./WayIn.module.css";
import { WhichEffect } from "./WhichEffect";

const STEPS = ["Your question", "Order in time", "Rows and columns"];

/** What a new session asks before its questions. Each step can be skipped. */
export function WayIn({ step, ends }: Progress) {
  const { exposure, outcome } = useSession().session;
  const next = () => goOn(step + 1 < STEPS.length ? { step: step + 1 } : undefined);
  // The button that led here has gone, and the focus with it.
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.focus(), [step]);

  return (
    <section ref={section} tabIndex={-1} className={`stack ${styles.wayIn}`} aria-label="First steps">
      <div className="row">
        <ol className={styles.steps}>
          {STEPS.map((name, place) => (
            <li key={name} aria-current={place === step ? "step" : undefined}>
              <button className="plain" disabled={place >= step} onClick={() => goOn({ step: place })}>
                {place + 1}. {name}
              </button>
            </li>
          ))}
        </ol>
        <Button small variant="quiet" onPress={() => goOn()}>
          Skip all
        </Button>
      </div>
      {step === 0 && <WhichEffect offered={ends} onDone={next} />}
      {step === 1 && (
        <OrderInTime
          key={`${exposure}\0${outcome}`}
          begun={exposure && outcome ? [[], [exposure], [outcome]] : []}
          onDone={next}
        />
      )}
      {step === 2 && <RowsAndColumns onDone={next} />}
    </section>
  );
}
