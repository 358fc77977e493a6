import { Pencil, X } from "lucide-react";
import { useState } from "react";

import { api, call } from "@/api/client";
import { useChange, useSession, useSessionQuery } from "@/session";
import { Badge, Button, Dialog, Section } from "@/ui";

import { OrderInTime } from "./OrderInTime";
import { SharedCause } from "./SharedCause";

const ROUTE = "/api/v1/sessions/{session_id}/answers/bulk";

/** What this user has said of many variables at once, and the ways to say more. */
export function BulkAnswers() {
  const { session, path, canEdit, hasData } = useSession();
  const [open, setOpen] = useState<"order" | "cause" | null>(null);
  const query = useSessionQuery("answers/bulk", { enabled: hasData });
  const withdraw = useChange((variable: string | undefined) =>
    call(api.DELETE(ROUTE, { params: { path, query: { variable } } })),
  );
  if (!canEdit || !hasData || session.loop.strategy !== "guided") return null;
  const mine = (query.data?.answers ?? []).filter((given) => given.mine).reverse();
  const ordered = mine.some(({ answer }) => "tiers" in answer);
  const close = () => setOpen(null);

  return (
    <Section title="Many variables at once">
      <div className="row tight wrap">
        <Button small icon={ordered ? Pencil : undefined} onPress={() => setOpen("order")}>
          Order in time
        </Button>
        <Button small onPress={() => setOpen("cause")}>
          Some share a hidden cause
        </Button>
      </div>
      {mine.length > 0 && (
        <details>
          <summary>Your order, and the ticks that you left out ({mine.length})</summary>
          <ul className="list">
            {mine.map(({ answer, words }) => (
              <li key={answer.at} className="row tight">
                <div className="grow">
                  {words} {answer.confidence && <Badge>{answer.confidence}</Badge>}
                </div>
                <Button
                  small
                  variant="quiet"
                  icon={X}
                  label={
                    "variable" in answer ? `Withdraw all that is left out for ${answer.variable}` : "Withdraw the order"
                  }
                  onPress={() => withdraw.mutate("variable" in answer ? answer.variable : undefined)}
                />
              </li>
            ))}
          </ul>
        </details>
      )}
      {open === "order" && (
        <Dialog title="Order in time" onClose={close}>
          <OrderInTime onDone={close} />
        </Dialog>
      )}
      {open === "cause" && <SharedCause onClose={close} />}
    </Section>
  );
}
