import { useMemo } from "react";

import { Explained, pInWords } from "@/ui";

import type { Contrast, Effect } from "./Estimated";
import { IntervalPlot } from "./IntervalPlot";

export function Subgroups({ effect: { by, subgroups }, contrast }: { effect: Effect; contrast: Contrast }) {
  const found = useMemo(
    () =>
      subgroups.map(({ level, contrasts, missing }) => {
        const own = contrasts.find((each) => each.contrast === contrast.contrast);
        return { level, own, missing: missing ?? (own ? own.missing : "It has no rows at that level.") };
      }),
    [subgroups, contrast.contrast],
  );
  const rows = useMemo(
    () => found.flatMap(({ level, own, missing }) => (own && !missing ? { ...own.adjusted, label: level } : [])),
    [found],
  );
  if (!by) return null;
  return (
    <div className="stack tight" role="group" aria-label="Effect by subgroup">
      <p>
        By {by}.{" "}
        {contrast.subgroups_p_value !== null && (
          <Explained meaning="Wald’s test that the effect is the same in all of them">
            Test of the difference: {pInWords(contrast.subgroups_p_value)}
          </Explained>
        )}
      </p>
      {rows.length > 0 && <IntervalPlot rows={rows} />}
      {found.map(
        ({ level, missing }) =>
          missing && (
            <p key={level} className="muted small">
              {level}: {missing}
            </p>
          ),
      )}
    </div>
  );
}
