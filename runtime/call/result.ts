import { faultsOf } from "../zod/feedback.js";
import { Refusal } from "../base/issues.js";
import { breaksLimits, MAX_DEPTH, TOO_DEEP, tooDeep } from "../base/json.js";
import { checkEnvelope, isMcpResult, type ToolResult } from "../define/mcp-result.js";
import type { Source } from "../source/source.js";
import { toJson } from "../base/to-json.js";
import type { Eventually } from "../base/eventually.js";
import { toZodError } from "../zod/wording.js";
import type { Stage } from "./call.js";
import { createOutputParser } from "../source/parsers.js";

/** Content that the author wrote stands as it is; otherwise the data is repeated as text. */
function withData(result: ToolResult, data: unknown): ToolResult {
  if (result.content.length === 0) result.content = [{ type: "text", text: JSON.stringify(data) }];
  result.structuredContent = data;
  return result;
}

function checkParsed(value: unknown): unknown {
  if (value instanceof Refusal) throw toZodError(faultsOf(value.issues));
  return toJson(value, "result", "drop");
}

function createOutputCheck(output: Source): (value: unknown) => Eventually<unknown> {
  const parse = createOutputParser(output);
  return (value) => {
    // Depth is judged after parsing, since the schema may strip what is too deep.
    const explain = (error: unknown): never => {
      throw error instanceof RangeError && breaksLimits(value, MAX_DEPTH)?.[0] === TOO_DEEP
        ? tooDeep("result", error)
        : error;
    };
    try {
      const parsed = parse(value);
      return parsed instanceof Promise ? parsed.then(checkParsed, explain) : checkParsed(parsed);
    } catch (error) {
      return explain(error);
    }
  };
}

/** Turns what a handler returned into what the client gets, or throws. */
export function createResultWriter(
  output: Source | undefined,
  results: "stringify" | undefined,
): Stage {
  const checkOutput = output && createOutputCheck(output);

  function addData(result: ToolResult, data: unknown): Eventually<ToolResult> {
    if (!checkOutput) return withData(result, toJson(data, "result", results ?? "strict"));
    const checked = checkOutput(data);
    return checked instanceof Promise
      ? checked.then((settled) => withData(result, settled))
      : withData(result, checked);
  }

  return (returned, context) => {
    if (!output && typeof returned === "string")
      return { content: [{ type: "text", text: returned }] };
    if (!isMcpResult(returned)) {
      return output || returned !== undefined
        ? addData({ content: [] }, returned)
        : { content: [] };
    }
    if (returned.resultType === "input_required") {
      if (!context.mcp) throw new TypeError("Only an MCP client can be asked for more input.");
      const request = Object.fromEntries(Object.entries(returned));
      return toJson(request, "mcpResult", "drop") as ToolResult;
    }
    const { structuredContent, resultType: _, ...envelope } = returned;
    const result = checkEnvelope(envelope);
    if (structuredContent !== undefined) return addData(result, structuredContent);
    if (!output || result.isError) return result;
    throw new TypeError(
      "The tool has an `output`, so a successful mcpResult needs structuredContent.",
    );
  };
}
