import { useMemo } from "react";

import { useSession } from "@/session";
import { Explained } from "@/ui";

import styles from "./Effects.module.css";
import type { Contrast, Effect } from "./Estimated";
import { IntervalPlot } from "./IntervalPlot";
import { range, significant } from "./numbers";

export function headlineOf(effect: Effect, { adjusted, over_graphs }: Contrast) {
  return effect.headline === "over_graphs" && over_graphs?.estimate != null ? over_graphs : adjusted;
}

/** The headline number, its sentence, and the other estimates beside it. */
export function Size({ effect, contrast, brief }: { effect: Effect; contrast: Contrast; brief?: boolean }) {
  const { adjusted, over_graphs, unadjusted } = contrast;
  const headline = headlineOf(effect, contrast);
  const mixed = headline === over_graphs;
  const drawn = useSession().session.edges.length > 0;
  const rows = useMemo(
    () =>
      [
        over_graphs && { ...over_graphs, label: "Over plausible graphs", aside: !mixed },
        (drawn || !mixed) && { ...adjusted, label: over_graphs ? "The drawn graph" : "Adjusted", aside: mixed },
        { ...unadjusted, label: "Unadjusted", aside: true },
      ].flatMap((row) => (row && row.estimate !== null ? row : [])),
    [adjusted, over_graphs, unadjusted, mixed, drawn],
  );

  if (contrast.missing) return <p className={styles.wrapping}>{contrast.missing}</p>;
  const biased = !mixed && !effect.valid;
  return (
    <div className="stack tight" role="group" aria-label="Estimated effect">
      <p className={styles.wrapping}>
        <span className={`${styles.headline} ${biased ? "bad" : ""}`}>{significant(headline.estimate)}</span>{" "}
        <Explained meaning="The 95% interval">({range(headline)})</Explained>
        {biased && " is biased, if the graph is right"}
      </p>
      <p className={styles.wrapping}>{contrast.sentence}</p>
      <IntervalPlot rows={rows} />
      {!brief && mixed && drawn && (
        <p className="muted small">
          Taking the drawn graph as true: {significant(adjusted.estimate)} ({range(adjusted)}).
        </p>
      )}
    </div>
  );
}
