// How a call can end, and who hears of it.

import { ToolError } from "../base/errors.js";
import type { ToolResult } from "../define/mcp-result.js";

/** "error" is one that the client may read, and "failed" a private one. */
type Outcome = "ok" | "invalid" | "error" | "failed" | "timeout" | "aborted";

export interface CallEvent {
  readonly toolName: string;
  readonly outcome: Outcome;
  readonly durationMs: number;
}

export type ErrorHandler = (error: unknown, details: { toolName: string }) => unknown;

// Beside the result and not on it, since the result goes to the client.
const outcomes = new WeakMap<ToolResult, Outcome>();

export function errorResult(outcome: Outcome, text: string): ToolResult {
  const result: ToolResult = { content: [{ type: "text", text }], isError: true };
  outcomes.set(result, outcome);
  return result;
}

export function outcomeOf(result: ToolResult): Outcome {
  return result.isError ? (outcomes.get(result) ?? "error") : "ok";
}

/** For a listener of the user's. A promise absorbs both ways in which it can fail. */
export function quietly(tell: () => unknown): void {
  new Promise((done) => done(tell())).catch(() => {});
}

function logFailure(error: unknown, { toolName }: { toolName: string }): void {
  console.error(`Tool "${toolName}" failed:`, error);
}

export function reporter(toolName: string, onError: ErrorHandler = logFailure): Report {
  return (error) => quietly(() => onError(error, { toolName }));
}

export type Report = (error: unknown) => void;

/** What the client gets of something thrown. */
export function failure(error: unknown, report: Report | undefined): ToolResult {
  if (error instanceof ToolError) return errorResult("error", String(error.message));
  report?.(error);
  return errorResult("failed", "Tool execution failed");
}
