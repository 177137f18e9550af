// One call, as a row of stages: parse, handler (inside its middleware), result.

import { describeIssues } from "../zod/feedback.js";
import { Refusal } from "../base/issues.js";
import type { ToolResult } from "../define/mcp-result.js";
import { isThenable, type Eventually } from "../base/eventually.js";
import type { Handler, ToolContext } from "../define/types.js";
import { neverAborted } from "./abort.js";
import { errorResult, failure, type Report } from "./outcome.js";
import type { Parser } from "../source/parsers.js";

/** What a person is asked before a tool with `confirm` runs. */
export interface Approval {
  readonly name: string;
  readonly input: unknown;
  readonly question: string;
}

export type Approve = (approval: Approval) => Eventually<boolean>;

/** One call, from the adapter to the result. Only `name` and `args` come from the client. */
export interface Call {
  readonly name: string;
  readonly args: unknown;
  readonly signal?: AbortSignal | undefined;
  readonly locals?: unknown;
  /** Stands in for `locals`, and runs under the call's timeout. */
  readonly getLocals?: (() => unknown) | undefined;
  /**
   * Asks a person. Only `true` approves, `false` declines, and `undefined` means that nobody can be
   * asked. A result is the answer of a round that only asks, which `onCall` does not hear of.
   */
  readonly approve?:
    ((approval: Approval) => Eventually<boolean | undefined | ToolResult>) | undefined;
  readonly progress?: ToolContext["progress"] | undefined;
  readonly mcp?: ToolContext["mcp"];
  /** Picks the errors that the call rejects with, for the adapter to send on. */
  readonly rethrows?: ((error: unknown) => boolean) | undefined;
  /** The adapter could not read the arguments. The call ends as "invalid", with this text. */
  readonly refusal?: string | undefined;
  /** What `Catalog.check` gave for these arguments, so that they are not parsed twice. */
  readonly parsed?: { readonly input: unknown } | undefined;
}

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
