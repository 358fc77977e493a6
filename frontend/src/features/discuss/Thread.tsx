import { useMutation } from "@tanstack/react-query";
import { MessageSquare, Trash2 } from "lucide-react";
import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { refresh, useSession } from "@/session";
import { Button, Form, ProblemMessage, Section, TextArea, toastProblem, when } from "@/ui";

import { subjectKey, useComments } from "./queries";
import { addressOf } from "./references";

export function PairThread({ x, y }: { x: string; y: string }) {
  return (
    <Section title="Comments">
      <Thread key={subjectKey([x, y])} subject={[x, y]} />
    </Section>
  );
}

export function VariableThread({ name }: { name: string }) {
  return (
    <Section title="Comments">
      <Thread key={name} subject={[name]} />
    </Section>
  );
}

export function Thread({ subject }: { subject: string[] }) {
  const { canEdit } = useSession();
  const [writing, setWriting] = useState(false);
  const comments = useComments().data?.comments.filter((each) => subjectKey(each.subject) === subjectKey(subject));
  return (
    <div className="stack">
      {comments?.map((comment) => (
        <Comment key={comment.id} comment={comment} />
      ))}
      {writing && <NewComment subject={subject} onDone={() => setWriting(false)} />}
      {canEdit && !writing && (
        <div>
          <Button small icon={MessageSquare} onPress={() => setWriting(true)}>
            {comments?.length ? "Reply" : "Comment"}
          </Button>
        </div>
      )}
      {!canEdit && !comments?.length && <p className="muted small">No comments.</p>}
    </div>
  );
}

function Comment({ comment }: { comment: Schemas["Comment"] }) {
  const { session, path, canEdit } = useSession();
  const remove = useMutation({
    mutationFn: () =>
      call(
        api.DELETE("/api/v1/sessions/{session_id}/comments/{comment_id}", {
          params: { path: { ...path, comment_id: comment.id } },
        }),
      ),
    onSuccess: () => refresh(session.id),
    onError: toastProblem,
  });
  return (
    <article>
      <div className="row">
        <strong>{comment.author}</strong>
        <span className="muted small grow">{when(comment.at)}</span>
        {canEdit && (comment.mine || session.role === "owner") && (
          <Button small variant="quiet" icon={Trash2} label="Delete this comment" onPress={() => remove.mutate()} />
        )}
      </div>
      <p style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{comment.text}</p>
      {comment.references.map((reference, place) => (
        <p key={place} className="muted small" style={{ overflowWrap: "anywhere" }}>
          [{place + 1}]{" "}
          <a href={addressOf(reference)} target="_blank" rel="noreferrer">
            {reference}
          </a>
        </p>
      ))}
    </article>
  );
}

function NewComment({ subject, onDone }: { subject: string[]; onDone: () => void }) {
  const { session, path } = useSession();
  const [text, setText] = useState("");
  const [lines, setLines] = useState("");
  const references = lines.split("\n").filter((line) => line.trim());
  const post = useMutation({
    mutationFn: () =>
      call(
        api.POST("/api/v1/sessions/{session_id}/comments", { params: { path }, body: { subject, text, references } }),
      ),
    onSuccess: () => refresh(session.id).then(onDone),
  });

  return (
    <Form onSubmit={() => post.mutate()}>
      <TextArea label="Comment" hideLabel required autoFocus value={text} onChange={setText} />
      <TextArea
        label="References"
        hint="One a line: a DOI, an address or a citation."
        rows={1}
        value={lines}
        onChange={setLines}
      />
      <ProblemMessage error={post.error} />
      <div className="row end">
        <Button variant="quiet" onPress={onDone}>
          Cancel
        </Button>
        <Button type="submit" isPending={post.isPending}>
          Post
        </Button>
      </div>
    </Form>
  );
}
