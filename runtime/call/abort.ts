import { lazy } from "../base/lazy.js";

/** As much of an `AbortSignal` as a call needs, so that an adapter can pass something cheaper. */
export interface Abortable {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

interface Waiting {
  readonly listeners: Set<() => void>;
  readonly tellAll: () => void;
}

// One listener per signal, however many calls share it: Node warns of a leak after ten.
const waiting = new WeakMap<Abortable, Waiting>();

function listenTo(signal: Abortable): Waiting {
  const listeners = new Set<() => void>();
  const entry = { listeners, tellAll: () => listeners.forEach((listener) => listener()) };
  waiting.set(signal, entry);
  signal.addEventListener("abort", entry.tellAll);
  return entry;
}

/** Calls the listener when the signal aborts. Returns a way to stop that. */
export function onAbort(signal: Abortable, listener: () => void): () => void {
  const { listeners, tellAll } = waiting.get(signal) ?? listenTo(signal);
  listeners.add(listener);
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    // Entries that are left to the collector make each collection slower.
    waiting.delete(signal);
    signal.removeEventListener("abort", tellAll);
  };
}

/** Shared by calls that cannot be aborted. It keeps no listeners, since it would never free them. */
export const neverAborted = lazy((): AbortSignal =>
  Object.assign(new AbortController().signal, { addEventListener(): void {} }),
);
