import { useSession } from "@/session";
import { count, hedgedPercent, Notices } from "@/ui";

import { storedChoice, type Choice } from "./choice";
import { Estimated, type Contrast, type Effect } from "./Estimated";
import { range, setInWords, significant } from "./numbers";
import { Ratios } from "./Ratios";
import { Sensitivity } from "./Sensitivity";
import { headlineOf, Size } from "./Size";

const ERRORS = {
  robust: "robust errors",
  clustered: "errors clustered by group",
  autocorrelation_robust: "errors robust to autocorrelation",
};

const WARNINGS = new Set([
  "time_left_out",
  "direction_in_doubt",
  "against_graph",
  "poor_overlap",
  "poor_subgroup_overlap",
  "weak_instrument",
  "late_modifier",
  "partly_unidentified",
]);
const DOUBTFUL = 0.5;
const SAID_ELSEWHERE = new Set(["interval_trusts_graph", "not_estimable", "invalid_set"]);

/** The session's chosen effect and, unless `brief`, what it rests on. Nothing if none is chosen. */
export function Headline({ brief }: { brief?: boolean }) {
  const { session, hasData } = useSession();
  if (!hasData || !session.exposure || !session.outcome) return null;
  const choice = { ...storedChoice(session), by: null };
  return (
    <Estimated choice={choice}>
      {(effect) => {
        const [contrast, ...others] = effect.contrasts.filter(({ missing }) => !missing);
        return (
          contrast && (
            <div className="stack">
              <Size {...{ effect, contrast, brief }} />
              {!brief && effect.level !== null && <Ratios contrast={contrast} />}
              {!brief && <Sensitivity effect={effect} contrast={contrast} />}
              {!brief && others.length > 0 && <OtherContrasts effect={effect} contrasts={others} />}
              {!brief && <RestsOn effect={effect} choice={choice} />}
            </div>
          )
        );
      }}
    </Estimated>
  );
}

function OtherContrasts({ effect, contrasts }: { effect: Effect; contrasts: Contrast[] }) {
  return (
    <div role="group" aria-label="Other comparisons">
      {contrasts.map((each) => {
        const size = headlineOf(effect, each);
        return (
          <p key={each.contrast}>
            {each.contrast}: <strong className="number">{significant(size.estimate)}</strong> ({range(size)})
          </p>
        );
      })}
    </div>
  );
}

function methodOf({ estimator, model, instrument, mediators, first_stage_f }: Effect) {
  return {
    doubly_robust: "Doubly robust and cross-fitted",
    regression: model === "linear" ? "Linear regression" : "Logistic regression",
    instrumental: `Two-stage least squares by ${instrument} (first-stage F ${first_stage_f?.toFixed(1) ?? "infinite"})`,
    front_door: `The front-door formula through ${setInWords(mediators)}`,
  }[estimator];
}

export function RestsOn({ effect, choice }: { effect: Effect; choice: Choice }) {
  const { notices, adjusted, validity } = effect;
  const byAdjustment = !effect.instrument && !effect.mediators.length;
  const fellBack = effect.estimator === "regression" && choice.estimator !== "regression";
  return (
    <>
      <Notices
        notices={notices.filter(({ code }) => WARNINGS.has(code) || (code === "invalid_set" && !byAdjustment))}
        tone="warn"
      />
      <Notices notices={notices.filter(({ code }) => !WARNINGS.has(code) && !SAID_ELSEWHERE.has(code))} />
      <p className="muted small">
        {methodOf(effect)} on {count(effect.n_rows, "row")}, adjusted for {setInWords(adjusted, 10)}, with{" "}
        {ERRORS[effect.errors]}.{" "}
        {fellBack && "On these rows the regression takes the place of the doubly robust estimator. "}
        {validity !== null && `That set is valid in ${hedgedPercent(validity)} of the plausible graphs. `}
        {validity !== null && validity < DOUBTFUL && "To settle it, say which variables came before the exposure. "}
        {notices.find(({ code }) => code === "interval_trusts_graph")?.message}
      </p>
    </>
  );
}
