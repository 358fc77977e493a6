import { useState } from "react";

import { DataDialog } from "@/features/data/DataDialog";
import { useSession, type Variable } from "@/session";
import { Button, count, Facts, FoldedNotices, listed } from "@/ui";

import { rowsInWords } from "./rowsInWords";

const MOST_NAMES = 20;
const MOST_LINES = 6;
const MOST_LEVELS = 5;

const named = (variables: Variable[]) =>
  listed(
    variables.map(({ name, unit }) => (unit ? `${name} (${unit})` : name)),
    MOST_NAMES,
  );

function levelsInWords({ type, levels = [] }: Variable): string {
  const many = levels.length > MOST_LEVELS;
  const shown = many ? [...levels.slice(0, 2), "…", levels.at(-1)] : levels;
  return shown.join(type === "ordinal" ? " < " : ", ") + (many ? ` (${levels.length} levels)` : "");
}

/** A line for each set of levels, so that the items of a questionnaire share one. */
function byLevels(variables: Variable[]) {
  const lines = [...Map.groupBy(variables, levelsInWords)];
  const rest = lines.slice(MOST_LINES).flatMap(([, alike]) => alike);
  return (
    lines.length > 0 && (
      <>
        {lines.slice(0, MOST_LINES).map(([levels, alike]) => (
          <p key={levels}>
            {named(alike)} <span className="muted small">{levels}</span>
          </p>
        ))}
        {rest.length > 0 && <p>Also {named(rest)}</p>}
      </>
    )
  );
}

/** How the table was understood, since every number rests on that. */
export function RowsAndColumns({ onDone }: { onDone: () => void }) {
  const { session } = useSession();
  const [changing, setChanging] = useState(false);
  const kinds = Map.groupBy(
    session.variables.filter(({ lag }) => !lag),
    ({ type, levels }) => (type !== "continuous" && levels?.length === 2 ? "binary" : type),
  );
  const facts = {
    Rows: rowsInWords(session),
    "Amounts (continuous)": named(kinds.get("continuous") ?? []),
    "Two levels (binary)": named(kinds.get("binary") ?? []),
    "Levels in order (ordinal)": byLevels(kinds.get("ordinal") ?? []),
    "Groups (categorical)": byLevels(kinds.get("categorical") ?? []),
  };
  return (
    <>
      <h2>Is this how your rows and columns are meant?</h2>
      <Facts facts={facts} />
      <div className="row wrap">
        <Button variant="primary" onPress={onDone}>
          Yes, on to the questions
        </Button>
        <Button onPress={() => setChanging(true)}>Change the data…</Button>
      </div>
      <FoldedNotices notices={session.notices} summary={`${count(session.notices.length, "notice")} about the data`} />
      {changing && <DataDialog onClose={() => setChanging(false)} />}
    </>
  );
}
