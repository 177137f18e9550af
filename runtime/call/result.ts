// From what a handler returned to what the client gets.

import { andThen } from "../base/eventually.js";
import { toJson, type Mode } from "../base/to-json.js";
import { envelopeOf, isMcpResult, type ToolResult } from "../define/mcp-result.js";
import type { ToolParts } from "../define/parts.js";
import { createWriter, keepsText, type Writer } from "../schema/write.js";
import { mayGenerateCode } from "../zod/guard.js";
import { createOutputWriter, createWireWriter } from "./output.js";
import type { Run, Stage } from "./run.js";
import { withinSize } from "./size.js";

/** How a tool's results become JSON. */
export interface Writers {
  readonly data: Writer;
  /** For the structured content of an `mcpResult`. */
  readonly structured: Writer;
  /** "declared" writes by the return type, and "untyped" by the value alone. */
  readonly by: "output" | "declared" | "untyped";
  /** A string is sent as text, as it is. */
  readonly sendsText: boolean;
}

function untypedWriters(mode: Mode): Writers {
  const write: Writer = (value) => toJson(value, "result", mode);
  return { data: write, structured: write, by: "untyped", sendsText: true };
}

function outputWriters(write: Writer): Writers {
  return { data: write, structured: write, by: "output", sendsText: false };
}

/**
 * For what middleware makes of a result that was written before it. Undefined if middleware gets
 * the value as it was returned, which is so unless the build read the handler's return type.
 */
export function writersAfterMiddleware({
  output,
  declared,
  isOutputDeclared,
}: ToolParts): Writers | undefined {
  if (declared) return untypedWriters("stringify");
  return isOutputDeclared ? outputWriters(createWireWriter(output!.tree!())) : undefined;
}

export function writersOf({ output, declared }: ToolParts, untyped: Mode): Writers {
  if (output) return outputWriters(createOutputWriter(output));
  if (!declared) return untypedWriters(untyped);
  const data = createWriter(declared.result(), mayGenerateCode);
  const structured = declared.structured && createWriter(declared.structured(), mayGenerateCode);
  return {
    data,
    structured: structured ?? data,
    by: "declared",
    sendsText: keepsText(declared.result()),
  };
}

/** Gives what middleware's `next()` resolves to: the result, with its data written. */
export function createWrittenStage({ data, structured }: Writers): Stage {
  return (returned) => {
    if (!isMcpResult(returned)) return data(returned);
    if (returned.resultType === "input_required") return returned;
    const copy = { ...returned, ...envelopeOf(returned) };
    if (returned.structuredContent === undefined) return copy;
    return andThen(structured(returned.structuredContent), (structuredContent) => ({
      ...copy,
      structuredContent,
    }));
  };
}

/** `JSON.stringify` escapes a surrogate only if it is unpaired. An escaped backslash is skipped. */
const ESCAPES = /\\(?:\\|(ud[89a-f]..))/g;

/** Python clients and model APIs refuse an unpaired surrogate, so it leaves as U+FFFD. */
function wellFormed<T>(json: T): [json: T, text: string] {
  const text = JSON.stringify(json);
  if (!text.includes("\\ud")) return [json, text];
  const mended = text.replace(ESCAPES, (escape, surrogate) => (surrogate ? "\ufffd" : escape));
  return [JSON.parse(mended) as T, mended];
}

export function createResultStage(writers: Writers, maxBytes: number): Stage {
  const { data, structured, by, sendsText } = writers;

  function ofText(text: string, run: Run): ToolResult {
    const result: ToolResult = { content: [{ type: "text", text: text.toWellFormed() }] };
    return withinSize(result, text.length, maxBytes, run);
  }

  function ofData(json: unknown, run: Run): ToolResult {
    if (json === undefined) return { content: [] };
    if (typeof json === "string" && by === "declared") return ofText(json, run);
    const [structuredContent, text] = wellFormed(json);
    const result: ToolResult = { content: [{ type: "text", text }], structuredContent };
    return withinSize(result, text.length, maxBytes, run);
  }

  /** Content that the author wrote stands as it is. Without any, the data is repeated as text. */
  function ofEnvelope(envelope: ToolResult, json: unknown, run: Run): ToolResult {
    if (json !== undefined) {
      envelope.structuredContent = json;
      if (envelope.content.length === 0)
        envelope.content = [{ type: "text", text: wellFormed(json)[1] }];
    }
    const [result, text] = wellFormed(envelope);
    return withinSize(result, text.length, maxBytes, run);
  }

  function ofMcpResult(returned: Record<string, unknown>, run: Run): unknown {
    if (returned.resultType === "input_required") {
      if (!run.call.mcp) throw new TypeError("Only an MCP client can be asked for more input.");
      return wellFormed(toJson(returned, "mcpResult", "drop"))[0];
    }
    const { structuredContent } = returned;
    const envelope = envelopeOf(returned);
    if (structuredContent !== undefined)
      return run.proceed(structured(structuredContent), (json) => ofEnvelope(envelope, json, run));
    if (by !== "output" || envelope.isError) return ofEnvelope(envelope, undefined, run);
    throw new TypeError(
      "The tool has an `output`, so a successful mcpResult needs structuredContent.",
    );
  }

  return (returned, run) => {
    if (sendsText && typeof returned === "string") return ofText(returned, run);
    if (isMcpResult(returned)) return ofMcpResult(returned, run);
    if (by === "untyped" && returned === undefined) return { content: [] };
    return run.proceed(data(returned), ofData);
  };
}
