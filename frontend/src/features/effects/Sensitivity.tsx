import { decimal, Explained, percent } from "@/ui";

import styles from "./Effects.module.css";
import type { Contrast, Effect } from "./Estimated";
import { significant } from "./numbers";

const share = (value: number | null) =>
  value !== null && value < 0.1 ? `${decimal(100 * value, 1)}%` : percent(value);

export function Sensitivity({ effect, contrast }: { effect: Effect; contrast: Contrast }) {
  const { exposure, outcome, yardstick } = effect;
  const { confounding_to_zero, confounding_to_insignificant, benchmarked, e_value } = contrast;
  if (confounding_to_zero === null || !(effect.valid || effect.headline === "over_graphs")) return null;
  return (
    <p className={styles.wrapping}>
      To bring this to zero, a hidden confounder would have to explain{" "}
      <Explained meaning="The robustness value of Cinelli and Hazlett, from a linear model">
        <strong>{percent(confounding_to_zero)}</strong>
      </Explained>{" "}
      of the remaining variance of both {exposure} and {outcome}
      {confounding_to_insignificant
        ? `; at ${percent(confounding_to_insignificant)} the interval would reach zero.`
        : "; the interval includes zero already."}{" "}
      {yardstick &&
        (benchmarked === null
          ? `One as strong as the strongest measured covariate, ${yardstick.variable}, could undo any effect.`
          : `One as strong as the strongest measured covariate, ${yardstick.variable}, could explain up to ${share(yardstick.of_exposure)} of that of ${exposure} and ${share(yardstick.of_outcome)} of that of ${outcome}, and move the estimate to ${significant(benchmarked)}.`)}{" "}
      {e_value?.estimate != null && (
        <>
          The{" "}
          <Explained meaning="The risk ratio that a hidden confounder would need with both ends to explain it away">
            E-value
          </Explained>{" "}
          is {significant(e_value.estimate)}, and {significant(e_value.interval)} for the interval.
        </>
      )}
    </p>
  );
}
