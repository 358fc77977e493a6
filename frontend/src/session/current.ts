/** The open session, and when to read it again. */
import { queryOptions, type QueryKey } from "@tanstack/react-query";
import { createContext, use, useMemo } from "react";

import { api, call, queryClient, type Schemas } from "@/api/client";

export type Session = Schemas["SessionView"];
export type Variable = Schemas["VariableView"];
export type Edge = Schemas["EdgeView"];

export const CurrentSession = createContext<Session | null>(null);

export function useSession() {
  const session = use(CurrentSession);
  if (!session) throw new Error("This part of the page needs an open session.");
  return useMemo(
    () => ({
      session,
      path: { session_id: session.id },
      canEdit: session.role !== "viewer",
      hasData: session.dataset_id !== null,
    }),
    [session],
  );
}

export function sessionQuery(id: string) {
  return queryOptions({
    queryKey: ["session", id, "view"],
    queryFn: async (): Promise<Session> =>
      newest(await call(api.GET("/api/v1/sessions/{session_id}", { params: { path: { session_id: id } } }))),
    gcTime: 0,
  });
}

/** Answers may arrive out of order; the page never goes back a revision. */
function newest(arrived: Session): Session {
  const held = queryClient.getQueryData<Session>(["session", arrived.id, "view"]);
  return held && held.revision > arrived.revision ? held : arrived;
}

export function receive(session: Session) {
  queryClient.setQueryData(sessionQuery(session.id).queryKey, newest(session));
}

const overtaken = new WeakSet<object>();

queryClient.getQueryCache().subscribe(({ query }) => {
  if (query.state.fetchStatus === "idle" && overtaken.delete(query)) queueMicrotask(() => readAgain(query.queryKey));
});

/**
 * Reads queries again. One that is under way may be too old, but is left to finish first:
 * cancelling it at every event would starve a slow one in a busy session.
 */
export function readAgain(queryKey: QueryKey) {
  for (const query of queryClient.getQueryCache().findAll({ queryKey, fetchStatus: "fetching" })) overtaken.add(query);
  return queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

/** Reads again whatever `useSessionQuery` holds. Events do this by themselves. */
export function refreshAfterEvents(id: string) {
  return readAgain(["session", id, "events"]);
}

/** The same, and the question too: after this user's own change, or an absence. */
export function refresh(id: string) {
  return Promise.all([readAgain(["session", id, "question"]), refreshAfterEvents(id)]);
}
