import { api, call } from "@/api/client";
import { useChange, useRevisionQuery, useSession } from "@/session";
import { listed, Loaded, Notice } from "@/ui";

import { KnowledgeFile } from "./KnowledgeFile";
import { Rules } from "./Rules";
import type { Statements } from "./statements";
import { Tiers } from "./Tiers";

export function KnowledgeTab() {
  const { path, canEdit } = useSession();
  const query = useRevisionQuery("knowledge");
  // The whole is replaced, so the change names the revision that was on show, not the newest.
  const save = useChange(
    (body: Statements & { base_revision: number }) =>
      call(api.PUT("/api/v1/sessions/{session_id}/knowledge", { params: { path }, body })),
    { shows: "knowledge_opposed" },
  );

  return (
    <Loaded query={query}>
      {({ opposed, revision, computed = {}, ...knowledge }) => {
        const settled = !save.isPending && !query.isPlaceholderData;
        const change = canEdit
          ? (statements: Partial<Statements>) => save.mutate({ ...knowledge, ...statements, base_revision: revision })
          : null;
        return (
          <div className="stack loose" aria-busy={!settled} style={{ pointerEvents: settled ? undefined : "none" }}>
            <p className="muted">
              What you know beforehand. Every start, edit, import and question obeys it. An order in time, given under
              Question, is an answer: it shapes only the proposal.
            </p>
            <Tiers knowledge={knowledge} change={change} />
            <Rules knowledge={knowledge} change={change} />
            {Object.entries(computed).map(([whole, parts]) => (
              <p key={whole} className="muted small">
                {whole} is computed from {listed(parts)}, so it cannot affect them. Change that under Data.
              </p>
            ))}
            {opposed.map(({ message }) => (
              <Notice key={message} tone="warn" title="The data speak against this">
                {message}
              </Notice>
            ))}
            <KnowledgeFile hasRules={Object.values(knowledge).some((list) => list.length > 0)} />
          </div>
        );
      }}
    </Loaded>
  );
}
