import { Percent, Sparkles } from "lucide-react";
import { useMemo } from "react";

import { directedEnds } from "@/graph";
import { useMarks, useSession, useSuggesting } from "@/session";
import { Badge, Button, percent } from "@/ui";

import { probabilityMarks, SURE } from "./probabilities";
import { chosenShown, reviewing, useProposal, useShown } from "./proposal";

/** Draws the probabilities, and offers the proposal. */
export function OnGraph() {
  const { session, hasData } = useSession();
  const shown = useShown();
  const suggesting = useSuggesting();
  const { data } = useProposal(shown);
  const proposal = shown ? data : undefined;
  useMarks(
    useMemo(() => {
      if (!suggesting || !proposal) return null;
      const links = probabilityMarks(session.edges, proposal);
      const open = links.some(({ kind }) => kind === "undirected");
      const proposed = {
        text: open ? "proposed (no arrow: either way)" : "proposed",
        tone: "accent",
        dashed: true,
      } as const;
      return {
        links,
        proposed: directedEnds(proposal.edges),
        legend: [
          ...(links.some(({ dashed }) => dashed) ? [proposed] : []),
          {
            text: `${proposal.provisional ? "Provisional numbers" : "numbers"}: probability, if under ${percent(SURE)}`,
          },
        ],
      };
    }, [suggesting, proposal, session.edges]),
  );

  if (!hasData) return null;
  return (
    <>
      <Button
        variant="quiet"
        small
        icon={Percent}
        aria-pressed={shown && suggesting}
        isDisabled={!suggesting}
        label={shown ? "Hide the probabilities" : "Show each edge’s probability"}
        onPress={() => chosenShown.set(!shown)}
      />
      <Button variant="quiet" small icon={Sparkles} onPress={() => reviewing.set(true)}>
        Proposal {proposal && proposal.changes.length > 0 && <Badge tone="accent">{proposal.changes.length}</Badge>}
      </Button>
    </>
  );
}
