/** Following a session's events, through dropped connections and restarts of the server. */
import { api, call, queryClient } from "@/api/client";
import {
  eventsStore,
  peopleStore,
  readAgain,
  receivePositions,
  refresh,
  refreshAfterEvents,
  sessionQuery,
  type Event,
} from "@/session";

const EVENTS_KEPT = 500;
/** Events that come together are taken in together. */
const GATHER_MS = 30;
const LONGEST_PAUSE_MS = 5_000;

interface Listener {
  onConnection: (connected: boolean) => void;
  onEvents: (events: Event[]) => void;
}

/** Gives the function that stops following. */
export function follow(id: string, { onConnection, onEvents }: Listener): () => void {
  const stopping = new AbortController();
  let attempt = new AbortController();
  const readSession = () => readAgain(sessionQuery(id).queryKey);
  let source: EventSource | undefined;
  let retry: number | undefined;
  let failures = 0;
  let gathered: Event[] = [];

  function takeIn() {
    if (stopping.signal.aborted) return;
    const last = eventsStore.get().at(-1)?.number ?? 0;
    const events = gathered.filter((event) => event.number > last);
    gathered = [];
    eventsStore.set([...eventsStore.get(), ...events].slice(-EVENTS_KEPT));
    onEvents(events);
    // Revealing a blind panel changes what earlier events say.
    if (events.some(({ kind }) => kind === "panel")) return start();
    readSession();
    refreshAfterEvents(id);
  }

  /** Starts from the newest events each time, so that catching up costs the same after any absence. */
  async function connect(signal: AbortSignal) {
    const params = { path: { session_id: id }, query: { last: EVENTS_KEPT } };
    const { events } = await call(api.GET("/api/v1/sessions/{session_id}/history", { params, signal }));
    if (signal.aborted) return;
    eventsStore.set(events);
    // Anything may have happened between the page's last reading and these events.
    readSession();
    refresh(id);
    if (failures) {
      void queryClient.invalidateQueries({ predicate: (query) => query.state.status === "error" });
    }

    source = new EventSource(
      `/api/v1/sessions/${encodeURIComponent(id)}/events?presence=true&after=${events.at(-1)?.number ?? 0}`,
    );
    source.onopen = () => {
      failures = 0;
      onConnection(true);
    };
    source.onmessage = ({ data }) => gathered.push(JSON.parse(data)) === 1 && setTimeout(takeIn, GATHER_MS);
    source.addEventListener("presence", ({ data }) => peopleStore.set(JSON.parse(data).people));
    source.addEventListener("positions", ({ data }) => receivePositions(id, JSON.parse(data)));
    source.onerror = lost;
  }

  function hangUp() {
    attempt.abort();
    source?.close();
    clearTimeout(retry);
    peopleStore.set([]);
  }

  /** A browser has six connections to a server, so a window that is out of sight gives its own back. */
  function start() {
    hangUp();
    if (document.hidden) return;
    attempt = new AbortController();
    const { signal } = attempt;
    connect(signal).catch(() => signal.aborted || lost());
  }

  /** A browser gives up for good on a proxy's 502, and cannot tell a withdrawn access from a dropped line. */
  function lost() {
    hangUp();
    onConnection(false);
    readSession();
    retry = setTimeout(start, Math.min(LONGEST_PAUSE_MS, 300 * 2 ** failures++));
  }

  window.addEventListener("offline", lost, { signal: stopping.signal });
  document.addEventListener("visibilitychange", start, { signal: stopping.signal });
  start();
  return () => {
    stopping.abort();
    hangUp();
    eventsStore.set([]);
  };
}
