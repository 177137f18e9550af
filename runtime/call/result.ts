// From what a handler returned to what the client gets.

import { wellFormed } from "../base/json.js";
import { toJson, type Mode } from "../base/to-json.js";
import { BRAND, isMcpResult, type ToolResult } from "../define/mcp-result.js";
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
  const write: Writer = (value) => (value === undefined ? value : toJson(value, "result", mode));
  return { data: write, structured: write, by: "untyped", sendsText: true };
}

function outputWriters(write: Writer): Writers {
  return { data: write, structured: write, by: "output", sendsText: false };
}

/**
 * For what middleware makes of a result that was written before it. Undefined if middleware gets
 * the value as it was returned, which is so unless the build read the handler's return type.
 */
export function writersAfterMiddleware({ output, declared }: ToolParts): Writers | undefined {
  if (!declared) return undefined;
  return output ? outputWriters(createWireWriter(declared.result())) : untypedWriters("stringify");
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
  return (returned) =>
    isMcpResult(returned) ? returned[BRAND].forMiddleware(returned, structured) : data(returned);
}

function ofText(text: string, run: Run): ToolResult {
  return withinSize({ content: [{ type: "text", text: text.toWellFormed() }] }, text.length, run);
}

function ofWhole(whole: unknown, run: Run): ToolResult {
  const [result, text] = wellFormed(whole as ToolResult);
  return withinSize(result, text.length, run);
}

export function createResultStage({ data, structured, by, sendsText }: Writers): Stage {
  function ofData(json: unknown, run: Run): ToolResult {
    if (json === undefined) return { content: [] };
    if (typeof json === "string" && by === "declared") return ofText(json, run);
    const [structuredContent, text] = wellFormed(json);
    return withinSize({ content: [{ type: "text", text }], structuredContent }, text.length, run);
  }

  return (returned, run) => {
    if (sendsText && typeof returned === "string") return ofText(returned, run);
    if (!isMcpResult(returned)) return run.proceed(data(returned), ofData);
    const whole = returned[BRAND].forClient(returned, structured, by === "output", run.call.mcp);
    return run.proceed(whole, ofWhole);
  };
}
