/** The open session's data, in the forms that the editor takes. */
import { api, call } from "@/api/client";
import type { Session } from "@/session";

import type { Plotting } from "./PlotsTab";
import { bySource, type Spec } from "./spec";

const measured = ({ variables }: Session) => variables.filter(({ type, lag }) => type !== "latent" && !lag);

export function specOf(session: Session): Spec {
  const variables = session.data.variables ?? measured(session).map(({ source, name }) => source ?? name);
  return bySource({ ...session.data, variables });
}

export function sessionPlotting(session: Session): Plotting {
  const path = { session_id: session.id };
  return {
    choices: measured(session).map(({ name }) => ({ value: name, label: name })),
    version: [session.id, session.dataset_id, session.data],
    read: (x, y, signal) =>
      call(api.GET("/api/v1/sessions/{session_id}/dataset/plot", { params: { path, query: { x, y } }, signal })),
  };
}
