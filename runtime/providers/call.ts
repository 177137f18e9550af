import { UnknownToolError } from "../base/errors.js";
import type { Call } from "../call/call.js";
import { errorResult, failure, reportFailure } from "../call/outcome.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Catalog } from "../registry/catalog.js";

export function unknownTool(name: string): ToolResult {
  return errorResult("error", new UnknownToolError(name).message);
}

/** Runs a call for a model, which knows the tool as `sentName`. Rejects only on an abort. */
export async function runForModel(
  catalog: Catalog,
  call: Call & { signal: AbortSignal | undefined },
  sentName: string,
): Promise<ToolResult> {
  try {
    return await catalog.run(call);
  } catch (error) {
    call.signal?.throwIfAborted();
    if (error instanceof UnknownToolError) return unknownTool(sentName);
    // Only a wrapper around a registry rejects otherwise, and its reasons are private too.
    return failure(error, () => reportFailure(error, call.name));
  }
}
