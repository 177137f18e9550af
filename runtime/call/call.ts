// One call, as a row of stages: parse, handler (inside its middleware), result.

import { describeIssues } from "../feedback.js";
import { Refusal } from "../issues.js";
import type { ToolResult } from "../mcp-result.js";
import type { Eventually, Handler, ToolContext } from "../types.js";
import { neverAborted } from "./abort.js";
import { errorResult, failure, type Report } from "./outcome.js";
import type { Parser } from "./parsers.js";

/** All but `signal` and `locals` is for adapters. */
export interface CallOptions {
  signal?: AbortSignal | undefined;
  locals?: unknown;
  progress?: ToolContext["progress"] | undefined;
  mcp?: ToolContext["mcp"];
  /** Picks the errors that the call rejects with, for the adapter to send on. */
  rethrows?: (error: unknown) => boolean;
  /** Stands in for the first stage, where the adapter has run that already. */
  parse?: Parser | undefined;
}

export type Stage = (value: unknown, context: ToolContext) => Eventually<ToolResult>;

export interface Stages {
  readonly parse: Parser;
  readonly execute: Handler;
  readonly writeResult: Stage;
  readonly report: Report;
}

export type Run = (
  args: unknown,
  context: ToolContext,
  options?: CallOptions,
) => Promise<ToolResult>;

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function"
  );
}

async function resume(
  pending: PromiseLike<unknown>,
  context: ToolContext,
  next: Stage,
): Promise<ToolResult> {
  const value = await pending;
  context.signal.throwIfAborted();
  return next(value, context);
}

/** Each stage waits only if it must: a call that is synchronous throughout makes one promise. */
export function inARow({ parse, execute, writeResult, report }: Stages): Run {
  const idleSignal = neverAborted();

  function handle(input: unknown, context: ToolContext): Eventually<ToolResult> {
    if (input instanceof Refusal) return errorResult("invalid", describeIssues(input.issues));
    // A synchronous refinement may have aborted the call.
    if (context.signal !== idleSignal) context.signal.throwIfAborted();
    const returned = execute(input, context);
    return isThenable(returned)
      ? resume(returned, context, writeResult)
      : writeResult(returned, context);
  }

  async function fail(
    error: unknown,
    { signal }: ToolContext,
    options?: CallOptions,
  ): Promise<ToolResult> {
    if (options?.rethrows?.(error)) throw error;
    return failure(error, signal.aborted ? undefined : report);
  }

  return (args, context, options) => {
    try {
      const input = options?.parse ? options.parse(args) : parse(args);
      const result =
        input instanceof Promise ? resume(input, context, handle) : handle(input, context);
      if (!(result instanceof Promise)) return Promise.resolve(result);
      return result.catch((error: unknown) => fail(error, context, options));
    } catch (error) {
      return fail(error, context, options);
    }
  };
}
