// One tool for the AI SDK, which validates, perhaps asks a person, and executes in separate steps.

import { jsonSchema, type JSONSchema7, type Schema, type Tool } from "ai";
import type { Parsed } from "../call/call.js";
import type { ToolResult } from "../define/mcp-result.js";
import { runForModel } from "../providers/call.js";
import type { Listed } from "../providers/listing.js";
import type { Catalog } from "../registry/catalog.js";
import { answerTo } from "./approval.js";
import { Handover } from "./handover.js";
import { jsonFormOf } from "./json-form.js";
import { errorTextOf, toModelOutput } from "./output.js";

export type AnyAiTool = Tool<unknown, ToolResult>;

interface Shared {
  readonly catalog: Catalog;
  readonly locals: unknown;
  /** Whether any tool has `confirm`, since one that passes calls on can reach them all. */
  readonly mayAsk: boolean;
}

export function toAiTool(listed: Listed, { catalog, locals, mayAsk }: Shared): AnyAiTool {
  const { tool, name: toolName, isDeferred } = listed;
  const { name, title, description, inputSchema } = tool.descriptor();
  const handover = new Handover<{ args: unknown; parsed: Parsed }>();

  /** For a call that is passed on, the real tool's input stands where its arguments stood. */
  function formOf(args: unknown, { input }: Parsed): object {
    const target = catalog.target(name, args) ?? { tool, args };
    const form = jsonFormOf(target.tool, input, target.args);
    if (target.tool.name === name) return form;
    const entries = Object.entries(args as object);
    return Object.fromEntries(
      entries.map(([key, sent]) => [key, sent === target.args ? form : sent]),
    );
  }

  const validate: Schema["validate"] = async (args) => {
    let parsed: Parsed | undefined;
    const onParsed = (given: Parsed): void => {
      parsed = given;
    };
    const result = await catalog.run({ name, args, locals, onParsed });
    if (!parsed || result.isError) return { success: false, error: new Error(errorTextOf(result)) };
    const form = formOf(args, parsed);
    handover.put(form, { args, parsed });
    return { success: true, value: form };
  };

  function needsApproval(form: unknown): boolean {
    const waiting = handover.peek(form);
    const questionFor = catalog.target(name, waiting?.args ?? form)?.tool.questionFor;
    if (!questionFor) return false;
    try {
      return !waiting || questionFor(waiting.parsed.input) !== false;
    } catch {
      // The call asks the question again, and then fails in private.
      return false;
    }
  }

  return {
    title,
    description: description?.toWellFormed(),
    // A copy, as providers edit it.
    inputSchema: jsonSchema(structuredClone(inputSchema) as JSONSchema7, { validate }),
    ...(mayAsk && { needsApproval }),
    ...(isDeferred && { deferLoading: true }),
    execute(input, { abortSignal: signal, toolCallId, messages = [] }) {
      const approve = (): boolean | undefined =>
        answerTo({ toolCallId, toolName, input }, messages);
      const call = { name, args: input, ...handover.take(input), signal, locals, approve };
      return runForModel(catalog, call, toolName);
    },
    toModelOutput: ({ output }) => toModelOutput(output),
  };
}
