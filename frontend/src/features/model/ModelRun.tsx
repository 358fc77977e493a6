import { useState } from "react";

import { api, call } from "@/api/client";
import { JobProgress } from "@/features/starts/JobProgress";
import { isUnderWay, useJobRequest, useJobs } from "@/features/starts/jobs";
import { useSession } from "@/session";
import { Button, Field, Form, Notices } from "@/ui";

import styles from "./Model.module.css";

interface RunResult {
  summary: string;
  passed_over: string[];
}

/** Lets the model answer the loop's questions, under its own name. */
export function ModelRun() {
  const { path } = useSession();
  const [cap, setCap] = useState("20");
  const jobs = useJobs("model_run");
  const start = useJobRequest(() =>
    call(
      api.POST("/api/v1/sessions/{session_id}/model/runs", { params: { path }, body: { max_questions: Number(cap) } }),
    ),
  );
  const result = jobs[0]?.result as RunResult | null | undefined;

  return (
    <div className="stack">
      {!jobs.some(isUnderWay) && (
        <Form className="row" onSubmit={() => start.mutate()}>
          <Button type="submit" isPending={start.isPending}>
            Let it answer
          </Button>
          <span>up to</span>
          <Field
            className={styles.cap}
            label="The most questions"
            hideLabel
            type="number"
            required
            min={1}
            max={500}
            value={cap}
            onChange={setCap}
          />
          <span>questions, under its own name</span>
        </Form>
      )}
      <JobProgress jobs={jobs} />
      {result && (
        <>
          <p className="muted small">Last run: {result.summary}</p>
          <Notices tone="warn" notices={result.passed_over.map((message) => ({ message }))} />
        </>
      )}
    </div>
  );
}
