import { useSessionQuery } from "@/session";

export function usePanel() {
  return useSessionQuery("panel");
}

export function useComments() {
  return useSessionQuery("comments");
}

/** The same for both orders of a pair. */
export const subjectKey = (subject: readonly string[]) => subject.toSorted().join("\0");
