interface Waiting {
  readonly listeners: Set<() => void>;
  readonly tellAll: () => void;
}

// One listener per signal, however many calls share it: Node warns of a leak after ten.
const waiting = new WeakMap<AbortSignal, Waiting>();

/** Calls the listener when the signal aborts. Returns a way to stop that. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (!waiting.has(signal)) {
    const tellAll = (): void => listeners.forEach((each) => each());
    waiting.set(signal, { listeners: new Set(), tellAll });
    signal.addEventListener("abort", tellAll);
  }
  const { listeners, tellAll } = waiting.get(signal)!;
  listeners.add(listener);
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    // Entries that are left to the collector make each collection slower.
    waiting.delete(signal);
    signal.removeEventListener("abort", tellAll);
  };
}
