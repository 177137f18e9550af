import type { ToolResult } from "../define/mcp-result.js";
import type { CallOptions } from "./call.js";
import { outcomeOf, quietly, type CallEvent } from "./outcome.js";

type ToolCall = (args: unknown, options?: CallOptions) => Promise<ToolResult>;

export function observed(
  call: ToolCall,
  toolName: string,
  onCall: (event: CallEvent) => unknown,
): ToolCall {
  return async (args, options) => {
    const start = performance.now();
    let outcome: CallEvent["outcome"] | undefined;
    try {
      const result = await call(args, options);
      outcome = outcomeOf(result);
      return result;
    } finally {
      // What else a call rejects with is a protocol error for the client.
      outcome ??= options?.signal?.aborted ? "aborted" : "error";
      const event = { toolName, outcome, durationMs: performance.now() - start };
      quietly(() => onCall(event));
    }
  };
}
