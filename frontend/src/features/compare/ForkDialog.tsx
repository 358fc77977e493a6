import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";

import { api, call } from "@/api/client";
import { useSession } from "@/session";
import { Button, Dialog, Field, Form, ProblemMessage } from "@/ui";

export function ForkDialog({ step, onClose }: { step?: number; onClose: () => void }) {
  const { session, path } = useSession();
  const [, navigate] = useLocation();
  const [name, setName] = useState(`${session.name} (fork)`);
  const fork = useMutation({
    mutationFn: () => call(api.POST("/api/v1/sessions/{session_id}/forks", { params: { path }, body: { name, step } })),
    onSuccess: ({ id }) => {
      onClose();
      navigate(`/sessions/${id}`);
    },
  });

  return (
    <Dialog title={step ? `Fork at step ${step}` : "Fork this session"} onClose={onClose}>
      <Form onSubmit={fork.mutate}>
        <p className="muted">A session of your own, with the same data, knowledge, graph and answers.</p>
        <Field label="Name" required autoFocus value={name} onChange={setName} />
        <ProblemMessage error={fork.error} />
        <div className="row end">
          <Button type="submit" variant="primary" isPending={fork.isPending}>
            Fork
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
