// One call, as a row of stages: parse, handler, result.

import { describeIssues } from "../feedback.js";
import { Refusal } from "../issues.js";
import type { ToolResult } from "../mcp-result.js";
import type { ToolParts } from "../tool.js";
import type { Eventually, ToolContext } from "../types.js";
import { neverAborted } from "./abort.js";
import { createInputParser } from "./parsers.js";
import { createResultWriter, errorResult } from "./result.js";

export type ErrorHandler = (error: unknown, details: { toolName: string }) => unknown;

/** It never rejects. */
export type Stages = (args: unknown, context: ToolContext) => Promise<ToolResult>;

type Stage = (value: unknown, context: ToolContext) => Eventually<ToolResult>;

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
export function createStages(toolName: string, parts: ToolParts, onError: ErrorHandler): Stages {
  const { execute, receiver } = parts;
  const parse = createInputParser(parts.input, parts.omit);
  const writeResult = createResultWriter(parts.output);
  const idleSignal = neverAborted();

  function handle(input: unknown, context: ToolContext): Eventually<ToolResult> {
    if (input instanceof Refusal) return errorResult(describeIssues(input.issues));
    // A synchronous refinement may have aborted the call.
    if (context.signal !== idleSignal) context.signal.throwIfAborted();
    const returned = execute.call(receiver, input, context);
    return isThenable(returned)
      ? resume(returned, context, writeResult)
      : writeResult(returned, context);
  }

  function fail(error: unknown, { signal }: ToolContext): ToolResult {
    // A promise absorbs both ways in which `onError` can fail.
    if (!signal.aborted) new Promise((done) => done(onError(error, { toolName }))).catch(() => {});
    return errorResult("Tool execution failed");
  }

  return (args, context) => {
    try {
      const input = parse(args);
      const result =
        input instanceof Promise ? resume(input, context, handle) : handle(input, context);
      if (!(result instanceof Promise)) return Promise.resolve(result);
      return result.catch((error: unknown) => fail(error, context));
    } catch (error) {
      return Promise.resolve(fail(error, context));
    }
  };
}
