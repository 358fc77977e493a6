export interface Link {
  source: string;
  target: string;
  /** Directed unless it says otherwise. */
  kind?: "directed" | "two_headed" | "undirected";
}

export interface Edit extends Link {
  op: "add" | "remove" | "reverse";
  kind?: "directed" | "two_headed";
}

export const isDirected = (link: Link) => (link.kind ?? "directed") === "directed";

export const directedEnds = (links: readonly Link[]) =>
  links.filter(isDirected).map(({ source, target }): [string, string] => [source, target]);

/** The same for both orders of a pair. Names cannot hold NUL. */
export const pairKey = (x: string, y: string) => (x < y ? `${x}\0${y}` : `${y}\0${x}`);

export function linkKey(link: Link): string {
  return isDirected(link) ? `${link.source}\0${link.target}` : `${pairKey(link.source, link.target)}\0${link.kind}`;
}

export function inWords({ source, target, kind = "directed" }: Link): string {
  return `${source} ${{ directed: "→", two_headed: "↔", undirected: "–" }[kind]} ${target}`;
}

export function edgesAfter(edges: readonly Link[], { op, ...link }: Edit): Link[] {
  const key = linkKey(link);
  const others = edges.filter((edge) => linkKey(edge) !== key);
  if (op === "remove") return others;
  return [...others, op === "add" ? link : { source: link.target, target: link.source }];
}

/** The shortest cycle that an edit would close, from a node round to itself, or null. */
export function cycleClosedBy(edges: readonly Link[], edit: Edit): string[] | null {
  if (edit.op === "remove" || !isDirected(edit)) return null;
  const [from, to] = edit.op === "add" ? [edit.target, edit.source] : [edit.source, edit.target];
  const after = edgesAfter(edges, edit).filter(isDirected);
  const paths = new Map([[from, [from]]]);
  for (const [node, path] of paths) {
    if (node === to) return [...path, from];
    for (const { source, target } of after)
      if (source === node && !paths.has(target)) paths.set(target, [...path, target]);
  }
  return null;
}

/** Whether a directed path leads from one node to the other. A node leads to itself. */
export const leadsTo = (edges: readonly Link[], from: string, to: string) =>
  cycleClosedBy(edges, { op: "add", source: to, target: from }) !== null;

export const VERBS = { add: "Add", remove: "Remove", reverse: "Reverse" };

export const editInWords = (edit: Edit) => `${VERBS[edit.op]} ${inWords(edit)}`;
