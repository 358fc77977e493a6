import { CircleCheck } from "lucide-react";

import { useProposal } from "@/features/proposal/proposal";
import { ReviewButton } from "@/features/proposal/ReviewButton";
import { openTab, useSession } from "@/session";
import { ResultLink } from "@/session/ResultLink";
import { Button, Empty } from "@/ui";

export function NoQuestion() {
  const ranked = useSession().session.loop.strategy === "ranked";
  const changes = useProposal(!ranked).data?.changes.length;
  if (!ranked && changes) {
    return (
      <Empty icon={CircleCheck} title="No question is left for you" action={<ReviewButton />}>
        Your answers have shaped a proposal. The graph changes when it is accepted.
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleCheck}
      title="No question is left for you"
      action={
        <>
          <ResultLink />
          <Button onPress={() => openTab("fit")}>Judge the fit</Button>
          <Button onPress={() => openTab("effects")}>Estimate an effect</Button>
        </>
      }
    >
      {ranked
        ? "Every association that meets the thresholds is explained, answered or ruled out."
        : "No pair that is still in doubt is open to you."}
    </Empty>
  );
}
