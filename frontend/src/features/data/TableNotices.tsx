import type { Schemas } from "@/api/client";
import { Button, Notice } from "@/ui";

import styles from "./data.module.css";
import type { ReadOptions } from "./reading";
import { changeOf, withColumn, type Editing, type Spec } from "./spec";

type TableNotice = Schemas["TableNotice"];
type Choice = Schemas["Choice"];

const TONES = { question: "accent", doubt: "warn", decision: "plain" } as const;

function applied(spec: Spec, { columns }: Choice): Spec {
  return Object.entries(columns ?? {}).reduce((changed, [source, { missing = [], merge }]) => {
    const own = changeOf(changed, source);
    return withColumn(changed, source, {
      missing: [...new Set([...(own.missing ?? []), ...missing])],
      merge: { ...own.merge, ...merge },
    });
  }, spec);
}

/** Whether the specification already does what the notice suggests. */
function isHeeded(notice: TableNotice, spec: Spec): boolean {
  const suggested = (notice.choices ?? []).flatMap(({ columns }) => Object.entries(columns ?? {}));
  return suggested.some(([source, { missing = [], merge = {} }]) => {
    const own = changeOf(spec, source);
    return (
      missing.every((value) => own.missing?.includes(value) || own.not_missing?.includes(value)) &&
      Object.keys(merge).every((level) => own.merge?.[level])
    );
  });
}

/** Questions about the file, and the doubts about chosen variables that have not been heeded. */
export function openNotices(notices: TableNotice[], spec: Spec): TableNotice[] {
  const isAboutChosen = ({ columns }: TableNotice) =>
    !columns?.length || columns.some((name) => spec.variables?.includes(name));
  return notices.filter(
    (notice) =>
      notice.kind === "question" || (notice.kind === "doubt" && !isHeeded(notice, spec) && isAboutChosen(notice)),
  );
}

interface TableNoticesProps extends Pick<Editing, "spec" | "change"> {
  notices: TableNotice[];
  /** Absent where the file is somebody else's. */
  onRead?: (options: ReadOptions) => void;
}

export function TableNotices({ notices, spec, change, onRead }: TableNoticesProps) {
  return notices.map((notice) => (
    <Notice key={notice.message} tone={isHeeded(notice, spec) ? "good" : TONES[notice.kind ?? "decision"]}>
      <div className={`row ${styles.remedied}`}>
        <span className="grow">{notice.message}</span>
        {(notice.choices ?? [])
          .filter(({ options }) => (options ? onRead : !isHeeded(notice, spec)))
          .map((choice) => (
            <Button
              key={choice.label}
              small
              onPress={() => (choice.options ? onRead?.(choice.options) : change(applied(spec, choice)))}
            >
              {choice.label}
            </Button>
          ))}
      </div>
    </Notice>
  ));
}

/** One button for notices that all offer the same single remedy, such as zeros that stand for gaps in many columns. */
export function AllAtOnce({ notices, spec, change }: Omit<TableNoticesProps, "onRead">) {
  const choices = notices.flatMap(({ choices }) => choices ?? []);
  const alike = choices.every(({ label, options }) => !options && label === choices[0]?.label);
  return (
    alike &&
    choices.length > 1 &&
    choices.length === notices.length && (
      <Button small onPress={() => change(choices.reduce(applied, spec))}>
        Do so for all {choices.length}
      </Button>
    )
  );
}
