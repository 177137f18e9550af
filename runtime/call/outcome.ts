// How a call can end, and who hears of it.

import { ToolError } from "../base/errors.js";
import { withoutUndefined } from "../base/json.js";
import type { ToolResult } from "../define/mcp-result.js";

/** "error" is one that the client may read, and "failed" a private one. */
export type Outcome = "ok" | "invalid" | "declined" | "error" | "failed" | "timeout" | "aborted";

export interface CallEvent<Locals = unknown> {
  readonly toolName: string;
  readonly outcome: Outcome;
  readonly durationMs: number;
  /** Absent if the call ended before they were made. */
  readonly locals?: Locals;
  /** Present once the arguments have been parsed. */
  readonly input?: unknown;
}

export type ErrorHandler<Locals = unknown> = (
  error: unknown,
  details: { toolName: string; locals?: Locals },
) => unknown;

// Not enumerable, since the result goes to the client.
const OUTCOME = Symbol.for("toolshape.outcome");

export function errorResult(outcome: Outcome, text: string): ToolResult {
  const result: ToolResult = {
    content: [{ type: "text", text: text.toWellFormed() }],
    isError: true,
  };
  return Object.defineProperty(result, OUTCOME, { value: outcome });
}

export function outcomeOf(result: ToolResult): Outcome {
  if (!result.isError) return "ok";
  return (Reflect.get(result, OUTCOME) as Outcome | undefined) ?? "error";
}

/** For a listener of the user's. A promise absorbs both ways in which it can fail. */
export function quietly<Args extends unknown[]>(
  tell: (...args: Args) => unknown,
  ...args: Args
): void {
  new Promise((done) => done(tell(...args))).catch(() => {});
}

function logFailure(error: unknown, { toolName }: { toolName: string }): void {
  console.error(`Tool "${toolName}" failed:`, error);
}

export function reportFailure(
  error: unknown,
  toolName: string,
  locals?: unknown,
  onError: ErrorHandler = logFailure,
): void {
  quietly(onError, error, withoutUndefined({ toolName, locals }));
}

/** What the client gets of something thrown. */
export function failure(error: unknown, report: () => void): ToolResult {
  if (error instanceof ToolError) return errorResult("error", String(error.message));
  report();
  return errorResult("failed", "Tool execution failed");
}
