import { useProposal } from "@/features/proposal/proposal";
import { linkKey } from "@/graph";
import { useSession, type Edge } from "@/session";
import { count, Facts, listed, Section } from "@/ui";

import { rowsInWords } from "./rowsInWords";

const ORIGINS: Record<Edge["origin"], string> = {
  drawn: "drawn or imported",
  answered: "from answers",
  algorithm: "from a proposal or a search",
  knowledge: "required by knowledge",
};

/** `tests` says how the graph fared against the data. */
export function Grounds({ tests }: { tests?: string }) {
  const { session, hasData } = useSession();
  const origins = [...Map.groupBy(session.edges, ({ origin }) => origin)];
  const hidden = session.variables.filter(({ type }) => type === "latent").map(({ name }) => name);
  const nTwoHeaded = session.edges.filter(({ kind }) => kind === "two_headed").length;
  const named = [...hidden, ...(nTwoHeaded ? [`the ${count(nTwoHeaded, "two-headed edge")}`] : [])];
  const learned = new Set(session.edges.filter(({ origin }) => origin === "algorithm").map(linkKey));
  const proposal = useProposal(hasData && learned.size > 0 && session.loop.strategy === "guided").data;
  const nOpen = proposal?.edges.filter((edge) => edge.direction_open && learned.has(linkKey(edge))).length;
  const facts = {
    Data: hasData ? `${rowsInWords(session)}.` : "None yet, so nothing has been tested.",
    Edges: origins.length && `${listed(origins.map(([origin, { length }]) => `${length} ${ORIGINS[origin]}`))}.`,
    Directions:
      nOpen &&
      `Still open for ${count(nOpen, "edge")}, whose arrows are guesses. An answer or an order in time would settle them.`,
    Tests: tests,
    Assumed: `No unmeasured common cause (confounder)${named.length ? ` but ${listed(named)}` : ""}, and no feedback. The data cannot confirm that.`,
  };
  return (
    <Section title="What it rests on">
      <Facts facts={facts} />
    </Section>
  );
}
