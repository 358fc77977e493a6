import { probabilityMarks } from "@/features/proposal/probabilities";
import type { Proposal } from "@/features/proposal/proposal";
import { leadsTo, linkKey, type DrawnLink } from "@/graph";
import { partStore, useRevisionQuery, useSession } from "@/session";
import { GraphPicture } from "@/session/GraphPicture";
import { Checkbox, Key } from "@/ui";
import { useStore } from "@/ui/store";

const FEWEST_FOLDED = 3;
const GROUP = "Covariates";

/** The graph with its causal paths, or what is `proposed` in its place. */
export function ResultGraph({ proposed }: { proposed?: Proposal }) {
  const { session } = useSession();
  const { exposure, outcome } = session;
  const ends = exposure && outcome ? { exposure, outcome } : undefined;
  const found = useRevisionQuery("identification", { enabled: ends !== undefined && !proposed }).data;
  const causal = new Set(ends && found?.causal_edges.map(linkKey));
  const noPath = ends && !proposed && found?.notices.find(({ code }) => code === "no_causal_path");
  const edges = proposed
    ? probabilityMarks([], proposed).map((link) => ({ ...link, label: undefined }))
    : session.edges.map(({ source, target, kind }): DrawnLink => {
        const link = { source, target, kind };
        return causal.has(linkKey(link)) ? { ...link, tone: "good", width: 3 } : link;
      });
  const { folds = {} } = useStore(partStore);
  const follows = (name: string, end: string) => leadsTo(proposed?.edges ?? session.edges, end, name);
  const covariates = session.variables
    .filter(({ name, type }) => ends && type !== "latent" && !Object.values(ends).some((end) => follows(name, end)))
    .map(({ name }) => name);
  const folded = Object.keys(folds).some((name) => name.startsWith(GROUP));

  return (
    <figure className="card stack tight">
      <GraphPicture
        label={proposed ? "The proposed graph" : "The graph"}
        edges={edges}
        shapedBy={proposed?.edges}
        nodes={Object.entries(ends ?? {}).map(([label, name]) => ({ name, label, tone: "good" }))}
        folds={folds}
        height="min(44vh, 90vw)"
        mostHeight="74vh"
      />
      <figcaption className="row wrap">
        {proposed && (
          <Key colour="var(--accent)" dash="5 3">
            proposed, not yet accepted (no arrow: either way)
          </Key>
        )}
        {edges.some(({ tone }) => tone === "warn") && (
          <Key colour="var(--warn)" dash="5 3">
            against what somebody said
          </Key>
        )}
        {causal.size > 0 && (
          <Key colour="var(--good)" width={3}>
            causal path
          </Key>
        )}
        {(folded || covariates.length >= FEWEST_FOLDED) && (
          <Checkbox
            label={`Fold the ${covariates.length} covariates into one box`}
            checked={folded}
            onChange={(on) => partStore.set(on ? { folds: { [`${GROUP} (${covariates.length})`]: covariates } } : {})}
          />
        )}
        {noPath && <p className="muted small">{noPath.message}</p>}
      </figcaption>
    </figure>
  );
}
