import { ChevronDown, ChevronUp, Redo2, Undo2 } from "lucide-react";
import { useCallback, useDeferredValue, useState } from "react";

import { api, call } from "@/api/client";
import { useChange, useSession, useSessionQuery } from "@/session";
import { Button, Key, Loaded, Segmented } from "@/ui";
import { useShortcuts } from "@/ui/useShortcuts";

import { Events, GoToStep } from "./Events";
import styles from "./History.module.css";
import { HELD_OUT, MEASURES, type MeasureName, type Series } from "./measures";
import { Step } from "./Step";
import { Trajectory } from "./Trajectory";

const OPTIONS = Object.entries(MEASURES).map(([value, { label }]) => ({ value: value as MeasureName, label }));
const STEPS_PLOTTED = 200;

export function History() {
  const { session, path, canEdit, hasData } = useSession();
  const [open, setOpen] = useState(true);
  const [measure, setMeasure] = useState<MeasureName>("fit");
  const [step, setStep] = useState<number | null>(null);
  const closeStep = useCallback(() => setStep(null), []);
  const query = { limit: STEPS_PLOTTED, associations: measure !== "fit" };
  const trajectory = useSessionQuery("trajectory", { query });
  const points = useDeferredValue(trajectory.data?.points);

  const travel = useChange(
    (direction: "undo" | "redo", base_revision) =>
      call(api.POST(`/api/v1/sessions/{session_id}/${direction}`, { params: { path }, body: { base_revision } })),
    { again: true },
  );
  const [undo, redo] = [() => travel.mutate("undo"), () => travel.mutate("redo")];
  useShortcuts(canEdit ? { "mod+z": undo, "mod+shift+z": redo, "mod+y": redo } : {});

  // A new session has nothing to plot. Another measure can have been chosen only once it had.
  const plotted =
    open &&
    hasData &&
    (measure !== "fit" || trajectory.isError || (points ? points.length > 1 : session.edges.length > 0));
  const shown = MEASURES[measure];
  return (
    <section className={styles.history} aria-label="History">
      <div className={styles.bar}>
        <h2>History</h2>
        {plotted && <Segmented label="Plot by" options={OPTIONS} value={measure} onChange={setMeasure} />}
        {plotted && (
          <div className={styles.keys}>
            {shown.series.map(({ name, colour, dash }: Series) => (
              <Key key={name} colour={colour} dash={dash}>
                {name}
              </Key>
            ))}
            {"hint" in shown ? (
              <span className="key">{shown.hint}</span>
            ) : (
              <Key colour={HELD_OUT} width={0.6}>
                {session.split_kind === "halves" ? "each half" : "each block"}
              </Key>
            )}
          </div>
        )}
        <span className="grow" />
        {open && <GoToStep onStep={setStep} />}
        {canEdit && (
          <Button
            variant="quiet"
            small
            repeats
            icon={Undo2}
            label="Undo your last change"
            isDisabled={trajectory.data?.undo === null}
            onPress={undo}
          />
        )}
        {canEdit && (
          <Button
            variant="quiet"
            small
            repeats
            icon={Redo2}
            label="Redo"
            isDisabled={trajectory.data?.redo === null}
            onPress={redo}
          />
        )}
        <Button
          variant="quiet"
          small
          icon={open ? ChevronDown : ChevronUp}
          label={open ? "Hide the history" : "Show the history"}
          onPress={() => setOpen(!open)}
        />
      </div>
      {open && (
        <div className={styles.body}>
          {plotted && (
            <div className={styles.plot}>
              <Loaded query={{ ...trajectory, data: points }}>
                {(shownPoints) => <Trajectory points={shownPoints} measure={measure} step={step} onStep={setStep} />}
              </Loaded>
            </div>
          )}
          <Events hidden={step !== null} onStep={setStep} />
          {step !== null && <Step key={step} number={step} onClose={closeStep} />}
        </div>
      )}
    </section>
  );
}
