/** The question on show. It stays while colleagues work, so that an answer goes to the pair that was read. */
import { useQuery } from "@tanstack/react-query";

import { queryClient, type Schemas } from "@/api/client";

import { readAgain, useSession } from "./current";
import type { Event } from "./events";
import { read } from "./reads";

/** Events that may change which question is best, but leave the one on show a fair one. */
const PASSING = ["answer", "withdrawal", "removal", "edit", "pin", "hold", "comment", "note", "query", "member"];
const isPassing = (kind: string) => PASSING.includes(kind) || kind === "found" || kind.startsWith("job_");

export function useQuestion() {
  const { session, hasData } = useSession();
  return useQuery({
    queryKey: ["session", session.id, "question", session.loop.strategy],
    queryFn: ({ signal }) => read(session.id, "question", {}, signal),
    staleTime: 2_000,
    enabled: hasData,
  });
}

/** Which kind of question comes next in a guided session. It is renewed with the question. */
export function useScreen() {
  const { session, hasData } = useSession();
  return useQuery({
    queryKey: ["session", session.id, "question", "screen"],
    queryFn: ({ signal }) => read(session.id, "screen", {}, signal),
    staleTime: 2_000,
    enabled: hasData && session.loop.strategy === "guided",
  });
}

export function renewQuestionAfter(id: string, events: readonly Event[], me: string | undefined) {
  const queryKey = ["session", id, "question"];
  const shown = queryClient.getQueriesData<Schemas["NextQuestion"]>({ queryKey, type: "active" });
  if (!shown.some(([, data]) => data?.question) || events.some(({ kind, author }) => author === me || !isPassing(kind)))
    void readAgain(queryKey);
}
