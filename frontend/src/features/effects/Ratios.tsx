import { Explained } from "@/ui";

import type { Contrast } from "./Estimated";
import { likeRatio, range } from "./numbers";

const RATIOS = [
  { key: "risk_ratio", name: "Risk ratio", meaning: "The probability after the change, over that before it" },
  { key: "mean_ratio", name: "Ratio of means", meaning: "The mean after the change, over that before it" },
  {
    key: "odds_ratio",
    name: "Odds ratio",
    meaning: "Of a logistic regression, among rows alike in what is adjusted for",
  },
] as const;

/** Those that the outcome has: none, unless it is binary or a count. */
export function Ratios({ contrast }: { contrast: Contrast }) {
  return RATIOS.map(({ key, name, meaning }) => {
    const ratio = contrast[key];
    if (ratio?.estimate == null) return null;
    const write = likeRatio(ratio.estimate);
    return (
      <p key={key}>
        <Explained meaning={meaning}>{name}</Explained> <strong className="number">{write(ratio.estimate)}</strong> (
        {range(ratio, write)})
      </p>
    );
  });
}
