import { useState, type ReactNode } from "react";

import { api, call } from "@/api/client";
import { useChange, useSession } from "@/session";
import { Button, Dialog, Field, Form, TextArea } from "@/ui";

export function AboutDialog({ onClose }: { onClose: () => void }) {
  const { session, canEdit } = useSession();
  return (
    <Dialog title="About this session" onClose={onClose}>
      {canEdit ? (
        <>
          <Name />
          <Context />
        </>
      ) : (
        <p style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {session.context || "Nobody has written what the study is about."}
        </p>
      )}
    </Dialog>
  );
}

function Name() {
  const [name, setName] = useState(useSession().session.name);
  return (
    <Saved field="name" draft={name.trim()}>
      <Field className="grow" label="Name" required maxLength={200} value={name} onChange={setName} />
    </Saved>
  );
}

export function Context() {
  const [context, setContext] = useState(useSession().session.context);
  return (
    <Saved field="context" draft={context}>
      <TextArea
        className="grow"
        label="What the study is about"
        placeholder="such as: half-hourly fluxes over a boreal pine forest, in daylight"
        rows={2}
        value={context}
        onChange={setContext}
      />
    </Saved>
  );
}

function Saved({ field, draft, children }: { field: "name" | "context"; draft: string; children: ReactNode }) {
  const { session, path } = useSession();
  const save = useChange(() =>
    call(api.PATCH("/api/v1/sessions/{session_id}", { params: { path }, body: { [field]: draft } })),
  );
  return (
    <Form className="row bottom" onSubmit={() => save.mutate()}>
      {children}
      <Button type="submit" isDisabled={draft === session[field]} isPending={save.isPending}>
        {field === "name" ? "Rename" : "Save"}
      </Button>
    </Form>
  );
}
