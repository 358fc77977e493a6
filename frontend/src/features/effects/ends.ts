import { useState } from "react";

import { api, call } from "@/api/client";
import { useChange, useSession } from "@/session";

export type End = "exposure" | "outcome";
type Ends = Record<End, string | null>;

interface Choice {
  end: End;
  name: string;
}

/** Choosing the other end's variable swaps the two. */
function after({ exposure, outcome }: Ends, { end, name }: Choice): Ends {
  return end === "exposure"
    ? { exposure: name || null, outcome: name === outcome ? exposure : outcome }
    : { outcome: name || null, exposure: name === exposure ? outcome : exposure };
}

/** The session's exposure and outcome. A viewer can try others, for herself alone. */
export function useEnds(): [Ends, (choice: Choice) => void] {
  const { session, path, canEdit } = useSession();
  const [own, setOwn] = useState<Ends>();
  const store = useChange(
    (choice: Choice, base_revision, base) =>
      call(
        api.PUT("/api/v1/sessions/{session_id}/query", {
          params: { path },
          body: { base_revision, ...after(base, choice) },
        }),
      ),
    { again: true },
  );
  if (!canEdit) return [own ?? session, (choice) => setOwn((ends) => after(ends ?? session, choice))];
  return [store.isPending ? after(session, store.variables) : session, store.mutate];
}
