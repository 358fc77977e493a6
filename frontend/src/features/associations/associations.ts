import { useRevisionQuery, useSession, type Session } from "@/session";

/** More than the graph can show, so that the sliders need not wait for the server. */
const FETCHED = 150;

/** Tests of many categories come in parts, the strongest first. */
const SECONDS_A_PART = 0.7;

/** The level of one test by itself, and the false discovery rate among many. */
const LEVEL = 0.05;

interface Limits {
  max_p: number;
  min_effect: number;
}

export interface Test {
  effect: number | null;
  p_value: number | null;
}

export function useAssociations() {
  const { hasData } = useSession();
  return useRevisionQuery("associations", {
    query: { limit: FETCHED, within: SECONDS_A_PART },
    enabled: hasData,
    isPartial: (found) => found.n_pending > 0,
  });
}

export type Chosen = Required<Pick<Session["loop"], "max_p" | "min_effect">>;

export const chosenIn = (session: Session) => session.loop as Chosen;

/** With no p chosen, an edge is judged by itself, and the pairs with no edge by their false discovery rate. */
export function limitsOf({ max_p, min_effect }: Chosen, found?: { discovery_p: number }) {
  return {
    edges: { max_p: max_p ?? LEVEL, min_effect },
    pairs: { max_p: max_p ?? found?.discovery_p ?? LEVEL, min_effect },
  };
}

/** Undefined where the pair cannot be tested. */
export function isAssociated({ effect, p_value }: Test, { max_p, min_effect }: Limits): boolean | undefined {
  return effect === null || p_value === null ? undefined : p_value <= max_p && Math.abs(effect) >= min_effect;
}
