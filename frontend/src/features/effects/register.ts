import type { Feature } from "@/app/features";

import { EffectsTab } from "./EffectsTab";
import { Narrowing, NarrowingLine } from "./Narrowing";

export default {
  tabs: [{ id: "effects", label: "Effects", order: 60, Component: EffectsTab }],
  sections: [
    { slot: "progress", order: 5, Component: NarrowingLine },
    { slot: "question", order: 5, Component: Narrowing },
  ],
} satisfies Feature;
