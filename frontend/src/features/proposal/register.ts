import type { Feature } from "@/app/features";

import { OfPair } from "./OfPair";
import { OnGraph } from "./OnGraph";
import { Review } from "./ProposalDialog";
import { Summary } from "./Summary";

export default {
  sections: [
    { slot: "graphTools", order: 10, Component: OnGraph },
    { slot: "workspace", order: 10, Component: Review },
    { slot: "question", order: 10, Component: Summary },
    { slot: "pair", order: 15, Component: OfPair },
  ],
} satisfies Feature;
