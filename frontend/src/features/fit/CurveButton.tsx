import { Spline } from "lucide-react";

import { leadsTo } from "@/graph";
import { shortened } from "@/graph/names";
import { useSession } from "@/session";
import { Button } from "@/ui";

import { useColumnChange, type Curve } from "./queries";

const LONGEST_NAME = 16;

/** The cause is the one to curve. Until the graph says which that is, `source` is only the data's guess. */
export function CurveOffer({ source, target, children }: Pick<Curve, "source" | "target"> & { children?: string }) {
  const { session, canEdit } = useSession();
  const ordered = leadsTo(session.edges, source, target);
  const either = !ordered && !session.variables.some(({ name, curved }) => name === target && curved);
  return (
    <div className="row wrap">
      {(children || (either && canEdit)) && (
        <span className="small">
          {children} {either && canEdit && "Curve the cause:"}
        </span>
      )}
      <div className="row tight wrap">
        <CurveButton name={source} />
        {either && <CurveButton name={target} />}
      </div>
    </div>
  );
}

/** Switches a variable between acting through a curve and through a straight line. */
export function CurveButton({ name }: { name: string }) {
  const { session, canEdit } = useSession();
  const curving = useColumnChange();
  const curved = session.variables.some((variable) => variable.name === name && variable.curved);
  const note = `${name} acts through ${curved ? "a straight line" : "a curve"}`;
  return (
    canEdit && (
      <Button
        small
        icon={curved ? undefined : Spline}
        variant={curved ? "quiet" : undefined}
        isPending={curving.isPending}
        onPress={() => curving.mutate({ name, changes: { curved: !curved }, note })}
      >
        Make {shortened(name, LONGEST_NAME)} {curved ? "straight" : "curved"}
      </Button>
    )
  );
}
