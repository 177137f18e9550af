// A call in progress, as each of its stages sees it.

import { isThenable } from "../base/eventually.js";
import type { ToolContext } from "../define/types.js";
import type { Call } from "./call.js";
import { createContext } from "./context.js";
import { Lifetime } from "./lifetime.js";
import { reportFailure, type ErrorHandler } from "./outcome.js";

/** Takes what the stage before gave, and gives a value or a promise of one. */
export type Stage = (value: unknown, run: Run) => unknown;

async function resume(run: Run, pending: PromiseLike<unknown>, next: Stage): Promise<unknown> {
  const value = await pending;
  run.throwIfStopped();
  return next(value, run);
}

export class Run {
  /** Absent where nothing can stop the call or hear from it. */
  readonly lifetime: Lifetime | undefined;
  locals: unknown;
  /** Set once the arguments have been parsed. */
  input: unknown;
  /** "unknown" if this user has no such tool, and "paused" if a later round goes on with the call. */
  unreported: "unknown" | "paused" | undefined;
  #context: ToolContext | undefined;

  constructor(
    readonly call: Call,
    timeoutMs: number,
    readonly onError: ErrorHandler | undefined,
  ) {
    const canEnd = call.signal || call.progress || timeoutMs < Infinity;
    this.lifetime = canEnd ? new Lifetime(call.signal, timeoutMs) : undefined;
    this.locals = call.locals;
  }

  /** The handler's second parameter. */
  get context(): ToolContext {
    this.#context ??= createContext(this.call, this.locals, this.lifetime);
    return this.#context;
  }

  throwIfStopped(): void {
    this.lifetime?.throwIfStopped();
  }

  /** Goes on with the value, at once if it is there. A stopped call goes no further. */
  proceed(value: unknown, next: Stage): unknown {
    if (isThenable(value)) return resume(this, value, next);
    this.throwIfStopped();
    return next(value, this);
  }

  /** Tells `onError`. */
  report(error: unknown): void {
    reportFailure(error, this.call.name.slice(0, 128), this.locals, this.onError);
  }
}
