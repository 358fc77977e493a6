import { useState } from "react";

import { api, call } from "@/api/client";
import { useChange, useSession } from "@/session";
import { Button, Checkbox, Dialog, Field, Form, ProblemMessage } from "@/ui";

export function NewVariable({ onClose }: { onClose: () => void }) {
  const { path, hasData } = useSession();
  const [name, setName] = useState("");
  const [latent, setLatent] = useState(hasData);
  const add = useChange(
    (_, base_revision) =>
      call(
        api.POST("/api/v1/sessions/{session_id}/variables", {
          params: { path },
          body: { base_revision, name, latent },
        }),
      ),
    { again: true, inline: true },
  );

  return (
    <Dialog title={hasData ? "Add an unmeasured variable" : "Add a variable"} onClose={onClose}>
      <Form onSubmit={() => add.mutate(undefined, { onSuccess: onClose })}>
        <Field
          label="Name"
          value={name}
          onChange={setName}
          required
          autoFocus
          hint={hasData && "Something that matters and has no column in your table. To bring in a column, open Data."}
        />
        {!hasData && <Checkbox label="It will not be measured" checked={latent} onChange={setLatent} />}
        <ProblemMessage error={add.error} />
        <div className="row end">
          <Button type="submit" variant="primary" isPending={add.isPending}>
            Add
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
