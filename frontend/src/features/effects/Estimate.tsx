import { useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import { useSession } from "@/session";
import { count, decimal, Explained, hedgedPercent, Loaded, Notices, percent, Section, Select } from "@/ui";

import styles from "./Effects.module.css";
import { IntervalPlot } from "./IntervalPlot";
import { likeRatio, range, significant } from "./numbers";
import { useEstimate, type Adjustment } from "./queries";
import { Spread } from "./Spread";

type Effect = Schemas["EffectView"];
type Contrast = Schemas["ContrastView"];

const ERRORS = {
  robust: "robust errors",
  clustered: "errors clustered by group",
  autocorrelation_robust: "errors robust to autocorrelation",
};

export function Estimate({ adjustment }: { adjustment: Adjustment }) {
  const outcome = useSession().session.variables.find(({ name }) => name === adjustment.outcome);
  const levels = outcome?.type === "categorical" && outcome.levels && outcome.levels.length > 2 ? outcome.levels : [];
  const [chosenLevel, setLevel] = useState("");
  const [chosenContrast, setContrast] = useState("");
  const level = levels.includes(chosenLevel) ? chosenLevel : undefined;
  const estimate = useEstimate(adjustment, level);

  return (
    <Section title="Estimate">
      {levels.length > 0 && (
        <Select
          label={`Level of ${adjustment.outcome}`}
          options={levels}
          value={level ?? levels.at(-1)}
          onChange={setLevel}
        />
      )}
      <Loaded query={estimate} loading="Fitting the regression…">
        {(effect) => {
          const contrast = effect.contrasts.find((each) => each.contrast === chosenContrast) ?? effect.contrasts[0];
          return (
            contrast && (
              <>
                {effect.contrasts.length > 1 && (
                  <Select
                    label={`Change of ${effect.exposure}`}
                    options={effect.contrasts.map((each) => each.contrast)}
                    value={contrast.contrast}
                    onChange={setContrast}
                  />
                )}
                <Size effect={effect} contrast={contrast} />
                <Notices notices={effect.notices.filter(({ code }) => code === "against_graph")} tone="warn" />
                {effect.valid && <Sensitivity effect={effect} contrast={contrast} />}
                <Notices notices={effect.notices.filter(({ code }) => code === "incomplete_rows")} />
                <p className="muted small">
                  {effect.model === "linear" ? "Linear" : "Logistic"} regression on {count(effect.n_rows, "row")}, with{" "}
                  {ERRORS[effect.errors]}.{" "}
                  {effect.notices.find(({ code }) => code === "interval_trusts_graph")?.message}
                </p>
                <Spread adjustment={adjustment} level={level} contrast={contrast.contrast} />
              </>
            )
          );
        }}
      </Loaded>
    </Section>
  );
}

function Size({ effect, contrast }: { effect: Effect; contrast: Contrast }) {
  const { adjusted, unadjusted, standardised, odds_ratio } = contrast;
  const rows = useMemo(
    () => [
      { ...adjusted, label: "Adjusted" },
      { ...unadjusted, label: "Unadjusted", aside: true },
    ],
    [adjusted, unadjusted],
  );
  const changed = effect.level === null ? effect.outcome : `the probability that ${effect.outcome} is ${effect.level}`;
  const change = contrast.contrast.startsWith("per ")
    ? `${contrast.contrast} of ${effect.exposure}`
    : `where ${effect.exposure} is ${contrast.contrast}`;

  if (adjusted.estimate === null) {
    return <p>The variables that are adjusted for determine {effect.exposure}, so its effect cannot be told apart.</p>;
  }
  return (
    <div className="stack tight" role="group" aria-label="Estimated effect">
      <p className={styles.wrapping}>
        <span className={`${styles.headline} ${effect.valid ? "" : "bad"}`}>{significant(adjusted.estimate)}</span>{" "}
        <Explained meaning="The 95% interval">({range(adjusted)})</Explained> {!effect.valid && "is biased, as the"}{" "}
        change in {changed}, {change}
      </p>
      {odds_ratio?.estimate != null && (
        <p>
          <Explained meaning="For the same change, among rows that are alike in what is adjusted for">
            Odds ratio
          </Explained>{" "}
          <strong className="number">{likeRatio(odds_ratio.estimate)(odds_ratio.estimate)}</strong> (
          {range(odds_ratio, likeRatio(odds_ratio.estimate))})
        </p>
      )}
      <IntervalPlot rows={rows} />
      <p className="muted small">
        <Explained meaning="The same rows, with nothing held fixed: the plain association">Unadjusted</Explained>{" "}
        {significant(unadjusted.estimate)} ({range(unadjusted)}).{" "}
        <Explained meaning="In standard deviations of the outcome, for one of the exposure">Standardised</Explained>{" "}
        {decimal(standardised.estimate, 2)} ({range(standardised, (value) => decimal(value, 2))}).
      </p>
    </div>
  );
}

function Sensitivity({ effect: { exposure, outcome, yardstick }, contrast }: { effect: Effect; contrast: Contrast }) {
  if (contrast.confounding_to_zero === null) return null;
  return (
    <p className={styles.wrapping}>
      To bring this to zero, a hidden confounder would have to explain{" "}
      <Explained meaning="The robustness value of Cinelli and Hazlett, from a linear model">
        <strong>{percent(contrast.confounding_to_zero)}</strong>
      </Explained>{" "}
      of the remaining variance of both {exposure} and {outcome}
      {contrast.confounding_to_insignificant
        ? `; at ${percent(contrast.confounding_to_insignificant)} the interval would reach zero.`
        : "; the interval includes zero already."}{" "}
      {yardstick &&
        `For comparison, the strongest measured covariate, ${yardstick.variable}, explains ${hedgedPercent(yardstick.of_exposure)} of the remaining variance of ${exposure} and ${hedgedPercent(yardstick.of_outcome)} of that of ${outcome}.`}
    </p>
  );
}
