import { CircleCheck, Info, TriangleAlert } from "lucide-react";

import { useDiagnosis } from "@/features/fit/queries";
import { openTab, select, useSession } from "@/session";
import { count, Progress } from "@/ui";

import { useAssociations } from "./associations";
import { judged } from "./judging";
import styles from "./Verdict.module.css";

const ICONS = { plain: Info, good: CircleCheck, warn: TriangleAlert };

/** Whether the figures are good, and what to do next. Null until both are known. */
export function useVerdict() {
  const { session } = useSession();
  const [diagnosis, found] = [useDiagnosis().data, useAssociations().data];
  return diagnosis && found && !found.n_pending ? judged(diagnosis.verdict, found, session.score.train) : null;
}

export function Verdict() {
  const { hasData } = useSession();
  const verdict = useVerdict();
  const found = useAssociations().data;
  if (!hasData) return null;
  if (found?.n_pending) {
    const done = found.n_tested + found.edges.length;
    return (
      <div className={styles.verdict}>
        <span>Testing the strongest pairs first: {count(found.n_pending, "pair")} to go.</span>
        <Progress label="Pairs tested" value={done / (done + found.n_pending)} />
      </div>
    );
  }
  if (!verdict) return <p className={styles.verdict} />;
  const { tone, says, next } = verdict;
  const Icon = ICONS[tone];
  return (
    <p className={styles.verdict} data-tone={tone}>
      <Icon size={14} />
      <span title={says}>{says}</span>
      {next && (
        <button
          className="plain"
          onClick={() => {
            select();
            openTab(next.tab);
          }}
        >
          {next.words}
        </button>
      )}
    </p>
  );
}
