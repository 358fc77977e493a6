import { useState } from "react";

import type { Schemas } from "@/api/client";
import { useSession } from "@/session";
import { decimal, Explained, OnDemand, Section, Select } from "@/ui";

import type { Choice, Choose } from "./choice";
import { DoseResponse } from "./DoseResponse";
import { Estimated, type Contrast, type Effect } from "./Estimated";
import { RestsOn } from "./Headline";
import { Mediation } from "./Mediation";
import { range, significant } from "./numbers";
import { Options } from "./Options";
import { Overlap } from "./Overlap";
import { Ratios } from "./Ratios";
import { Sensitivity } from "./Sensitivity";
import { Size } from "./Size";
import { Spread } from "./Spread";
import { Subgroups } from "./Subgroups";

interface Props {
  choice: Choice;
  choose: Choose;
  found: Schemas["Identification"];
}

export function Estimate({ choice, choose, found }: Props) {
  const [chosenContrast, setContrast] = useState("");
  const continuous = useSession().session.variables.find(({ name }) => name === choice.exposure)?.type === "continuous";
  const mediated = found.effect === "direct" || found.causal_edges.length > 1;

  const details = (effect: Effect) => {
    const contrast =
      effect.contrasts.find((each) => each.contrast === chosenContrast) ??
      effect.contrasts.find(({ missing }) => !missing);
    if (!contrast) return null;
    const byAdjustment = !effect.instrument && !effect.mediators.length;
    return (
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
        {!contrast.missing && <OtherScales contrast={contrast} />}
        <Subgroups effect={effect} contrast={contrast} />
        <Sensitivity effect={effect} contrast={contrast} />
        <RestsOn effect={effect} choice={choice} />
        {contrast.balance.length > 0 && (
          <OnDemand title={continuous ? "Balance" : "Overlap and balance"}>
            <Overlap effect={effect} contrast={contrast} />
          </OnDemand>
        )}
        {byAdjustment && continuous && (
          <OnDemand title="Dose-response curve">
            <DoseResponse choice={choice} effect={effect} />
          </OnDemand>
        )}
        {byAdjustment && mediated && (
          <OnDemand title="The indirect effect">
            <Mediation choice={choice} contrast={contrast.contrast} />
          </OnDemand>
        )}
        {byAdjustment && (
          <OnDemand title="Over other plausible graphs">
            <Spread choice={choice} contrast={contrast.contrast} />
          </OnDemand>
        )}
      </>
    );
  };

  return (
    <Section title="Estimate">
      <Options choice={choice} choose={choose} />
      <Estimated choice={choice}>{details}</Estimated>
    </Section>
  );
}

function OtherScales({ contrast }: { contrast: Contrast }) {
  const { unadjusted, standardised } = contrast;
  return (
    <div className="stack tight">
      <Ratios contrast={contrast} />
      <p className="muted small">
        <Explained meaning="The same rows, with nothing held fixed: the plain association">Unadjusted</Explained>{" "}
        {significant(unadjusted.estimate)} ({range(unadjusted)}).{" "}
        <Explained meaning="In standard deviations of the outcome, for one of the exposure">Standardised</Explained>{" "}
        {decimal(standardised.estimate, 2)} ({range(standardised, (value) => decimal(value, 2))}).
      </p>
    </div>
  );
}
