import { useMutation } from "@tanstack/react-query";
import { PenLine, Trees } from "lucide-react";
import { navigate } from "wouter/use-browser-location";

import { api, call, type Schemas } from "@/api/client";
import { Upload } from "@/features/data/Upload";
import { Button, toastProblem } from "@/ui";

import styles from "./home.module.css";

async function startSession(body: Schemas["NewSession"]) {
  const { id } = await call(api.POST("/api/v1/sessions", { body }));
  navigate(`/sessions/${id}`);
}

async function startExample() {
  const { id, name, data } = await call(api.POST("/api/v1/datasets/example"));
  await startSession({ name, dataset_id: id, data });
}

export function WaysToStart() {
  const example = useMutation({ mutationFn: startExample, onError: toastProblem });
  const drawing = useMutation({ mutationFn: () => startSession({ name: "Untitled drawing" }), onError: toastProblem });
  return (
    <div className={styles.ways}>
      <section className={`card stack ${styles.way}`}>
        <h2>Start from your table</h2>
        <Upload onUploaded={({ id }) => navigate(`/datasets/${id}`)} />
      </section>
      <section className={`card stack ${styles.way}`}>
        <div className="stack tight">
          <h2>Try the example</h2>
          <p className="muted">A simulated forest site, with a known graph and one season that drifts.</p>
        </div>
        <Button icon={Trees} isPending={example.isPending} onPress={() => example.mutate()}>
          Open the example
        </Button>
      </section>
      <section className={`card stack ${styles.way}`}>
        <div className="stack tight">
          <h2>Draw without data</h2>
          <p className="muted">Plan a study and find what to adjust for. A table can be added later.</p>
        </div>
        <Button icon={PenLine} isPending={drawing.isPending} onPress={() => drawing.mutate()}>
          Start a drawing
        </Button>
      </section>
    </div>
  );
}
