// The context of one call, and what ends with it.

import type { ToolResult } from "../define/mcp-result.js";
import type { ToolContext } from "../define/types.js";
import { neverAborted, untilAborted } from "./abort.js";
import type { CallOptions, Run } from "./call.js";

export type ToolCall = (args: unknown, options?: CallOptions) => Promise<ToolResult>;

function ignore(): void {}

export function withContext(run: Run): ToolCall {
  const idleSignal = neverAborted();

  function abortable(
    args: unknown,
    signal: AbortSignal,
    options: CallOptions,
  ): Promise<ToolResult> {
    if (signal.aborted) return Promise.reject(signal.reason);
    const { progress, mcp, locals } = options;
    // Once the call is over, nothing is above it.
    let reached = -Infinity;
    const context: ToolContext = {
      signal,
      progress(done, total, message) {
        // Clients throw on what is not a number, and the protocol has progress only increase.
        if (signal.aborted || !Number.isFinite(done) || done <= reached) return;
        reached = done;
        const text = typeof message === "string" ? message : undefined;
        progress?.(done, Number.isFinite(total) ? total : undefined, text);
      },
      ...(mcp !== undefined && { mcp }),
      ...(locals !== undefined && { locals }),
    };
    const result = run(args, context, options);
    const end = (): void => void (reached = Infinity);
    result.then(end, end);
    return untilAborted(result, signal);
  }

  return (args, options) => {
    if (!options) return run(args, { signal: idleSignal, progress: ignore });
    if (options.signal) return abortable(args, options.signal, options);
    return run(args, { signal: idleSignal, progress: ignore, locals: options.locals }, options);
  };
}
