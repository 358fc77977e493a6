import { useEffect } from "react";

import { api, call, type Schemas } from "@/api/client";
import { isOutdated, useChange, useSession, useSessionQuery, useSuggesting } from "@/session";
import { Store, useStore } from "@/ui/store";

export type Proposal = Schemas["Proposal"];
export type Change = Schemas["ProposedChange"];

const POLL_MS = 1000;

/** Whether the proposal's dialog is open. */
export const reviewing = new Store(false);

/** Whether this user has switched probabilities on or off. Until then they are on in guided sessions. */
export const chosenShown = new Store<boolean | null>(null);

export function useShown(): boolean {
  const { session, hasData } = useSession();
  return (useStore(chosenShown) ?? session.loop.strategy === "guided") && hasData;
}

/** Whether to draw what the data hold against the graph. An empty one explains nothing, so its proposal says more. */
export function useCriticising(): boolean {
  const [{ session }, shown, suggesting] = [useSession(), useShown(), useSuggesting()];
  return suggesting && !(shown && session.edges.length === 0);
}

/** The proposal, while it has changes that nobody has accepted. */
export function useWaitingProposal(): Proposal | undefined {
  const { session, hasData } = useSession();
  const guided = hasData && session.loop.strategy === "guided";
  const { data } = useProposal(guided);
  return guided && data?.changes.length ? data : undefined;
}

/** Asks again for as long as the server's chains go on. */
export function useProposal(enabled = true) {
  const query = useSessionQuery("proposal", { enabled });
  const { data, dataUpdatedAt, refetch } = query;
  const sampling = enabled && data?.status === "sampling";
  useEffect(() => {
    if (!sampling) return;
    const timer = setTimeout(() => void refetch({ cancelRefetch: false }), POLL_MS);
    return () => clearTimeout(timer);
  }, [sampling, dataUpdatedAt, refetch]);
  return query;
}

/** Whether the proposal on show is from before the last answer or edit. An answer makes no new revision. */
export function useBehind({ data, isFetching }: ReturnType<typeof useProposal>): boolean {
  const { session } = useSession();
  return data?.revision !== session.revision || (isFetching && isOutdated(session.id, "proposal"));
}

/** Sends the changes that were on show, so that nobody accepts what they have not seen. */
export function useAccept() {
  const { path } = useSession();
  return useChange((changes: Change[], base_revision) =>
    call(
      api.POST("/api/v1/sessions/{session_id}/proposal/accept", { params: { path }, body: { base_revision, changes } }),
    ),
  );
}
