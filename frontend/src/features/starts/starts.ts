/** The starts that algorithms have found, and asking for more. */
import { api, call, type Schemas } from "@/api/client";
import { useChange, useSession, useSessionQuery } from "@/session";

import { useJobRequest } from "./jobs";

export type Candidate = Schemas["Candidate"];
export type Algorithm = Schemas["BootstrapRequest"]["algorithm"] & {};

/** A start with its DAGs, best first. */
export type Start = Schemas["Start"] & { members: [Candidate, ...Candidate[]] };

export function useCandidates() {
  const { hasData } = useSession();
  return useSessionQuery("candidates", { enabled: hasData });
}

/** The starts that are up to date, lowest BIC first. */
export function currentStarts({ candidates, starts }: Schemas["Candidates"]): Start[] {
  return [...Map.groupBy(candidates, (candidate) => candidate.start_id)].flatMap(([id, [best, ...others]]) => {
    const start = starts.find((each) => each.id === id);
    return start && best ? [{ ...start, members: [best, ...others] }] : [];
  });
}

/** An averaged graph comes from other starts; every other start can be asked for by its options. */
export const isSearch = (start: Schemas["Start"]) => start.algorithm !== "bootstrap";

export const algorithmOf = (start: Schemas["Start"]) => start.options as Algorithm;

/** Runs these algorithms, or without any the default ones. */
export function useDiscovery() {
  const { path } = useSession();
  return useJobRequest((algorithms: Algorithm[]) =>
    call(
      api.POST("/api/v1/sessions/{session_id}/discoveries", {
        params: { path },
        body: algorithms.length ? { algorithms } : {},
      }),
    ),
  );
}

/** Replaces the graph by a candidate, or with null by the required edges alone. */
export function useJump() {
  const { path } = useSession();
  return useChange((candidate: Candidate | null, base_revision) =>
    call(
      api.PUT("/api/v1/sessions/{session_id}/graph", {
        params: { path },
        body: candidate ? { base_revision, candidate_id: candidate.id } : { base_revision, edges: [] },
      }),
    ),
  );
}
