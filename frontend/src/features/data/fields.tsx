/** Inputs that several parts of the editor use. */
import { X } from "lucide-react";
import { useState, type ComponentProps } from "react";

import { Button, Field, Select, toggled } from "@/ui";

import styles from "./data.module.css";
import { columnOptions, nameOf, typed, type Column, type Spec } from "./spec";

type ListFieldProps = Omit<ComponentProps<typeof Field>, "value" | "onChange"> & {
  values: readonly (string | number | boolean)[];
  onChange: (values: (string | number)[]) => void;
};

/** Values between commas. What is typed stays as it is until the field is left. */
export function ListField({ values, onChange, ...props }: ListFieldProps) {
  const [text, setText] = useState<string | null>(null);
  return (
    <Field
      {...props}
      value={text ?? values.join(", ")}
      onBlur={() => setText(null)}
      onChange={(now) => {
        setText(now);
        onChange(
          now
            .split(",")
            .map((part) => part.trim())
            .filter(Boolean)
            .map(typed),
        );
      }}
    />
  );
}

export function Chip({ children, onRemove }: { children: string; onRemove: () => void }) {
  return (
    <span className={styles.chip}>
      {children}
      <Button variant="quiet" small icon={X} aria-label={`Remove ${children}`} onPress={onRemove} />
    </span>
  );
}

interface ColumnChipsProps {
  label: string;
  spec: Spec;
  columns: Column[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
}

export function ColumnChips({ label, spec, columns, chosen, onChange }: ColumnChipsProps) {
  return (
    <div className="row wrap">
      {chosen.map((name) => (
        <Chip key={name} onRemove={() => onChange(toggled(chosen, name, false))}>
          {nameOf(spec, name)}
        </Chip>
      ))}
      <Select
        label={label}
        hideLabel
        placeholder="Add a column…"
        options={columnOptions(
          spec,
          columns.filter(({ name }) => !chosen.includes(name)),
        )}
        value=""
        onChange={(name) => onChange([...chosen, name])}
      />
    </div>
  );
}
