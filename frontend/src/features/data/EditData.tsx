import { api, call } from "@/api/client";
import { useChange, useSession, type Session } from "@/session";
import { Button, Dialog, ProblemMessage } from "@/ui";

import { DownloadLink } from "./DownloadLink";
import { Editor } from "./Editor";
import { sessionPlotting } from "./ofSession";
import type { Spec } from "./spec";
import { Unmatched } from "./Unmatched";
import { useDraft, type Source } from "./useDraft";
import { useQuestions } from "./useQuestions";

interface EditDataProps {
  source: Source;
  initial: Spec;
  mayDownload?: boolean;
  onClose: () => void;
  onChoose: () => void;
}

export function EditData({ source, initial, mayDownload, onClose, onChoose }: EditDataProps) {
  const { session, path } = useSession();
  const dataOf = ({ dataset_id, data }: Session) => JSON.stringify([dataset_id, data]);
  const draft = useDraft(session.id, source, initial, dataOf(session));
  const save = useChange(
    (data: Spec, base_revision) =>
      call(
        api.PUT("/api/v1/sessions/{session_id}/data", {
          params: { path },
          body: { base_revision, dataset_id: draft.source.id, data },
        }),
      ),
    { inline: true },
  );
  const closing = (end: () => void) => () => {
    end();
    onClose();
  };
  const questions = useQuestions(
    draft,
    "Apply with these answers",
    (data) => save.mutate(data, { onSuccess: closing(draft.applied) }),
    ({ message }) => !session.notices.some((notice) => notice.message === message),
  );

  return (
    <Dialog
      title={`Data: ${draft.source.name}`}
      width="full"
      onClose={onClose}
      footer={
        <>
          <Button variant="quiet" onPress={onChoose}>
            Use another table…
          </Button>
          {mayDownload && <DownloadLink />}
          <span className="grow" />
          {draft.begunOn === dataOf(session) || save.isPending || save.isSuccess ? (
            <span className="muted small">The graph and its history stay, and are scored again.</span>
          ) : (
            <span className="warn small">
              A colleague has changed the data meanwhile. Applying replaces their choices.
            </span>
          )}
          <Button onPress={closing(draft.discard)}>Cancel</Button>
          <Button
            variant="primary"
            isPending={save.isPending || questions.isPending}
            isDisabled={draft.isBlocked}
            onPress={questions.ask}
          >
            Apply
          </Button>
        </>
      }
    >
      <Unmatched key={draft.source.id} draft={draft} />
      <Editor draft={draft} plotting={draft.dataset ? undefined : sessionPlotting(session)}>
        <ProblemMessage error={draft.isBlocked ? null : (save.error ?? questions.error)} />
      </Editor>
      {questions.dialog}
    </Dialog>
  );
}
