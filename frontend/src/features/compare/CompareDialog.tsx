import { useState } from "react";

import { useLibrary } from "@/api/library";
import { useSession, useSessionQuery } from "@/session";
import { Dialog, Empty, Field, Loaded, Select } from "@/ui";

import { Differences } from "./Differences";

export function CompareDialog({ step: givenStep, onClose }: { step?: number; onClose: () => void }) {
  const { session } = useSession();
  const [ourStep, setOurStep] = useState("");
  const [chosenSession, setOtherSession] = useState(givenStep ? session.id : undefined);
  const [otherStep, setOtherStep] = useState(String(givenStep ?? ""));
  const sessions = useLibrary().data?.sessions;
  const forkedFrom = sessions?.find(({ id }) => id === session.id)?.forked_from;
  const otherSession = chosenSession ?? sessions?.find(({ id }) => id === forkedFrom)?.id ?? session.id;

  const step = Number(ourStep) || undefined;
  const other = { other_session: otherSession, other_step: Number(otherStep) || undefined };
  const chosen = otherSession !== session.id || other.other_step !== step;
  const comparison = useSessionQuery("comparison", { query: { step, ...other }, enabled: chosen });

  const stepField = { type: "number", min: 1, placeholder: "Latest", style: { width: 130 } };
  return (
    <Dialog title="Compare two graphs" width="wide" onClose={onClose}>
      <div className="row">
        <Field label="This session at step" {...stepField} value={ourStep} onChange={setOurStep} />
        <Select
          label="With"
          className="grow"
          options={(sessions ?? [session]).map(({ id, name }) => ({
            value: id,
            label: id === session.id ? "This session" : name,
          }))}
          value={otherSession}
          onChange={setOtherSession}
        />
        <Field label="At step" {...stepField} value={otherStep} onChange={setOtherStep} />
      </div>
      {chosen ? (
        <Loaded query={comparison}>
          {(found) => <Differences key={JSON.stringify(other)} comparison={found} other={other} latest={!step} />}
        </Loaded>
      ) : (
        <Empty title="Choose another session, or an earlier step" />
      )}
    </Dialog>
  );
}
