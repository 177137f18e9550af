// A call ends once: with its answer, the caller's abort or its timeout, whichever comes first.

import type { Eventually } from "../base/eventually.js";
import type { Checks } from "../base/options.js";
import { onAbort, type Abortable } from "./abort.js";

/** Past this, a timer fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

export const TIMEOUT: Checks[string] = [
  (ms: unknown): boolean =>
    typeof ms === "number" && ms > 0 && (ms <= LONGEST_MS || ms === Infinity),
  `a number of milliseconds above 0 and up to ${LONGEST_MS}, or Infinity`,
];

export class Lifetime {
  state: "running" | "answered" | "aborted" | "timeout" = "running";
  #reason: unknown;
  #controller: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #reject: ((reason: unknown) => void) | undefined;
  readonly #stopListening: (() => void) | undefined;

  constructor(
    caller: Abortable | undefined,
    readonly timeoutMs: number,
  ) {
    if (caller?.aborted) {
      this.#stop("aborted", caller.reason);
      return;
    }
    this.#stopListening = caller && onAbort(caller, () => this.#stop("aborted", caller.reason));
    this.startClock();
  }

  /** Whether it ended before it had an answer. */
  get isStopped(): boolean {
    return this.state === "aborted" || this.state === "timeout";
  }

  /** Made on first use, since a signal costs more than most calls do. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.isStopped) this.#controller.abort(this.#reason);
    return this.#controller.signal;
  }

  throwIfStopped(): void {
    if (this.isStopped) throw this.#reason;
  }

  startClock(): void {
    if (this.timeoutMs === Infinity || this.state !== "running") return;
    this.#timer = setTimeout(() => {
      const message = `The tool timed out after ${this.timeoutMs} ms.`;
      this.#stop("timeout", new DOMException(message, "TimeoutError"));
    }, this.timeoutMs);
  }

  stopClock(): void {
    clearTimeout(this.#timer);
  }

  /** Settles as `work` does, or rejects with the reason as soon as the call is stopped. */
  race<T>(work: Eventually<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      if (this.isStopped) reject(this.#reason);
      const answer = (value: T): void => {
        this.#end("answered");
        resolve(value);
      };
      const fail = (error: unknown): void => {
        this.#end("answered");
        reject(error);
      };
      if (work instanceof Promise) work.then(answer, fail);
      else answer(work);
    });
  }

  #end(state: Lifetime["state"]): void {
    if (this.state !== "running") return;
    this.state = state;
    this.stopClock();
    this.#stopListening?.();
  }

  #stop(state: "aborted" | "timeout", reason: unknown): void {
    this.#reason = reason;
    this.#end(state);
    this.#reject?.(reason);
    this.#controller?.abort(reason);
  }
}
