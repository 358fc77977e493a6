import { Field, percent, Section, Segmented, Slider } from "@/ui";

import styles from "./data.module.css";
import { ColumnChips, ListField } from "./fields";
import type { Editing } from "./spec";

const HINTS = {
  auto: "Random halves that keep groups whole, or blocks of consecutive rows for a time series.",
  halves: "Each half is predicted from the other. On a time series this flatters the graph.",
  blocks: "Each block of consecutive rows is predicted from the others.",
  groups: "Each combination of values, such as a year or a site, is predicted from the others.",
};

export function ValidationTab({ spec, columns, change }: Editing) {
  const { validation = { kind: "auto" }, locked_share = 0 } = spec;
  const kind = validation.kind ?? "auto";
  return (
    <>
      <Section title="Held-out rows" hint={HINTS[kind]}>
        <div className="row">
          <Segmented
            label="Validation"
            options={[
              { value: "auto", label: "Automatic" },
              { value: "halves", label: "Random halves" },
              { value: "blocks", label: "Blocks" },
              { value: "groups", label: "By columns" },
            ]}
            value={kind}
            onChange={(to) => change({ validation: to === "groups" ? { kind: to, columns: [] } : { kind: to } })}
          />
        </div>
        {validation.kind === "halves" && (
          <div className={styles.fields}>
            <Field
              label="Seed"
              type="number"
              min={0}
              value={String(validation.seed ?? 0)}
              onChange={(seed) => change({ validation: { kind: "halves", seed: Number(seed) } })}
            />
          </div>
        )}
        {validation.kind === "blocks" && (
          <div className={styles.fields}>
            <Field
              label="Number of blocks"
              type="number"
              min={2}
              max={100}
              placeholder="automatic"
              value={String(validation.count ?? "")}
              onChange={(text) => change({ validation: { kind: "blocks", count: Number(text) || null } })}
            />
            <ListField
              kind="whole"
              label="Or their sizes, in rows"
              placeholder="such as 140, 139"
              values={validation.sizes ?? []}
              onChange={(values) => {
                const sizes = values.filter((size) => typeof size === "number");
                change({ validation: { kind: "blocks", sizes: sizes.length > 1 ? sizes : null } });
              }}
            />
          </div>
        )}
        {validation.kind === "groups" && (
          <ColumnChips
            label="Split by"
            spec={spec}
            columns={columns}
            chosen={validation.columns}
            onChange={(chosen) => change({ validation: { kind: "groups", columns: chosen } })}
          />
        )}
      </Section>
      <Section
        title="Locked rows"
        hint="Editing a graph until it fits also fits it to the held-out rows. Rows that are locked before any work on the graph take no part in it, and can judge it in a final check."
      >
        <div className={styles.narrow}>
          <Slider
            label="Share to lock"
            shown={locked_share ? percent(locked_share) : "none"}
            min={0}
            max={0.5}
            step={0.05}
            value={locked_share}
            onChange={(share) => change({ locked_share: share })}
          />
        </div>
      </Section>
    </>
  );
}
