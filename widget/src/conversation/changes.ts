// Hears from the server when a conversation that asked for a person has changed.
import { backOff, conversationPath, pause, refusalOf, Silence, serverEvents } from "../api";

/** A server that cannot stream ends each connection at once, and is then polled at this pace. */
const MIN_RECONNECT_MS = 2000;
/** This stream has a heartbeat every 10 seconds. */
const SILENCE_MS = 15_000;
const FAILURES_TO_TELL = 2;

type ChangeEvent = { name: "change" | "gone"; data: { revision?: unknown } };

export interface ChangeListener {
  /** With no revision, the conversation may be gone. */
  changed(revision?: unknown): void;
  setConnected(connected: boolean): void;
}

export function createChangeFeed(listener: ChangeListener) {
  let connection: AbortController | undefined;

  async function listen(signal: AbortSignal): Promise<void> {
    let failures = 0;
    while (!signal.aborted) {
      const soonest = pause(MIN_RECONNECT_MS);
      const events = serverEvents<ChangeEvent>(conversationPath("/events"), undefined, signal, () => SILENCE_MS);
      try {
        for await (const { data } of events) {
          failures = 0;
          listener.setConnected(true);
          listener.changed(data.revision);
        }
      } catch (error) {
        if (signal.aborted) return;
        const { code, retryAfter } = refusalOf(error);
        if (code === "no_conversation") listener.changed();
        if (++failures >= FAILURES_TO_TELL || error instanceof Silence) listener.setConnected(false);
        await pause(retryAfter * 1000 || backOff(failures));
      }
      await soonest;
    }
  }

  function setListening(wanted: boolean): void {
    if (wanted === !!connection) return;
    connection?.abort();
    connection = wanted ? new AbortController() : undefined;
    if (connection) listen(connection.signal);
    else listener.setConnected(true);
  }

  return { setListening };
}
