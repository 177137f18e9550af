// A call ends once: with its answer, the caller's abort or its timeout, whichever comes first.

import { lazy } from "../base/lazy.js";
import type { Check } from "../base/options.js";
import { onAbort } from "./abort.js";

/** Past this, a timer fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

export const TIMEOUT: Check = [
  (ms: unknown): boolean =>
    typeof ms === "number" && ms > 0 && (ms <= LONGEST_MS || ms === Infinity),
  `a number of milliseconds above 0 and up to ${LONGEST_MS}, or Infinity`,
];

type Ending = "answered" | "aborted" | "timeout";

export class Lifetime {
  /** Undefined while the call runs. */
  ending: Ending | undefined;
  /** Made on first use, since a signal costs more than most calls do. */
  readonly #controller = lazy(() => new AbortController());
  readonly #timeoutMs: number;
  readonly #stopListening: (() => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #reject: ((reason: unknown) => void) | undefined;

  constructor(caller?: AbortSignal, timeoutMs = Infinity) {
    const abort = (): void => this.#stop("aborted", caller!.reason);
    if (caller?.aborted) abort();
    else if (caller) this.#stopListening = onAbort(caller, abort);
    this.#timeoutMs = timeoutMs;
    this.startClock();
  }

  get signal(): AbortSignal {
    return this.#controller().signal;
  }

  throwIfStopped(): void {
    if (this.ending) this.signal.throwIfAborted();
  }

  startClock(): void {
    if (this.#timeoutMs === Infinity || this.ending) return;
    this.#timer = setTimeout(() => {
      const message = `The tool timed out after ${this.#timeoutMs} ms.`;
      this.#stop("timeout", new DOMException(message, "TimeoutError"));
    }, this.#timeoutMs);
  }

  stopClock(): void {
    clearTimeout(this.#timer);
  }

  /** Settles as `work` does, or rejects with the reason as soon as the call is stopped. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      work.then(resolve, reject);
      this.throwIfStopped();
    });
  }

  end(ending: Ending): void {
    this.ending ??= ending;
    this.stopClock();
    this.#stopListening?.();
  }

  #stop(ending: Ending, reason: unknown): void {
    this.end(ending);
    this.#reject?.(reason);
    this.#controller().abort(reason);
  }
}
