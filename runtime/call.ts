import { neverAborted, untilAborted } from "./abort.js";
import { describeIssues } from "./feedback.js";
import { isRecord, MAX_DEPTH, survey, TOO_DEEP } from "./json.js";
import type { ToolResult } from "./mcp-result.js";
import { createParser, type Parsed } from "./parse/parser.js";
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

function ignore(): void {}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

function withoutKeys(args: unknown, keys: readonly string[]): unknown {
  if (keys.length === 0 || !isRecord(args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([key]) => !keys.includes(key)));
}

/** Each stage waits only if it must: a call that is synchronous throughout makes one promise. */
export function createCall(toolName: string, parts: ToolParts, onError: ErrorHandler): ToolCall {
  const parse = createParser(parts.input);
  const writeResult = createResultWriter(parts.output);

  function fail(error: unknown, { signal }: ToolContext): ToolResult {
    // A promise absorbs both ways in which `onError` can fail.
    if (!signal.aborted) new Promise((done) => done(onError(error, { toolName }))).catch(ignore);
    return errorResult("Tool execution failed");
  }

  function execute(
    parsed: Parsed,
    context: ToolContext,
    signal?: AbortSignal,
  ): Eventually<ToolResult> {
    signal?.throwIfAborted();
    if (parsed.issues.length > 0) return errorResult(describeIssues(parsed.issues));
    const returned = parts.execute.call(parts.receiver, parsed.value, context);
    if (!isThenable(returned)) return writeResult(returned, context);
    return Promise.resolve(returned).then((value) => {
      signal?.throwIfAborted();
      return writeResult(value, context);
    });
  }

  function run(args: unknown, context: ToolContext, signal?: AbortSignal): Promise<ToolResult> {
    try {
      const found = survey(args);
      if (found >= TOO_DEEP) {
        const text = `Invalid arguments: they are nested more than ${MAX_DEPTH} levels deep.`;
        return Promise.resolve(errorResult(text));
      }
      const parsed = parse(withoutKeys(args, parts.omit), found);
      const result =
        parsed instanceof Promise
          ? parsed.then((settled) => execute(settled, context, signal))
          : execute(parsed, context, signal);
      return result instanceof Promise
        ? result.catch((error: unknown) => fail(error, context))
        : Promise.resolve(result);
    } catch (error) {
      return Promise.resolve(fail(error, context));
    }
  }

  return (args, options) => {
    if (!options?.signal) return run(args, { signal: neverAborted(), progress: ignore });
    const { signal, progress, mcp } = options;
    if (signal.aborted) return Promise.reject(signal.reason);

    let finished = false;
    const context: ToolContext = {
      signal,
      progress(done, total, message) {
        if (!finished && !signal.aborted) progress?.(done, total, message);
      },
      ...(mcp !== undefined && { mcp }),
    };
    const result = run(args, context, signal).finally(() => (finished = true));
    return untilAborted(result, signal);
  };
}
