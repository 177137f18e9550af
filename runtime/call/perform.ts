// The course of every call: find the locals, parse the arguments, go on, and say how it ended.
// Each stage waits only if it must, so a call that is synchronous throughout makes one promise.

import { UnknownToolError } from "../base/errors.js";
import type { Eventually } from "../base/eventually.js";
import { Refusal } from "../base/issues.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Parser } from "../source/parsers.js";
import { describeIssues } from "../zod/feedback.js";
import type { Call } from "./call.js";
import { errorResult, failure, outcomeOf, quietly } from "./outcome.js";
import type { CallEvent, ErrorHandler, Outcome } from "./outcome.js";
import { Run, type Stage } from "./run.js";
import { MAX_RESULT_BYTES, withinSize } from "./size.js";

/** What calls of one tool go through. */
export interface Course {
  readonly timeoutMs: number;
  readonly maxResultBytes?: number | undefined;
  readonly isVisible: ((name: string, locals: unknown) => boolean) | undefined;
  readonly parse: Parser;
  /** From valid input to the result. */
  readonly answer: Stage;
  readonly onError: ErrorHandler | undefined;
  readonly onCall?: ((event: CallEvent) => unknown) | undefined;
}

export type Perform = (call: Call) => Promise<ToolResult>;

/** Turns what was thrown into the result, or throws what the caller is to get. */
function recover(error: unknown, run: Run, maxResultBytes: number): ToolResult {
  const state = run.lifetime?.state;
  if (state === "timeout") {
    run.report(error);
    return errorResult("timeout", (error as Error).message);
  }
  if (state === "aborted" || run.unreported === "unknown" || run.call.rethrows?.(error))
    throw error;
  const result = failure(error, () => run.report(run.call.explain?.(error) ?? error));
  // The text of a `ToolError` may be of any length.
  return outcomeOf(result) === "error" ? withinSize(result, Infinity, maxResultBytes, run) : result;
}

function refuseName(run: Run): never {
  run.unreported = "unknown";
  throw new UnknownToolError(run.call.name);
}

export function createPerform(course: Course): Perform {
  const { timeoutMs, isVisible, parse, answer, onError, onCall } = course;
  const { maxResultBytes = MAX_RESULT_BYTES } = course;

  function withInput(input: unknown, run: Run): unknown {
    if (input instanceof Refusal) return errorResult("invalid", describeIssues(input.issues));
    run.input = input;
    return answer(input, run);
  }

  function withLocals(locals: unknown, run: Run): unknown {
    const { name, args = {}, refusal, parsed } = run.call;
    run.locals = locals;
    if (isVisible && !isVisible(name, locals)) refuseName(run);
    run.throwIfStopped();
    if (refusal !== undefined) return errorResult("invalid", refusal);
    const input = parsed ? parsed.input : parse(args);
    if (input instanceof Promise) return run.proceed(input, withInput);
    // A synchronous refinement may have aborted the call.
    run.throwIfStopped();
    return withInput(input, run);
  }

  function begin(run: Run): Eventually<ToolResult> {
    const { locals, getLocals } = run.call;
    try {
      if (!getLocals) return withLocals(locals, run) as Eventually<ToolResult>;
      run.throwIfStopped();
      return run.proceed(getLocals(), withLocals) as Eventually<ToolResult>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  // Apart from `resultOf`, so that a synchronous call makes no scope for this closure.
  function recovering(work: Promise<ToolResult>, run: Run): Promise<ToolResult> {
    return work.catch((error: unknown) => recover(error, run, maxResultBytes));
  }

  function resultOf(run: Run): Promise<ToolResult> {
    const work = run.lifetime ? run.lifetime.race(begin(run)) : begin(run);
    return work instanceof Promise ? recovering(work, run) : Promise.resolve(work);
  }

  if (!onCall) return (call) => resultOf(new Run(call, timeoutMs, onError));

  return async (call) => {
    const start = performance.now();
    const run = new Run(call, timeoutMs, onError);
    let outcome: Outcome | undefined;
    try {
      const result = await resultOf(run);
      outcome = outcomeOf(result);
      return result;
    } finally {
      // What else a call rejects with is a protocol error for the client.
      outcome ??= run.lifetime?.state === "aborted" ? "aborted" : "error";
      const event: CallEvent = {
        toolName: call.name,
        outcome,
        durationMs: performance.now() - start,
        ...(run.locals !== undefined && { locals: run.locals }),
        ...(run.input !== undefined && { input: run.input }),
      };
      if (!run.unreported) quietly(() => onCall(event));
    }
  };
}
