import type { Schemas } from "@/api/client";
import { Button, Section, Segmented, Select } from "@/ui";

import styles from "./data.module.css";
import { Chip, ColumnChips } from "./fields";
import { Filters } from "./Filters";
import { columnOptions, nameOf, type Editing } from "./spec";

export function RowsTab({ spec, columns, change, found }: Editing & { found?: Schemas["Preparation"] | null }) {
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
        hint="From a survey: how many people each row stands for. Tests, fit and effects allow for them."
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
