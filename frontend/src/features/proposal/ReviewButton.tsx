import { Sparkles } from "lucide-react";

import { Button } from "@/ui";

import { reviewing } from "./proposal";

/** For where the next step is to accept the proposal. */
export function ReviewButton() {
  return (
    <Button variant="primary" icon={Sparkles} onPress={() => reviewing.set(true)}>
      See the proposal
    </Button>
  );
}
