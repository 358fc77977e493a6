/** How gains are written and coloured. A score is a mean over the variables, so gains shrink as those grow. */
import { useMemo } from "react";

import { useSession } from "@/session";
import { signed } from "@/ui";

/** `best` is the largest gain, which takes the full colour unless it is so small that noise would look large. */
export function useGains(best?: number | null) {
  const count = useSession().session.variables.length;
  return useMemo(() => {
    const digits = count <= 20 ? 3 : count <= 200 ? 4 : 5;
    const full = Math.max(best ?? 0, 0.1 / count);
    const sign = (gain: number | null) =>
      gain === null || Math.abs(gain) < 0.5 / 10 ** digits ? "" : gain > 0 ? "+" : "−";
    return {
      sign,
      text: (gain: number | null) => signed(gain, digits),
      /** With one more digit where even the best gain would have only one. */
      fineText: (gain: number | null) => signed(gain, digits + Number((best ?? 1) < 10 ** (1 - digits))),
      colour(gain: number | null) {
        if (gain === null || !sign(gain)) return undefined;
        // The root keeps small gains visible.
        const strength = Math.sqrt(Math.min(1, gain > 0 ? gain / full : -gain / Math.max(full, 1 / count)));
        return `color-mix(in oklab, var(--${gain > 0 ? "gain" : "loss"}) ${Math.round(75 * strength)}%, var(--sunken))`;
      },
    };
  }, [count, best]);
}

export type Gains = ReturnType<typeof useGains>;
