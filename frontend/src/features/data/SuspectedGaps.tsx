import type { Schemas } from "@/api/client";
import { Button, Dialog } from "@/ui";

import type { Spec } from "./spec";
import { applied, openNotices } from "./TableNotices";

type Suspect = { message: string; remedy: Schemas["Choice"] };

/** Values of chosen variables that look like a code for no measurement. */
export function suspectedGaps(notices: Schemas["TableNotice"][], spec: Spec): Suspect[] {
  return openNotices(notices, spec).flatMap(({ message, choices }) => {
    const remedy = choices?.find(({ columns }) => Object.values(columns ?? {}).some(({ missing }) => missing?.length));
    return remedy ? { message, remedy } : [];
  });
}

interface SuspectedGapsProps {
  suspects: Suspect[];
  spec: Spec;
  onDecided: (spec: Spec) => void;
  onClose: () => void;
}

/** Either guess would spoil every number if it were wrong, so the user decides. */
export function SuspectedGaps({ suspects, spec, onDecided, onClose }: SuspectedGapsProps) {
  const declared = suspects.reduce((changed, { remedy }) => applied(changed, remedy), spec);
  return (
    <Dialog
      title="Do these values stand for no measurement?"
      onClose={onClose}
      footer={
        <>
          <Button onPress={() => onDecided(spec)}>They are real values</Button>
          <Button variant="primary" onPress={() => onDecided(declared)}>
            They are missing
          </Button>
        </>
      }
    >
      <ul className="list">
        {suspects.map(({ message }) => (
          <li key={message}>{message}</li>
        ))}
      </ul>
      <p className="muted small">To decide column by column, close this and declare only the missing ones.</p>
    </Dialog>
  );
}
