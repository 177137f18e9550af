import { lazy } from "../base/lazy.js";

// One listener per signal, however many calls share it: Node warns of a leak after ten.
const waiting = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

function tellWaiting(event: Event): void {
  const signal = event.target as AbortSignal;
  for (const listener of waiting.get(signal) ?? []) listener(signal.reason);
  waiting.delete(signal);
}

/** Calls the listener when the signal aborts, or at once if it has. Returns a way to stop that. */
export function onAbort(signal: AbortSignal, listener: (reason: unknown) => void): () => void {
  const listeners = waiting.get(signal) ?? new Set();
  if (signal.aborted) {
    listener(signal.reason);
  } else {
    waiting.set(signal, listeners.add(listener));
    signal.addEventListener("abort", tellWaiting, { once: true });
  }
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener("abort", tellWaiting);
  };
}

/** Settles as `work` does, or rejects as soon as the signal aborts. Leaves no listener behind. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    let release: (() => void) | null | undefined;
    const settle =
      <Value>(how: (value: Value) => void) =>
      (value: Value): void => {
        release?.();
        release = null;
        if (signal.aborted) reject(signal.reason);
        else how(value);
      };
    work.then(settle(resolve), settle(reject));
    // Most work is done by then, and needs no listener.
    void Promise.resolve().then(() => release === null || (release = onAbort(signal, reject)));
  });
}

/** Shared by calls that cannot be aborted. It keeps no listeners, since it would never free them. */
export const neverAborted = lazy((): AbortSignal =>
  Object.assign(new AbortController().signal, { addEventListener(): void {} }),
);
