import type { ComponentType } from "react";

import { Contained } from "@/ui/Contained";

/** The places that a feature can fill, and what each hands to its components. */
export interface Slots {
  /** The right end of every top bar. */
  account: object;
  /** The workspace's two large areas: the graph, and the history under it. */
  canvas: object;
  strip: object;
  /** The workspace's header, after fit and held-out fit. */
  figures: object;
  /** The workspace's header, after the figures. */
  status: object;
  /** The workspace's header buttons. */
  actions: object;
  /** The buttons above the graph. */
  graphTools: object;
  /** Mounted for as long as a workspace is open, such as to mark the graph. */
  workspace: object;
  /** The line under the workspace's header that says what its figures mean. */
  verdict: object;
  /** Right under the answers to a question about a pair. */
  asked: { x: string; y: string };
  /** What the answers have come to, on every screen of guided questions and after the last. */
  progress: object;
  /** The Question tab, under the question. */
  question: object;
  /** A chosen pair. Where an edge joins it, `x` is the source. */
  pair: { x: string; y: string };
  variable: { name: string };
  /** The buttons beside a step of the history, by its event's number. */
  step: { number: number };
}

export interface Route {
  path: string;
  Component: ComponentType;
  /** Shown without signing in. */
  bare?: boolean;
}

export interface Tab {
  id: string;
  label: string;
  order: number;
  Component: ComponentType;
  /** Shown after the label, such as a count. */
  Badge?: ComponentType;
}

type Section = {
  [Name in keyof Slots]: { slot: Name; order: number; Component: ComponentType<Slots[Name]> };
}[keyof Slots];

/** The default export of each `features/NAME/register.ts`. */
export interface Feature {
  routes?: Route[];
  tabs?: Tab[];
  sections?: Section[];
}

export const registered: Required<Feature> = { routes: [], tabs: [], sections: [] };

export function register(features: Feature[]) {
  const byOrder = (a: { order: number }, b: { order: number }) => a.order - b.order;
  registered.routes = features.flatMap((feature) => feature.routes ?? []);
  registered.tabs = features.flatMap((feature) => feature.tabs ?? []).sort(byOrder);
  registered.sections = features.flatMap((feature) => feature.sections ?? []).sort(byOrder);
}

export function Slot<Name extends keyof Slots>({ slot, ...props }: { slot: Name } & Slots[Name]) {
  return registered.sections
    .filter((section) => section.slot === slot)
    .map((section, index) => {
      const Component = section.Component as ComponentType<object>;
      return (
        <Contained key={index}>
          <Component {...props} />
        </Contained>
      );
    });
}
