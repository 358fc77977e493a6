import type { Schemas } from "@/api/client";
import { Button, count, listed, Notice, Notices } from "@/ui";

import styles from "./data.module.css";

const DROPPABLE = ["constant_column", "empty_column", "duplicate_column", "unusable_column"];

type Preparation = Schemas["Preparation"];

const KINDS: Record<NonNullable<Preparation["dependence"]>, string> = {
  independent: "independent rows",
  clustered: "clusters",
  series: "a time series",
  panel: "a panel",
};

/** What the rows were taken for, such as “a panel: 200 groups by subject, in the order of year”. */
function kindOfRows(preparation: Preparation): string {
  const { rows, dependence = "independent", group_by = [], n_groups, time_column } = preparation;
  const kind = rows === "autocorrelated" ? "autocorrelated rows" : KINDS[dependence];
  const by = group_by.length > 0 ? ` by ${listed(group_by)}` : "";
  const groups = n_groups ? `: ${count(n_groups, "group")}${by}` : "";
  return `${kind}${groups}${time_column ? `, in the order of ${time_column}` : ""}`;
}

interface SummaryProps {
  preview: Schemas["Preview"];
  total: number;
  onDrop: (names: string[]) => void;
  onAnswer: () => void;
  /** Shows the filters; absent while they are on show. */
  onFilters?: () => void;
}

/** What the choices so far come to. */
export function Summary({ preview, total, onDrop, onAnswer, onFilters }: SummaryProps) {
  const { n_selected, preparation, obstacle } = preview;
  const questions = preparation?.questions ?? [];
  const notices =
    preparation?.notices.filter(({ message }) => !questions.some((each) => each.message === message)) ?? [];
  const flawed = obstacle && DROPPABLE.includes(obstacle.code) ? (obstacle.columns ?? []) : [];
  return (
    <>
      {n_selected != null && (
        <p role="status">
          <span className={styles.figure}>{count(preparation?.n_rows ?? n_selected)}</span>{" "}
          <span className="muted">of {count(total, "row")}</span>
        </p>
      )}
      {preparation && (
        <>
          <p>
            {count(preparation.variables.length, "variable")}, {kindOfRows(preparation)}
            {!!preparation.n_locked && `, ${count(preparation.n_locked)} more locked`}
          </p>
          <Blocks blocks={preparation.blocks} />
          {questions.length > 0 && (
            <Button small onPress={onAnswer}>
              Answer {count(questions.length, "question")}
            </Button>
          )}
          {notices.length > 0 && (
            <div className={`stack tight small ${styles.remarks}`}>
              <Notices notices={notices} />
            </div>
          )}
        </>
      )}
      {obstacle && (
        <Notice
          tone={obstacle.code === "too_few_variables" ? "plain" : "bad"}
          action={
            flawed.length > 0 ? (
              <Button small onPress={() => onDrop(flawed)}>
                Drop {listed(flawed, 2)}
              </Button>
            ) : (
              onFilters &&
              n_selected != null &&
              n_selected < total && (
                <Button small onPress={onFilters}>
                  See the filters
                </Button>
              )
            )
          }
        >
          {obstacle.message}
        </Notice>
      )}
    </>
  );
}

export function Blocks({ blocks }: { blocks: readonly Schemas["BlockInfo"][] }) {
  return (
    <div className="stack tight small">
      <strong>Held out in turn</strong>
      <ul className={styles.blocks} aria-label="Blocks" tabIndex={blocks.length > 7 ? 0 : undefined}>
        {blocks.map(({ label, n_rows }, place) => (
          <li key={place} className="row">
            <span className="grow">{label}</span>
            <span className="muted number">{count(n_rows)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
