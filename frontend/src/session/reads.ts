/** Reading the open session's routes, by their names after /sessions/ID/, and reading them again when they change. */
import { useQuery, type QueryKey } from "@tanstack/react-query";

import { api, call, queryClient } from "@/api/client";
import type { paths } from "@/api/schema";

import { useSession } from "./current";

const SESSION = "/api/v1/sessions/{session_id}/";

type Reads = {
  [
    Path in keyof paths as Path extends `${typeof SESSION}${infer Route}`
      ? paths[Path]["get"] extends { responses: { 200: { content: { "application/json": unknown } } } }
        ? Route
        : never
      : never
  ]: paths[Path]["get"];
};
type Route = keyof Reads;
type Answer<Name extends Route> = Reads[Name]["responses"][200]["content"]["application/json"];

interface Params<Name extends Route> {
  path?: Omit<Reads[Name]["parameters"]["path"], "session_id">;
  query?: Reads[Name]["parameters"]["query"];
}

export function read<Name extends Route>(id: string, route: Name, { path, query }: Params<Name>, signal: AbortSignal) {
  const request = { params: { path: { ...path, session_id: id }, query }, signal };
  // The client's types cannot follow a route that is put together; `Params` and `Answer` check it instead.
  return call(api.GET(`${SESSION}${route}` as never, request as never)) as Promise<Answer<Name>>;
}

/** For what answers, comments and jobs change too: read again after every event. */
export function useSessionQuery<Name extends Route>(
  route: Name,
  { enabled, ...params }: Params<Name> & { enabled?: boolean } = {},
) {
  const { id } = useSession().session;
  return useQuery({
    queryKey: [...eventsKey(id, route), params],
    queryFn: ({ signal }) => read(id, route, params, signal),
    staleTime: 2_000,
    enabled,
  });
}

const eventsKey = (id: string, route: Route) => ["session", id, "events", route];

/** Whether something has happened since `useSessionQuery` last read this route. */
export const isOutdated = (id: string, route: Route) =>
  queryClient.getQueryCache().find({ queryKey: eventsKey(id, route), exact: false })?.state.isInvalidated ?? false;

/** The server stops work that nobody waits for. */
export const stopReading = (id: string, route: Route) => queryClient.cancelQueries({ queryKey: eventsKey(id, route) });

interface Options<Data> {
  enabled?: boolean;
  /** Whether to ask again at once, for the rest. */
  isPartial?: (data: Data) => boolean;
}

/** For what depends only on the graph, the data and the knowledge: read again at each revision. */
export function useRevisionQuery<Name extends Route>(
  route: Name,
  { enabled, isPartial, ...params }: Params<Name> & Options<Answer<Name>> = {},
) {
  const { id } = useSession().session;
  return useAtRevision([route, params], (signal) => read(id, route, params, signal), { enabled, isPartial });
}

/** A longer list is the same list. */
const subjectOf = (key?: QueryKey) => JSON.stringify(key, (name, value) => (name === "limit" ? undefined : value));

/** The same for a request of any kind. */
export function useAtRevision<Data>(
  key: QueryKey,
  ask: (signal: AbortSignal) => Promise<Data>,
  { enabled, isPartial }: Options<Data>,
) {
  const { session } = useSession();
  return useQuery({
    queryKey: ["session", session.id, "revision", ...key, session.revision],
    queryFn: ({ signal }) => ask(signal),
    // The last answer stays on show meanwhile, but never one about something else.
    placeholderData: (data, previous) =>
      subjectOf(previous?.queryKey.slice(3, -1)) === subjectOf(key) ? data : undefined,
    staleTime: Infinity,
    gcTime: 10_000,
    refetchInterval: ({ state }) => (state.status === "success" && state.data && isPartial?.(state.data) ? 50 : false),
    enabled,
  });
}
