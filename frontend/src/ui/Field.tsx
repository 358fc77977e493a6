import { useId, type ComponentProps, type ReactNode } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

interface Labels {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
}

type Control<Tag extends "input" | "textarea" | "select", Value> = Labels &
  Omit<ComponentProps<Tag>, "onChange" | "value"> & { value?: Value; onChange?: (value: Value) => void };

type Wiring = { id: string; className: string; "aria-describedby"?: string };

function Labelled({
  label,
  hideLabel,
  hint,
  className = "",
  children,
}: Labels & { className?: string; children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, className: "input", "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <span id={`${id}-hint`} className="muted small">
          {hint}
        </span>
      )}
    </div>
  );
}

export function Field({ label, hideLabel, hint, className, onChange, ...props }: Control<"input", string>) {
  return (
    <Labelled {...{ label, hideLabel, hint, className }}>
      {(wiring) => <input {...wiring} {...props} onChange={(event) => onChange?.(event.target.value)} />}
    </Labelled>
  );
}

export function TextArea({ label, hideLabel, hint, className, onChange, ...props }: Control<"textarea", string>) {
  return (
    <Labelled {...{ label, hideLabel, hint, className }}>
      {(wiring) => <textarea rows={3} {...wiring} {...props} onChange={(event) => onChange?.(event.target.value)} />}
    </Labelled>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

type SelectProps<Value extends string> = Control<"select", Value> & {
  options: readonly (Value | Option<Value>)[];
  /** The label of the empty value. */
  placeholder?: string;
};

export function Select<Value extends string>({
  label,
  hideLabel,
  hint,
  className,
  options,
  placeholder,
  onChange,
  ...props
}: SelectProps<Value>) {
  return (
    <Labelled {...{ label, hideLabel, hint, className }}>
      {(wiring) => (
        <select {...wiring} {...props} onChange={(event) => onChange?.(event.target.value as Value)}>
          {placeholder !== undefined && <option value="">{placeholder}</option>}
          {options
            .map((option) => (typeof option === "string" ? { value: option, label: option } : option))
            .map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
        </select>
      )}
    </Labelled>
  );
}

type CheckboxProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: ReactNode;
  hideLabel?: boolean;
  onChange: (checked: boolean) => void;
};

export function Checkbox({ label, hideLabel, onChange, ...props }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...props} onChange={(event) => onChange(event.target.checked)} />
      <span className={hideLabel ? "unseen" : undefined}>{label}</span>
    </label>
  );
}

/** A list of choices after one of them is ticked or unticked. */
export function toggled<Item>(list: readonly Item[] | null | undefined, item: Item, on: boolean): Item[] {
  return [...(list ?? []).filter((other) => other !== item), ...(on ? [item] : [])];
}

type SliderProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  /** The value in words. */
  shown: string;
  onChange: (value: number) => void;
};

export function Slider({ label, shown, onChange, ...props }: SliderProps) {
  return (
    <label className="slider">
      <span>{label}</span>
      <strong className="number" aria-hidden>
        {shown}
      </strong>
      <input
        type="range"
        aria-valuetext={shown}
        {...props}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
    </label>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  options: readonly Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  isDisabled?: boolean;
}

/** One of a few choices, all in sight. */
export function Segmented<Value extends string>({
  label,
  options,
  value,
  onChange,
  isDisabled,
}: SegmentedProps<Value>) {
  return (
    <ToggleButtonGroup
      className="segmented"
      aria-label={label}
      disallowEmptySelection
      isDisabled={isDisabled}
      selectedKeys={[value]}
      onSelectionChange={([chosen]) => chosen !== value && onChange(chosen as Value)}
    >
      {options.map((option) => (
        <ToggleButton key={option.value} id={option.value}>
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
