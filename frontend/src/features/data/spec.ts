/** The specification being edited. In it every column goes by its name in the file. */
import type { Schemas } from "@/api/client";

export type Spec = Schemas["DatasetView"]["data"];
export type Filter = NonNullable<Spec["filters"]>[number];
export type Condition = Schemas["Condition"];
export type Column = Schemas["Column"];
export type ColumnSpec = Schemas["ColumnSpec"];
export type Derived = Schemas["Derived"];

export interface Editing {
  spec: Spec;
  /** The file's columns, then the derived ones. */
  columns: Column[];
  change: (changes: Partial<Spec>) => void;
}

export function changeOf(spec: Spec, source: string): ColumnSpec {
  return (spec.columns && Object.hasOwn(spec.columns, source) && spec.columns[source]) || {};
}

export function nameOf(spec: Spec, source: string): string {
  return changeOf(spec, source).name || source;
}

export function typeOf(spec: Spec, column: Column) {
  const { type, bins, levels } = changeOf(spec, column.name);
  return type ?? (bins || levels ? "ordinal" : column.type);
}

export function lagsOf({ lags = [] }: Spec, { name }: Column): number[] {
  return lags.filter(({ column }) => column === name).map(({ steps = 1 }) => steps);
}

export function columnOptions(spec: Spec, columns: Column[]) {
  return columns.map(({ name }) => ({ value: name, label: nameOf(spec, name) }));
}

export function withColumn(spec: Spec, source: string, changes: ColumnSpec): Spec {
  return { ...spec, columns: { ...spec.columns, [source]: { ...changeOf(spec, source), ...changes } } };
}

export function withDerived(columns: Column[], spec: Spec): Column[] {
  const derived = (spec.derived ?? []).map(({ name, kind, column }): Column => ({
    name,
    type: "continuous",
    numeric: true,
    n_missing: 0,
    description: `The ${kind.replaceAll("_", " ")} of ${column}`,
  }));
  return [...columns, ...derived];
}

/** A column's levels after merging, in the order chosen. */
export function levelsOf(spec: Spec, column: Column): string[] {
  const { merge = {}, levels } = changeOf(spec, column.name);
  const merged = [
    ...new Set((column.levels ?? []).map((level) => (Object.hasOwn(merge, level) && merge[level]) || level)),
  ];
  return [...new Set([...(levels ?? []).filter((level) => merged.includes(level)), ...merged])];
}

/** Renames every mention of a column, and drops those for which `rename` gives nothing. */
function mapColumns(spec: Spec, rename: (name: string) => string | undefined): Spec {
  const names = (list: readonly string[] = []) => list.flatMap((name) => rename(name) ?? []);
  const inner = <Step extends { column: string }>(steps: readonly Step[] = []) =>
    steps.flatMap((step) => names([step.column]).map((column) => ({ ...step, column })));
  const filters = (list: readonly Filter[] = []): Filter[] =>
    list.flatMap((filter): Filter[] => ("any" in filter ? [{ any: filter.any.map(filters) }] : inner([filter])));
  const { validation } = spec;
  return {
    ...spec,
    variables: spec.variables && names(spec.variables),
    filters: filters(spec.filters),
    lags: inner(spec.lags),
    derived: inner(spec.derived),
    group_by: names(spec.group_by),
    time_column: spec.time_column && (rename(spec.time_column) ?? null),
    validation: validation?.kind === "groups" ? { ...validation, columns: names(validation.columns) } : validation,
    columns: Object.fromEntries(Object.entries(spec.columns ?? {}).filter(([source]) => rename(source))),
  };
}

export function bySource(spec: Spec): Spec {
  const sources = new Map(Object.entries(spec.columns ?? {}).map(([source, { name }]) => [name, source]));
  return mapColumns(spec, (name) => sources.get(name) ?? name);
}

export function withoutColumn(spec: Spec, source: string): Spec {
  const rest = mapColumns(spec, (name) => (name === source ? undefined : name));
  return { ...rest, derived: rest.derived?.filter(({ name }) => name !== source) };
}

/** Keeps what still applies on another table. Left-out blocks are rows of the old one, so they go. */
export function carriedOver(spec: Spec, columns: Column[], suggested: Spec): Spec {
  const names = new Set(columns.map(({ name }) => name));
  for (const { name, column } of spec.derived ?? []) if (names.has(column)) names.add(name);
  const kept = mapColumns(spec, (name) => (names.has(name) ? name : undefined));
  return (kept.variables?.length ?? 0) < 2 ? suggested : { ...kept, left_out: [] };
}

/** Whether the recipe's variables are chosen and its columns filtered, even if at other values. */
export function follows(spec: Spec, recipe: Spec): boolean {
  const filtered = ({ filters = [] }: Spec) => filters.flatMap((filter) => ("any" in filter ? [] : filter.column));
  return (
    (recipe.variables ?? []).every((name) => spec.variables?.includes(name)) &&
    filtered(recipe).every((name) => filtered(spec).includes(name))
  );
}

/** Leaves out what is still being filled in. */
export function completed(spec: Spec): Spec {
  const isWhole = ({ column, op, value }: Condition) =>
    column !== "" &&
    (op === "missing" || op === "present" || (Array.isArray(value) ? value.length > 0 : (value ?? "") !== ""));
  const filters = (list: readonly Filter[] = []): Filter[] =>
    list.flatMap((filter): Filter[] => {
      if (!("any" in filter)) return isWhole(filter) ? [filter] : [];
      const groups = filter.any.map(filters).filter((group) => group.length > 0);
      return groups.length > 0 ? [{ any: groups }] : [];
    });
  const { validation } = spec;
  const open = validation?.kind === "groups" && validation.columns.length === 0;
  return { ...spec, filters: filters(spec.filters), validation: open ? { kind: "auto" } : validation };
}

/** A number where the text is one, else the text. */
export function typed(text: string): string | number {
  const number = Number(text.replace("−", "-"));
  return text.trim() !== "" && Number.isFinite(number) && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : text;
}
