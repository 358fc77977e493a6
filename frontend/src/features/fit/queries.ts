import { api, call, type Schemas } from "@/api/client";
import { withColumn } from "@/features/data/spec";
import { useChange, useRevisionQuery, useSession } from "@/session";

export type Curve = Schemas["Curve"];

export function useDiagnosis() {
  const { path, hasData } = useSession();
  return useRevisionQuery(
    ["diagnosis"],
    (signal) => call(api.GET("/api/v1/sessions/{session_id}/diagnosis", { params: { path }, signal })),
    { enabled: hasData },
  );
}

export function usePairEvidence(x: string, y: string) {
  const { path, hasData } = useSession();
  return useRevisionQuery(
    ["pair", x, y],
    (signal) => call(api.GET("/api/v1/sessions/{session_id}/pair", { params: { path, query: { x, y } }, signal })),
    { enabled: hasData },
  );
}

export function useCurves(): Curve[] {
  const { path, hasData } = useSession();
  const query = useRevisionQuery(
    ["curves"],
    (signal) => call(api.GET("/api/v1/sessions/{session_id}/curves", { params: { path }, signal })),
    { enabled: hasData },
  );
  return query.data?.curves ?? NO_CURVES;
}

const NO_CURVES: Curve[] = [];

/** Makes a variable act through a curve, or a straight line again. */
export function useCurving() {
  const { path } = useSession();
  return useChange(({ name, curved }: { name: string; curved: boolean }, base_revision, base) => {
    const variable = base.variables.find((each) => each.name === name);
    const data = withColumn(base.data, variable?.lag_of ?? variable?.source ?? name, { curved });
    const note = `${name} acts through ${curved ? "a curve" : "a straight line"}`;
    return call(
      api.PUT("/api/v1/sessions/{session_id}/data", { params: { path }, body: { base_revision, data, note } }),
    );
  });
}
