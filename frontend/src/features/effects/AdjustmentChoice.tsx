import type { Schemas } from "@/api/client";
import { Checkbox, count, hedgedPercent, Notice, Section, Select, toggled, withArrows } from "@/ui";

import styles from "./Effects.module.css";
import { setInWords } from "./numbers";
import { LISTED_SETS } from "./queries";

interface Props {
  found: Schemas["Identification"];
  check: Schemas["AdjustmentCheck"] | undefined;
  candidates: readonly string[];
  adjusted: readonly string[];
  /** With null, back to the default one. */
  onChange: (adjusted: string[] | null) => void;
}

const LISTED_PATHS = 4;

const keyOf = (names: readonly string[]) => JSON.stringify(names.toSorted());

export function AdjustmentChoice({ found, check, candidates, adjusted, onChange }: Props) {
  const offered = new Map(found.sets.map((names) => [keyOf(names), { names, kind: "minimal" }]));
  const optimalKey = found.optimal && keyOf(found.optimal);
  if (found.optimal && optimalKey) {
    const kind = offered.has(optimalKey) ? "minimal and most precise" : "most precise";
    offered.set(optimalKey, { names: found.optimal, kind });
  }
  const defaultKey = found.default && keyOf(found.default);
  if (found.default && defaultKey && found.validity !== null) {
    offered.set(defaultKey, { names: found.default, kind: `most probably valid: ${hedgedPercent(found.validity)}` });
  } else if (found.default && defaultKey && defaultKey !== optimalKey) {
    offered.set(defaultKey, { names: found.default, kind: "loses fewer rows to gaps" });
  }
  const options = [...offered].map(([value, { names, kind }]) => ({
    value,
    label: `${setInWords(names, 8)} (${kind})`,
  }));
  const own = !offered.has(keyOf(adjusted));
  const sets = found.complete
    ? `The graph has ${count(found.sets.length, "minimal set")}.`
    : `Only the first ${LISTED_SETS} minimal sets are listed.`;
  const affirmed = found.affirmed.length && keyOf(adjusted) === defaultKey;
  const verdict =
    found.validity === null
      ? "This set is valid: no biasing path stays open."
      : `In the drawn graph no biasing path stays open, but an edge may have been too weak to show.${affirmed ? ` It holds ${setInWords(found.affirmed)}, said to affect both ends.` : ""}`;

  return (
    <Section title="What to adjust for">
      {found.why_none && !found.default ? (
        <Notice tone="warn" title="No adjustment set identifies this effect">
          {found.why_none}
        </Notice>
      ) : (
        <Select
          label="Adjustment set"
          hideLabel
          hint={check?.valid ? `${verdict} ${sets}` : "\u00a0"}
          options={own ? [...options, { value: "own", label: `${setInWords(adjusted)} (your own)` }] : options}
          value={own ? "own" : keyOf(adjusted)}
          onChange={(key) => onChange(key === defaultKey ? null : (offered.get(key)?.names ?? null))}
        />
      )}
      <details>
        <summary>Check a set of your own</summary>
        <div className={styles.choices} role="group" aria-label="Variables to adjust for">
          {candidates
            .filter((name) => name !== found.exposure && name !== found.outcome)
            .map((name) => (
              <Checkbox
                key={name}
                label={name}
                checked={adjusted.includes(name)}
                onChange={(on) => onChange(toggled(adjusted, name, on))}
              />
            ))}
        </div>
      </details>
      {check && !check.valid && (!found.why_none || adjusted.length > 0) && <Flaw check={check} />}
    </Section>
  );
}

function Flaw({ check }: { check: Schemas["AdjustmentCheck"] }) {
  const others = check.open_paths
    .map(({ nodes, arrows }) => nodes.map((node, place) => `${node} ${arrows[place] ?? ""}`.trim()).join(" "))
    .filter((path) => !check.reason?.includes(path));
  return (
    <Notice tone="bad" title="This set is not valid">
      <p>{withArrows(check.reason ?? "")}</p>
      {others.slice(0, LISTED_PATHS).map((path) => (
        <p key={path} className="small">
          Also open: {withArrows(path)}
        </p>
      ))}
      {(others.length > LISTED_PATHS || check.more_paths) && <p className="small">More are lit on the graph.</p>}
    </Notice>
  );
}
