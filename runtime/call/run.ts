// A call in progress, as each of its stages sees it.

import { isThenable } from "../base/eventually.js";
import type { ToolContext } from "../define/types.js";
import type { Parser } from "../source/parsers.js";
import type { Call } from "./call.js";
import { createContext } from "./context.js";
import { Lifetime } from "./lifetime.js";
import { reportFailure, type CallEvent, type ErrorHandler } from "./outcome.js";

/** Takes what the stage before gave, and gives a value or a promise of one. */
export type Stage = (value: unknown, run: Run) => unknown;

/** What a registry's options say of every call. */
export interface Policy {
  readonly timeoutMs: number;
  readonly maxResultBytes: number;
  readonly isVisible: ((name: string, locals: unknown) => boolean) | undefined;
  readonly onError: ErrorHandler | undefined;
  readonly onCall: ((event: CallEvent) => unknown) | undefined;
}

/** What calls of one tool go through. */
export interface Course extends Policy {
  readonly parse: Parser;
  /** From valid input to the result. */
  readonly answer: Stage;
}

async function resume(run: Run, pending: PromiseLike<unknown>, next: Stage): Promise<unknown> {
  const value = await pending;
  run.throwIfStopped();
  return next(value, run);
}

// Fields are set only once they have a value, which keeps a short call cheap.
export class Run {
  declare readonly call: Call;
  declare readonly course: Course;
  /** Absent while nothing can stop the call or hear from it. */
  declare lifetime?: Lifetime;
  declare locals: unknown;
  /** Set once the arguments have been parsed. */
  declare input?: unknown;
  /** This user has no such tool, or a later round goes on with the call. */
  declare isUnreported?: true;
  declare private madeContext?: ToolContext;

  constructor(call: Call, course: Course) {
    this.call = call;
    this.course = course;
    this.locals = call.locals;
    if (call.signal || course.timeoutMs < Infinity)
      this.lifetime = new Lifetime(call.signal, course.timeoutMs);
  }

  /** The handler's second parameter. */
  get context(): ToolContext {
    this.lifetime ??= new Lifetime();
    this.madeContext ??= createContext(this.call, this.locals, this.lifetime);
    return this.madeContext;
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
    reportFailure(error, this.call.name.slice(0, 128), this.locals, this.course.onError);
  }
}
