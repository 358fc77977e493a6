import type { Schemas } from "@/api/client";

export type Statements = Pick<Schemas["KnowledgeView"], "tiers" | "forbidden" | "required" | "exogenous">;

export interface Editing {
  knowledge: Statements;
  /** Null for a viewer. */
  change: ((statements: Partial<Statements>) => void) | null;
}

/** The tiers with variables moved to one of them, to a new one after the last, or to none. Empty ones go. */
export function moved(tiers: readonly string[][], names: string[], to: number | null): string[][] {
  return [...tiers, []]
    .map((tier, place) => [...tier.filter((other) => !names.includes(other)), ...(place === to ? names : [])])
    .filter((tier) => tier.length > 0);
}
