import { cycleClosedBy } from "@/graph";
import { useEdit, useEvents, useSession } from "@/session";
import { Button, Notice } from "@/ui";

/** What the loop took out after the last change, and why. */
export function Removals() {
  const { session, canEdit } = useSession();
  const edit = useEdit();
  const events = useEvents();
  const last = events.findLast(({ kind, added, removed }) => kind === "answer" || added?.length || removed?.length);
  return events
    .filter(({ kind, action }) => kind === "removal" && action === last?.action)
    .map(({ number, summary, removed: [edge] = [] }) => (
      <Notice
        key={number}
        tone="warn"
        action={
          canEdit &&
          edge &&
          !cycleClosedBy(session.edges, { op: "add", ...edge }) && (
            <Button
              small
              label="An edge that you draw is never removed for you"
              onPress={() => edit.mutate({ op: "add", ...edge })}
            >
              Put it back
            </Button>
          )
        }
      >
        {summary}
      </Notice>
    ));
}
