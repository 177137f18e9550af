import { neverAborted, untilAborted } from "./abort.js";
import { describeIssues } from "./feedback.js";
import { isRecord, MAX_DEPTH } from "./json.js";
import type { ToolResult } from "./mcp-result.js";
import { createParser, type Parsed, type Parser } from "./parse/parser.js";
import { createResultWriter, errorResult } from "./result.js";
import type { ToolParts } from "./tool.js";
import type { Eventually, ToolContext } from "./types.js";

export type ErrorHandler = (error: unknown, details: { toolName: string }) => unknown;

/** All but `signal` is for adapters. */
export interface CallOptions {
  signal?: AbortSignal | undefined;
  progress?: ToolContext["progress"] | undefined;
  mcp?: ToolContext["mcp"];
}

export type ToolCall = (args: unknown, options?: CallOptions) => Promise<ToolResult>;

type Stage<T> = (value: T, context: ToolContext) => Eventually<ToolResult>;

function ignore(): void {}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function"
  );
}

function withoutKeys(args: unknown, keys: readonly string[]): unknown {
  if (!isRecord(args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([key]) => !keys.includes(key)));
}

/** Each stage waits only if it must: a call that is synchronous throughout makes one promise. */
export function createCall(toolName: string, parts: ToolParts, onError: ErrorHandler): ToolCall {
  const { execute, receiver, omit } = parts;
  const writeResult = createResultWriter(parts.output);
  const idleSignal = neverAborted();
  let parse: Parser | undefined;

  function fail(error: unknown, { signal }: ToolContext): ToolResult {
    // A promise absorbs both ways in which `onError` can fail.
    if (!signal.aborted) new Promise((done) => done(onError(error, { toolName }))).catch(ignore);
    return errorResult("Tool execution failed");
  }

  async function guarded(result: Promise<ToolResult>, context: ToolContext): Promise<ToolResult> {
    try {
      return await result;
    } catch (error) {
      return fail(error, context);
    }
  }

  async function resume<T>(
    pending: PromiseLike<T>,
    context: ToolContext,
    next: Stage<T>,
  ): Promise<ToolResult> {
    const value = await pending;
    context.signal.throwIfAborted();
    return next(value, context);
  }

  function handle({ value, issues }: Parsed, context: ToolContext): Eventually<ToolResult> {
    if (issues.length > 0) return errorResult(describeIssues(issues));
    const returned = execute.call(receiver, value, context);
    return isThenable(returned)
      ? resume(returned, context, writeResult)
      : writeResult(returned, context);
  }

  function run(args: unknown, context: ToolContext): Promise<ToolResult> {
    try {
      parse ??= createParser(parts.input, MAX_DEPTH);
      const parsed = parse(omit.length > 0 ? withoutKeys(args, omit) : args);
      const isWaiting = parsed instanceof Promise;
      // A synchronous refinement may have aborted the call.
      if (context.signal !== idleSignal && !isWaiting) context.signal.throwIfAborted();
      const result = isWaiting ? resume(parsed, context, handle) : handle(parsed, context);
      return result instanceof Promise ? guarded(result, context) : Promise.resolve(result);
    } catch (error) {
      return Promise.resolve(fail(error, context));
    }
  }

  function runUntilAborted(
    args: unknown,
    signal: AbortSignal,
    { progress, mcp }: CallOptions,
  ): Promise<ToolResult> {
    if (signal.aborted) return Promise.reject(signal.reason);
    let finished = false;
    const context: ToolContext = {
      signal,
      progress(done, total, message) {
        if (!finished && !signal.aborted) progress?.(done, total, message);
      },
      ...(mcp !== undefined && { mcp }),
    };
    return untilAborted(
      run(args, context).finally(() => (finished = true)),
      signal,
    );
  }

  return (args, options) =>
    options?.signal
      ? runUntilAborted(args, options.signal, options)
      : run(args, { signal: idleSignal, progress: ignore });
}
