import { useRevisionQuery, useSessionQuery } from "@/session";

import type { Choice } from "./choice";

export const LISTED_SETS = 50;

const effectOf = ({ exposure, outcome, effect }: Choice) => ({ exposure, outcome, effect, stored: false });

/** An empty list would leave no trace in the address, and so mean the default set. */
const setOf = (choice: Choice) => ({
  ...effectOf(choice),
  adjust: choice.adjust?.length === 0 ? [""] : choice.adjust,
});

function estimandOf(choice: Choice) {
  const { level, target, estimator, instrument } = choice;
  return { ...setOf(choice), level, target, estimator, instrument };
}

export const useIdentification = (choice: Choice) =>
  useSessionQuery("identification", { query: { ...effectOf(choice), limit: LISTED_SETS } });

export const useCheck = (choice: Choice) => useRevisionQuery("adjustment-check", { query: setOf(choice) });

export const useDoubts = (choice: Choice) => useRevisionQuery("adjustment-doubts", { query: setOf(choice) });

export const useEstimate = (choice: Choice, enabled = true) =>
  useSessionQuery("effect", { query: { ...estimandOf(choice), by: choice.by }, enabled });

export const useSpread = (choice: Choice) => useSessionQuery("effect-spread", { query: estimandOf(choice) });

export const useDoseResponse = (choice: Choice) => useSessionQuery("dose-response", { query: estimandOf(choice) });

export function useMediation(choice: Choice) {
  // A set that was chosen for the direct effect is none for the total.
  const total = choice.effect === "direct" ? { ...choice, adjust: null } : choice;
  return useSessionQuery("mediation", { query: estimandOf(total) });
}
