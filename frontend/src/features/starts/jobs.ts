/** The session's jobs: events say when one starts or ends, and its progress is polled meanwhile. */
import { useMutation, useQuery } from "@tanstack/react-query";

import type { Schemas } from "@/api/client";
import { read, refresh, useSession } from "@/session";
import { toastProblem } from "@/ui";

export type Job = Schemas["Job"];

const POLL_MS = 600;

export const isUnderWay = ({ status }: Pick<Job, "status">) => status === "queued" || status === "running";

/** The jobs of one kind: those under way, then the latest. */
export function useJobs(kind: string): Job[] {
  const { session } = useSession();
  const { data } = useQuery({
    queryKey: ["session", session.id, "events", "jobs"],
    queryFn: ({ signal }) => read(session.id, "jobs", {}, signal),
    refetchInterval: ({ state }) => (state.data?.jobs.some(isUnderWay) ? POLL_MS : false),
  });
  return data?.jobs.filter((job) => job.kind === kind) ?? [];
}

/** A mutation that starts or cancels a job. */
export function useJobRequest<Input = void>(send: (input: Input) => Promise<Job>) {
  const { session } = useSession();
  return useMutation({ mutationFn: send, onSuccess: () => refresh(session.id), onError: toastProblem });
}
