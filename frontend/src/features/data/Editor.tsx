import { WandSparkles } from "lucide-react";
import { useState, type ReactNode } from "react";

import { api, call } from "@/api/client";
import { Badge, Button, count, Loaded, Notice, ProblemMessage, Progress, Tabs } from "@/ui";

import { ColumnPicker } from "./ColumnPicker";
import styles from "./data.module.css";
import { FileTab } from "./FileTab";
import { GapsTab } from "./GapsTab";
import { PlotsTab, type Plotting } from "./PlotsTab";
import { Questions, type Question } from "./Questions";
import { joinOptions, type ReadOptions } from "./reading";
import { RowsTab } from "./RowsTab";
import { bySource, columnOptions, follows } from "./spec";
import { Summary } from "./Summary";
import { AllAtOnce, openNotices, TableNotices } from "./TableNotices";
import type { Draft } from "./useDraft";
import { ValidationTab } from "./ValidationTab";

const MOST_DOUBTS = 5;

interface EditorProps {
  draft: Draft;
  /** For a member who may plot only the session's variables. */
  plotting?: Plotting;
  /** Under the summary. */
  children?: ReactNode;
}

export function Editor({ draft, plotting, children }: EditorProps) {
  const { source, dataset, editing, preview, reread, stage, drop } = draft;
  const { spec, change } = editing;
  const [tab, setTab] = useState("variables");
  const [asking, setAsking] = useState<Question[]>();
  const [recipe, setRecipe] = useState<string>();

  const read = dataset?.mine ? (options: ReadOptions) => reread.mutate({ before: dataset, options }) : undefined;
  const notices = {
    spec,
    change,
    onRead: read && ((options: ReadOptions) => read(joinOptions(dataset?.options ?? {}, options))),
  };
  const open = openNotices(source.notices, spec);
  const decided = source.notices.filter(({ kind, code }) => kind === "decision" && code !== "dialect");
  const labelled = (label: string, n = 0) => (
    <>
      {label} {n > 0 && <Badge>{n}</Badge>}
    </>
  );

  return (
    <div className={styles.editor}>
      <div className="stack">
        {reread.isPending && <Progress label={stage?.words ?? "Reading the file"} value={stage?.share} />}
        <ProblemMessage error={reread.error} />
        {draft.isResumed && (
          <Notice
            action={
              <Button small onPress={draft.startAfresh}>
                Discard them
              </Button>
            }
          >
            Your earlier choices were kept. They are not applied yet.
          </Notice>
        )}
        {source.recipes
          .filter(({ data }) => !follows(spec, bySource(data)))
          .map(({ name, title, explanation, data }) => (
            <Notice
              key={name}
              tone="accent"
              title={title}
              action={
                <Button
                  small
                  icon={WandSparkles}
                  onPress={() => {
                    change(bySource(data));
                    setRecipe(name);
                  }}
                >
                  Apply the recipe
                </Button>
              }
            >
              {explanation}
            </Notice>
          ))}
        {open.length > 0 && tab !== "file" && (
          <div className="stack tight">
            <TableNotices {...notices} notices={open.slice(0, MOST_DOUBTS)} />
            <div className="row">
              <p className="muted small grow">
                {open.length > MOST_DOUBTS && `${open.length - MOST_DOUBTS} more are under File.`}
              </p>
              <AllAtOnce {...{ spec, change }} notices={open.slice(0, MOST_DOUBTS)} />
            </div>
          </div>
        )}
        <Tabs
          label="Data"
          className={styles.tabs}
          selected={tab}
          onSelect={setTab}
          tabs={[
            {
              id: "variables",
              label: labelled("Variables", spec.variables?.length),
              content: (
                <>
                  {decided.length > 0 && (
                    <div className="row">
                      <p className="muted small grow">{decided[0]?.message}</p>
                      <Button small variant="quiet" onPress={() => setTab("file")}>
                        {decided.length > 1 ? `See all ${count(decided.length)} decisions` : "Change this"}
                      </Button>
                    </div>
                  )}
                  <ColumnPicker key={recipe} {...editing} changed={preview.data?.changed_columns} />
                </>
              ),
            },
            {
              id: "rows",
              label: labelled("Rows", draft.data.filters?.length),
              content: <RowsTab {...editing} found={preview.data?.preparation} />,
            },
            { id: "validation", label: "Validation", content: <ValidationTab {...editing} /> },
            {
              id: "gaps",
              label: labelled("Missing values", preview.data?.gaps?.length),
              content: <GapsTab preview={preview.data} onDrop={drop} />,
            },
            { id: "plots", label: "Plots", content: <PlotsTab {...(plotting ?? draftPlotting(draft))} /> },
            {
              id: "file",
              label: labelled("File", source.notices.length),
              content: (
                <FileTab dataset={dataset} onRead={read}>
                  <TableNotices {...notices} notices={source.notices} />
                </FileTab>
              ),
            },
          ]}
        />
      </div>
      <aside className={`card stack ${styles.summary}`} aria-label="Summary" aria-busy={preview.isFetching}>
        <Loaded query={preview}>
          {(data) => (
            <Summary
              preview={data}
              total={source.n_rows}
              onDrop={drop}
              onAnswer={() => setAsking(data.preparation?.questions)}
              onFilters={tab === "rows" ? undefined : () => setTab("rows")}
            />
          )}
        </Loaded>
        {children}
      </aside>
      {asking && (
        <Questions
          questions={asking}
          spec={spec}
          action="Use these answers"
          onClose={() => setAsking(undefined)}
          onAnswered={(answered) => {
            change(answered);
            setAsking(undefined);
          }}
        />
      )}
    </div>
  );
}

function draftPlotting({ source, data, editing: { spec, columns } }: Draft): Plotting {
  const isChosen = (name: string) => Number(spec.variables?.includes(name));
  const plottable = columns.filter(({ set_aside, type }) => !set_aside || type === "time");
  return {
    choices: columnOptions(
      spec,
      plottable.toSorted((a, b) => isChosen(b.name) - isChosen(a.name)),
    ),
    version: [source.id, data],
    read: (x, y, signal) =>
      call(
        api.POST("/api/v1/datasets/{dataset_id}/plot", {
          params: { path: { dataset_id: source.id } },
          body: { data, x, y },
          signal,
        }),
      ),
  };
}
