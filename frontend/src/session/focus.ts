/** What this user is looking at: the selection, the tab, and what the graph shows besides its edges. */
import { useEffect, useId } from "react";

import type { Schemas } from "@/api/client";
import { edgesAfter, editInWords, type Edit, type Link } from "@/graph/links";
import type { DrawnLink } from "@/graph/shapes";
import type { Tone } from "@/ui";
import { Store, useStore } from "@/ui/store";

import { useWayIn } from "./wayIn";

/** Nothing, a variable or a pair, by name. */
export type Selection = readonly [] | readonly [string] | readonly [string, string];

export interface Marks {
  /** Gives an edge of the graph this look, or draws the link where there is none, unless it is only `onEdge`. */
  links?: readonly (DrawnLink & { onEdge?: boolean })[];
  nodes?: readonly { name: string; tone: Tone; label?: string }[];
  /** Edges that the layout follows as if the graph had them. */
  proposed?: readonly [string, string][];
  /** What the marks mean, for the legend. One with no tone explains the labels. */
  legend?: readonly { text: string; tone?: Tone; dashed?: boolean }[];
}

export interface Preview {
  caption: string;
  /** The whole graph as it would be. */
  edges: readonly Link[];
  /** For one that stays until it is ended. */
  leave?: () => void;
}

export const FIRST_TAB = "question";

export const selectionStore = new Store<Selection>([]);
export const tabStore = new Store(FIRST_TAB);
const previewStore = new Store<Preview | null>(null);
/** An earlier step that is being looked at. A preview shows over it. */
export const pastStore = new Store<Preview | null>(null);
/** How much of the graph is on show. */
export const partStore = new Store<Pick<Schemas["LayoutRequest"], "around" | "effect" | "folds">>({});
export const marksStore = new Store<ReadonlyMap<string, Marks>>(new Map());

export const useSelection = () => useStore(selectionStore);

/**
 * Effects are about the graph as it is drawn, and need its colours and labels: suggestions keep off meanwhile. So they
 * do during the first steps, where the data's guess at an order would sway the answer to "what came first".
 */
export function useSuggesting(): boolean {
  const [tab, wayIn] = [useStore(tabStore), useWayIn()];
  return tab !== "effects" && !(wayIn && tab === FIRST_TAB);
}

export const openTab = tabStore.set;

/** Chooses a variable or a pair, and shows its view. `select()` chooses nothing. */
export function select(...names: Selection) {
  selectionStore.set(names);
  if (!names.length) return;
  pastStore.get()?.leave?.();
  openTab(FIRST_TAB);
}

/** Shows on the graph how `edges` differ from it, until called with null. */
export const preview = previewStore.set;

/** Props for an element that previews a graph while it is hovered or holds the focus. */
export function previewing(shown: () => Preview) {
  const [start, stop] = [() => preview(shown()), () => preview(null)];
  return { onPointerEnter: start, onPointerLeave: stop, onFocus: start, onBlur: stop };
}

export const previewOfEdit = (edges: readonly Link[], edit: Edit): Preview => ({
  caption: editInWords(edit),
  edges: edgesAfter(edges, edit),
});

export const previewingEdit = (edges: readonly Link[], edit: Edit) => previewing(() => previewOfEdit(edges, edit));

/** Marks the graph for as long as the caller is mounted. Memoise `marks`. */
export function useMarks(marks: Marks | null | undefined) {
  const id = useId();
  useEffect(() => {
    if (!marks) return;
    marksStore.set(new Map(marksStore.get()).set(id, marks));
    return () => marksStore.set(new Map([...marksStore.get()].filter(([other]) => other !== id)));
  }, [id, marks]);
}

/** What the graph shows in place of the present one, if anything. */
export function usePreview(): Preview | null {
  const [hovered, past] = [useStore(previewStore), useStore(pastStore)];
  return hovered ?? past;
}
