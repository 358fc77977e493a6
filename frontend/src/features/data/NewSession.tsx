import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useParams } from "wouter";

import { api, call } from "@/api/client";
import { Page } from "@/app/Page";
import { Button, count, Field, Form, Loaded, ProblemMessage } from "@/ui";

import { Editor } from "./Editor";
import { datasetQuery, type Dataset } from "./reading";
import type { Spec } from "./spec";
import { SuspectedGaps, suspectedGaps } from "./SuspectedGaps";
import { useDraft } from "./useDraft";

export function NewSessionPage() {
  const { id = "" } = useParams();
  const dataset = useQuery(datasetQuery(id));
  return dataset.data ? (
    <NewSession first={dataset.data} />
  ) : (
    <Page title="New session" width="wide">
      <Loaded query={dataset}>{() => null}</Loaded>
    </Page>
  );
}

/** Trying ways to read a file should not leave a dataset for each. One that a session uses is refused, and stays. */
function forget({ id, shared_with }: Dataset) {
  if (shared_with.length === 0)
    void api.DELETE("/api/v1/datasets/{dataset_id}", { params: { path: { dataset_id: id } } });
}

function NewSession({ first }: { first: Dataset }) {
  const [, navigate] = useLocation();
  const [name, setName] = useState(first.name.replace(/(\.\w{2,8}){1,2}$/, "").slice(0, 120) || first.name);
  const draft = useDraft(first, first.data, (now, before) => {
    navigate(`/datasets/${now.id}`, { replace: true });
    forget(before);
  });
  const { source, data } = draft;
  const suspects = suspectedGaps(source.notices, data);
  const [asking, setAsking] = useState(false);
  const start = useMutation({
    mutationFn: (data: Spec) => call(api.POST("/api/v1/sessions", { body: { name, dataset_id: source.id, data } })),
    onSuccess: ({ id }) => navigate(`/sessions/${id}`),
  });

  return (
    <Page
      title="New session"
      lead={`${source.name}: ${count(source.n_rows, "row")}, ${count(source.columns.length, "column")}`}
      width="wide"
    >
      <Editor draft={draft}>
        <hr />
        <Form onSubmit={() => (suspects.length ? setAsking(true) : start.mutate(data))}>
          <Field label="Session name" required value={name} onChange={setName} />
          <ProblemMessage error={draft.isBlocked ? null : start.error} />
          <Button variant="primary" type="submit" isPending={start.isPending} isDisabled={draft.isBlocked}>
            Start the session
          </Button>
        </Form>
      </Editor>
      {asking && (
        <SuspectedGaps
          suspects={suspects}
          spec={data}
          onClose={() => setAsking(false)}
          onDecided={(decided) => {
            setAsking(false);
            start.mutate(decided);
          }}
        />
      )}
    </Page>
  );
}
