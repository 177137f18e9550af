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

function waitingOn(signal: Abortable): Waiting {
  let found = waiting.get(signal);
  if (!found) {
    const listeners = new Set<() => void>();
    found = { listeners, tellAll: () => listeners.forEach((listener) => listener()) };
    waiting.set(signal, found);
  }
  return found;
}

/** Calls the listener when the signal aborts. Returns a way to stop that. */
export function onAbort(signal: Abortable, listener: () => void): () => void {
  const { listeners, tellAll } = waitingOn(signal);
  if (listeners.size === 0) signal.addEventListener("abort", tellAll);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener("abort", tellAll);
  };
}

/** Shared by calls that cannot be aborted. It keeps no listeners, since it would never free them. */
export const neverAborted = lazy((): AbortSignal =>
  Object.assign(new AbortController().signal, { addEventListener(): void {} }),
);
