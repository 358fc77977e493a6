import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";

import { Badge, Button, Checkbox, count, Empty, Field, toggled } from "@/ui";

import { ColumnDetails } from "./ColumnDetails";
import { Combine } from "./Combine";
import styles from "./data.module.css";
import { Histogram, rangeOf } from "./Histogram";
import { changeOf, lagsOf, nameOf, typeOf, withColumn, type Column, type Editing } from "./spec";

const MOST_SHOWN = 400;
const SET_ASIDE = {
  row_names: "row names",
  identifier: "identifier",
  constant: "constant",
  empty: "no values",
  many_levels: "many values",
  time: "",
};

/** `changed` describes columns again where the specification changes their values. */
export function ColumnPicker({ changed = [], ...editing }: Editing & { changed?: Column[] }) {
  const { spec, columns, change } = editing;
  const [search, setSearch] = useState("");
  const [onlyChosen, setOnlyChosen] = useState(columns.length > 40 && (spec.variables ?? []).length > 0);
  const [open, setOpen] = useState<string | null>(null);
  const chosen = spec.variables ?? [];
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = columns.filter(({ name, description }) => {
    const text = `${name} ${nameOf(spec, name)} ${changeOf(spec, name).description ?? description ?? ""}`.toLowerCase();
    return words.length > 0 ? words.every((word) => text.includes(word)) : !onlyChosen || chosen.includes(name);
  });
  const choose = (on: boolean) => {
    const names = (words.length > 0 ? found : columns)
      .filter((column) => !on || !column.set_aside)
      .map(({ name }) => name);
    change({ variables: [...chosen.filter((name) => !names.includes(name)), ...(on ? names : [])] });
  };

  return (
    <div className="stack">
      <div className="row">
        <Field
          label="Find a column"
          hideLabel
          type="search"
          className="grow"
          placeholder={`Find among ${count(columns.length, "column")}`}
          value={search}
          onChange={setSearch}
        />
        <Checkbox label="Chosen only" checked={onlyChosen} onChange={setOnlyChosen} />
        <Button small onPress={() => choose(true)}>
          {words.length > 0 ? "Choose these" : "Choose all"}
        </Button>
        <Button small onPress={() => choose(false)}>
          {words.length > 0 ? "Drop these" : "Choose none"}
        </Button>
      </div>
      {found.length === 0 && (
        <Empty title={words.length > 0 ? "No column has that name" : "No variable is chosen yet"} />
      )}
      <ul className={styles.columns} aria-label="Columns">
        {found.slice(0, MOST_SHOWN).map((column) => (
          <li key={column.name} data-chosen={chosen.includes(column.name) || undefined}>
            <ColumnRow
              {...editing}
              column={{
                ...column,
                ...changed.find(({ name }) => name === column.name),
                description: column.description,
              }}
              isOpen={open === column.name}
              onOpen={() => setOpen(open === column.name ? null : column.name)}
            />
            {open === column.name && <ColumnDetails {...editing} column={column} />}
          </li>
        ))}
      </ul>
      {found.length > MOST_SHOWN && (
        <p className="muted">Search to see the other {count(found.length - MOST_SHOWN)}.</p>
      )}
      <Combine {...editing} />
    </div>
  );
}

function ColumnRow({
  spec,
  change,
  column,
  isOpen,
  onOpen,
}: Editing & { column: Column; isOpen: boolean; onOpen: () => void }) {
  const own = changeOf(spec, column.name);
  const name = nameOf(spec, column.name);
  const isChosen = spec.variables?.includes(column.name) ?? false;
  const aside = own.type ? null : column.set_aside;
  const unit = own.unit ?? column.unit;
  const about = [name !== column.name && column.name, own.description ?? column.description]
    .filter(Boolean)
    .join(" · ");
  const lags = lagsOf(spec, column);
  const marks = [
    own.transform,
    own.bins && `cut at ${own.bins.join(", ")}`,
    own.curved && "curved",
    lags.length > 0 && `lag ${lags.join(", ")}`,
    own.missing?.length && `${own.missing.join(", ")} is missing`,
  ];
  const skewed = isChosen && !own.transform && !own.bins && !own.type && column.suggested_transform;
  // Flexible relations rank a variable by themselves, and leave its effects in its own units.
  const suggested = (skewed === "log" || spec.relations === "linear") && skewed;

  return (
    <div className={styles.column}>
      <div className={styles.name}>
        <div className="row wrap">
          <Checkbox
            label={<strong>{name}</strong>}
            checked={isChosen}
            disabled={!!aside && !isChosen}
            onChange={(on) => change({ variables: toggled(spec.variables, column.name, on) })}
          />
          {unit && <span className="muted small">{unit}</span>}
          {aside && SET_ASIDE[aside] && <Badge>{SET_ASIDE[aside]}</Badge>}
          {marks.filter(Boolean).map((mark) => (
            <Badge key={String(mark)} tone="accent">
              {mark}
            </Badge>
          ))}
          {suggested && (
            <Button
              small
              label="Its effects are then reported on that scale too"
              onPress={() => change(withColumn(spec, column.name, { transform: suggested }))}
            >
              Very skewed: use {suggested === "log" ? "its logarithm" : "ranks"}
            </Button>
          )}
        </div>
        {about && (
          <p className="muted small clip" title={about}>
            {about}
          </p>
        )}
      </div>
      <span className="muted small">{typeOf(spec, column)}</span>
      <Histogram column={column} />
      <span className="muted small clip" title={rangeOf(column)}>
        {rangeOf(column)}
      </span>
      <span className="muted small number">{column.n_missing > 0 && `${count(column.n_missing)} missing`}</span>
      <Button
        variant="quiet"
        small
        icon={isOpen ? ChevronDown : ChevronRight}
        label={`Prepare ${name}`}
        aria-expanded={isOpen}
        onPress={onOpen}
      />
    </div>
  );
}
