import { api, call, type Schemas } from "@/api/client";
import { withColumn, type ColumnSpec, type Spec } from "@/features/data/spec";
import { useChange, useRevisionQuery, useSession, type Session } from "@/session";

export type Curve = Schemas["Curve"];
export type Relation = Schemas["Relation"];

export function useDiagnosis() {
  const { hasData } = useSession();
  return useRevisionQuery("diagnosis", { enabled: hasData });
}

export function usePairEvidence(x: string, y: string) {
  const { hasData } = useSession();
  return useRevisionQuery("pair", { query: { x, y }, enabled: hasData });
}

/** The curves that linear relations miss. Flexible ones miss none. */
export function useCurves(): Curve[] {
  const { hasData, session } = useSession();
  const linear = hasData && session.data.relations === "linear";
  const query = useRevisionQuery("curves", { enabled: linear });
  return (linear && query.data?.curves) || NO_CURVES;
}

const NO_CURVES: Curve[] = [];

export function useRelations() {
  const { hasData } = useSession();
  return useRevisionQuery("relations", { enabled: hasData });
}

function useDataChange<Request>(changed: (request: Request, base: Session) => { data: Spec; note: string }) {
  const { path } = useSession();
  return useChange((request: Request, base_revision, base) =>
    call(
      api.PUT("/api/v1/sessions/{session_id}/data", {
        params: { path },
        body: { base_revision, ...changed(request, base) },
      }),
    ),
  );
}

/** Changes how a variable's column is treated. A lagged copy follows its original. */
export function useColumnChange() {
  return useDataChange(({ name, changes, note }: { name: string; changes: ColumnSpec; note: string }, base) => {
    const variable = base.variables.find((each) => each.name === name);
    return { data: withColumn(base.data, variable?.lag_of ?? variable?.source ?? name, changes), note };
  });
}

export function useRelationsChoice() {
  return useDataChange((relations: NonNullable<Spec["relations"]>, base) => ({
    data: { ...base.data, relations },
    note: `Relations are ${relations}`,
  }));
}
