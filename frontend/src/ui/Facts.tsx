import type { ReactNode } from "react";

/** Terms, each with what is to be said of it. One with nothing to say is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).flatMap(([term, fact]) =>
        fact ? [<dt key={term}>{term}</dt>, <dd key={`of ${term}`}>{fact}</dd>] : [],
      )}
    </dl>
  );
}
