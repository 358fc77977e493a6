import type { Schemas } from "@/api/client";
import { Button, count, Field, listed, percent, Section, Segmented, Select, Slider } from "@/ui";

import styles from "./data.module.css";
import { Chip, ColumnChips, ListField } from "./fields";
import { Filters } from "./Filters";
import { columnOptions, nameOf, type Editing } from "./spec";

type Preparation = Schemas["Preparation"];

const KINDS: Record<NonNullable<Preparation["dependence"]>, string> = {
  independent: "independent rows",
  clustered: "clusters",
  series: "a time series",
  panel: "a panel",
};

/** What the rows were taken for, such as “a panel: 200 groups by subject, in the order of year”. */
export function kindOfRows(preparation: Preparation): string {
  const { rows, dependence = "independent", group_by = [], n_groups, time_column } = preparation;
  const kind = rows === "autocorrelated" ? "autocorrelated rows" : KINDS[dependence];
  const by = group_by.length > 0 ? ` by ${listed(group_by)}` : "";
  const groups = n_groups ? `: ${count(n_groups, "group")}${by}` : "";
  return `${kind}${groups}${time_column ? `, in the order of ${time_column}` : ""}`;
}

export function RowsTab({ spec, columns, change, found }: Editing & { found?: Preparation | null }) {
  const { left_out = [], group_by, rows = "auto" } = spec;
  const foundGroups = columns.map(({ name }) => name).filter((name) => found?.group_by?.includes(nameOf(spec, name)));
  return (
    <>
      <Section title="Filters" hint="A row is kept when all of these hold.">
        <Filters
          spec={spec}
          columns={columns}
          filters={spec.filters ?? []}
          onChange={(filters) => change({ filters })}
        />
      </Section>
      {left_out.length > 0 && (
        <Section title="Blocks that were left out" hint="Remove one to bring its rows back.">
          <div className="row wrap">
            {left_out.map(({ label }, place) => (
              <Chip
                key={place}
                onRemove={() => change({ left_out: left_out.toSpliced(place, 1), validation: { kind: "auto" } })}
              >
                {label}
              </Chip>
            ))}
          </div>
        </Section>
      )}
      <Section
        title="Kind of rows"
        hint="Where neighbouring rows are alike (autocorrelated), by time, place or household, tests count fewer of them, and validation holds out whole blocks."
      >
        <div className="row">
          <Segmented
            label="Kind of rows"
            options={[
              { value: "auto", label: `Detect${rows === "auto" && found ? ` (${found.rows.replace("_", " ")})` : ""}` },
              { value: "independent", label: "Independent" },
              { value: "autocorrelated", label: "Related neighbours" },
              { value: "time_series", label: "Time series" },
            ]}
            value={rows}
            onChange={(kind) => change({ rows: kind })}
          />
        </div>
        <div className={styles.fields}>
          <Select
            label="Order rows by"
            placeholder={found?.time_column && !spec.time_column ? `detect (${found.time_column})` : "detect"}
            options={columnOptions(
              spec,
              columns.filter(({ type, numeric }) => numeric || type === "time"),
            )}
            value={spec.time_column ?? ""}
            onChange={(name) => change({ time_column: name || null })}
          />
        </div>
      </Section>
      <Section
        title="Group rows by"
        hint="Rows of one site, family or subject are alike (clusters). Tests and intervals allow for that, and no lag reaches from one group into another."
        actions={
          group_by && (
            <Button small onPress={() => change({ group_by: null })}>
              Detect groups
            </Button>
          )
        }
      >
        <ColumnChips
          label="Group rows by"
          spec={spec}
          columns={columns}
          chosen={group_by ?? foundGroups}
          onChange={(chosen) => change({ group_by: chosen })}
        />
        {!group_by && found && (
          <p className="muted small">
            {foundGroups.length > 0 ? "Found in the table. Remove it if each row stands alone." : "None was found."}
          </p>
        )}
      </Section>
      <Section
        title="Sampling weights"
        hint="From a survey: how many people each row stands for. Effects allow for them."
      >
        <div className={styles.fields}>
          <Select
            label="Weight rows by"
            placeholder="nothing"
            options={columnOptions(
              spec,
              columns.filter(({ numeric }) => numeric),
            )}
            value={spec.weights ?? ""}
            onChange={(name) => change({ weights: name || null })}
          />
        </div>
      </Section>
    </>
  );
}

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
