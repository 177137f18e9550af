// One tool in a registry: checked at once, and published and made callable on first use.

import { inARow } from "../call/call.js";
import { withContext, type ToolCall } from "../call/context.js";
import { withMiddleware, type Middleware } from "../call/middleware.js";
import { observed } from "../call/observe.js";
import { reporter, type CallEvent, type ErrorHandler } from "../call/outcome.js";
import { createInputParser, type Parser } from "../source/parsers.js";
import { withRepair } from "../source/repair.js";
import { createResultWriter } from "../call/result.js";
import { isTimeout, TIMEOUT, withTimeout } from "../call/timeout.js";
import { SETUP_ADVICE, ToolNameError, ToolSchemaError, type SchemaKind } from "../base/errors.js";
import { Refusal } from "../base/issues.js";
import { deepFreeze } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import type { ToolResult } from "../define/mcp-result.js";
import { checkOptions } from "../base/options.js";
import { checkMetadata } from "../define/metadata.js";
import { describeInput, publishInput, publishOutput } from "../source/publish.js";
import { emptySource } from "../source/source.js";
import { partsOf, type ToolParts } from "../define/tool.js";
import type { ToolDescriptor } from "../base/descriptor.js";
import type { AnyTool, Handler } from "../define/types.js";

/** The options of a registry that bear on each of its tools. */
export interface EntryOptions<Locals = unknown> {
  /** Gets the failures that clients may not see. By default they go to stderr. */
  onError?: ErrorHandler | undefined;
  /** Hears of each call of a known tool, once, when it ends. */
  onCall?: ((event: CallEvent) => unknown) | undefined;
  /** Runs around each handler, outermost first. */
  use?: readonly Middleware<Locals>[] | undefined;
  /** Aborts a call that takes longer. A tool's own wins. */
  timeoutMs?: number | undefined;
  /** "stringify" lets a result with no `output` leave as `JSON.stringify` writes it. */
  results?: "stringify" | undefined;
  /** "refuse" refuses any key that an inferred input would strip. */
  unknownKeys?: "refuse" | undefined;
  /** Mends arguments that fail as sent, where the schema leaves only one reading. */
  repair?: boolean | undefined;
  /** "empty" lets a tool that skipped the transformer run with every argument stripped. */
  missingInput?: "empty" | undefined;
}

export interface Entry {
  readonly describe: () => ToolDescriptor;
  readonly omit: readonly string[];
  /** The first stage alone. Where that ends the call, its result. */
  readonly check: (args: unknown) => Promise<{ input: unknown } | ToolResult>;
  readonly call: () => ToolCall;
}

function usableParts(name: string, definition: unknown, options: EntryOptions): ToolParts {
  const parts = partsOf(definition);
  if (!parts) {
    throw new ToolSchemaError(name, "metadata", new TypeError("It was not made by tool()."));
  }
  if (parts.output?.isMissing) throw new ToolSchemaError(name, "output", new Error(SETUP_ADVICE));
  if (!parts.input.isMissing) return parts;
  if (options.missingInput === "empty") return { ...parts, input: emptySource() };
  const advice = `${SETUP_ADVICE}\n  - Or give the tool an \`input\` schema of its own.`;
  throw new ToolSchemaError(name, "input", new Error(advice));
}

export function createEntry(name: string, definition: AnyTool, options: EntryOptions): Entry {
  if (!/^[\w.-]{1,128}$/.test(name)) throw new ToolNameError(name);
  const { input, output, omit, execute, receiver, hasGivenSchema } = usableParts(
    name,
    definition,
    options,
  );

  function attempt<T>(kind: SchemaKind, work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw new ToolSchemaError(name, kind, cause);
    }
  }

  const metadata = attempt("metadata", () => {
    if (definition.timeoutMs !== undefined)
      checkOptions(definition, { timeoutMs: [isTimeout, TIMEOUT] });
    return checkMetadata(definition);
  });
  const describe = lazy(() =>
    deepFreeze({
      name,
      ...metadata,
      inputSchema: attempt("input", () => publishInput(input, omit)),
      ...(output && { outputSchema: attempt("output", () => publishOutput(output)) }),
    }),
  );
  // What the transformer inferred for this very tool is known to be publishable, and can wait.
  if (hasGivenSchema || omit.length > 0) describe();
  const parse = lazy((): Parser => {
    const asSent = createInputParser(input, omit, options.unknownKeys);
    return options.repair ? withRepair(asSent, () => describeInput(input, omit)) : asSent;
  });

  // A feature that is not asked for adds no layer.
  function createCall(): ToolCall {
    const { use, onCall } = options;
    const timeoutMs = definition.timeoutMs ?? options.timeoutMs ?? Infinity;
    const report = reporter(name, options.onError);
    const writeResult = createResultWriter(output, options.results);
    let handler: Handler = execute.bind(receiver);
    if (use?.length) handler = withMiddleware(handler, use, describe());
    let call = withContext(inARow({ parse: parse(), execute: handler, writeResult, report }));
    if (timeoutMs < Infinity) call = withTimeout(call, timeoutMs, report);
    return onCall ? observed(call, name, onCall) : call;
  }
  const call = lazy(createCall);

  async function check(args: unknown): ReturnType<Entry["check"]> {
    const parsing = new Promise((done) => done(parse()(args)));
    const parsed = await parsing.catch(() => new Refusal([]));
    return parsed instanceof Refusal ? call()(args, { parse: () => parsing }) : { input: parsed };
  }
  return { describe, omit, check, call };
}
