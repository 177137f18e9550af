import { lazy } from "../lazy.js";

// One listener per signal, however many calls share it: Node warns of a leak after ten.
const waiting = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

function rejectWaiting(event: Event): void {
  const signal = event.target as AbortSignal;
  for (const reject of waiting.get(signal) ?? []) reject(signal.reason);
  waiting.delete(signal);
}

/** Settles as `work` does, or rejects as soon as the signal aborts. Leaves no listener behind. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const rejecters = waiting.get(signal) ?? new Set();
    const release = (): void => {
      rejecters.delete(reject);
      if (rejecters.size === 0) signal.removeEventListener("abort", rejectWaiting);
    };
    work.finally(release).then(resolve, reject);
    if (signal.aborted) return reject(signal.reason);
    waiting.set(signal, rejecters.add(reject));
    signal.addEventListener("abort", rejectWaiting, { once: true });
  });
}

/** Shared by calls that cannot be aborted. It keeps no listeners, since it would never free them. */
export const neverAborted = lazy((): AbortSignal =>
  Object.assign(new AbortController().signal, { addEventListener(): void {} }),
);
