// What the adapters share: a registry's tools under a provider's rules, and the running of calls.

import { observed } from "../call/observe.js";
import { errorResult, failure, reporter } from "../call/outcome.js";
import { UnknownToolError } from "../base/errors.js";
import type { ToolResult } from "../define/mcp-result.js";
import { checkOptions, oneOf } from "../base/options.js";
import { internalsOf, type Registry } from "../registry/registry.js";
import type { JsonSchema } from "../base/descriptor.js";
import { checkUnions } from "./ambiguity.js";
import type { Dialect, Limits, StrictDialect } from "./dialects.js";
import type { Path, Report } from "./keywords.js";
import { spend } from "./limits.js";
import { providerNames } from "./names.js";
import { Unreadable, wayBackFrom, type WayBack } from "./restore.js";
import { toStrict } from "./strict.js";
import { NotStrict, toJson } from "./wire.js";

/** Something that the provider cannot be told as the tool published it. */
export interface ProviderNote {
  /** The tool's name in the registry. */
  readonly tool: string;
  /** Dotted, and empty for the tool as a whole. */
  readonly path: string;
  readonly message: string;
}

export interface ProviderTools<Tool, Response, Answer> {
  /** For the request. */
  readonly tools: Tool[];
  readonly notes: ProviderNote[];
  /** Runs the response's tool calls side by side, and gives what to append. Rejects only on an abort. */
  answer(response: Response, options?: AnswerOptions): Promise<Answer[]>;
}

interface AnswerOptions {
  signal?: AbortSignal | undefined;
}

export type ObjectSchema = JsonSchema & { type: "object" };

/** A schema as it is sent. Only a strict one has a way back. */
type Rewrite = (published: JsonSchema, report: Report) => { schema: JsonSchema; wayBack?: WayBack };

interface Offer {
  label: { name: string; description?: string };
  schema: ObjectSchema;
  strict: boolean;
}

export interface Call {
  readonly name: string;
  /** Parsed, or as JSON text. */
  readonly args?: unknown;
  /** If not, arguments may be missing, or the provider has withdrawn the call. */
  readonly isFinished: boolean;
}

/** A state that is not listed may be one of next year's. Compatible servers may give none. */
export function isFinished(state: string | null | undefined, finished: readonly string[]): boolean {
  return state === undefined || state === null || finished.includes(state);
}

export interface Toolset {
  readonly offers: Offer[];
  readonly notes: ProviderNote[];
  run<Each extends Call>(calls: Each[], options?: AnswerOptions): Promise<[Each, ToolResult][]>;
}

/** OpenAI refuses a tuple with no `items`, strict or not. An empty one changes no meaning. */
function withItems(_: string, node: JsonSchema | null): unknown {
  const isTuple = node?.type === "array" && (node.prefixItems || node.maxItems === 0);
  return isTuple ? { items: {}, ...node } : node;
}

/** A copy, since descriptors are frozen and SDKs edit what they are given. */
const asPublished: Rewrite = (published) => ({
  schema: JSON.parse(JSON.stringify(published, withItems)) as JsonSchema,
});

/** For one request, whose limits its tools use up in turn. */
export function rewriterFor(dialect: StrictDialect, strict: boolean | undefined): Rewrite {
  checkOptions({ strict }, { strict: oneOf(true, false) });
  if (!strict) return asPublished;
  let spent: Limits = {};
  return (published, report) => {
    try {
      const held: [Path, string][] = [];
      const wire = toStrict(published, dialect, (...note) => held.push(note));
      const total = spend(spent, wire, dialect);
      checkUnions(wire);
      spent = total;
      for (const note of held) report(...note);
      return { schema: toJson(wire), wayBack: wayBackFrom(wire) };
    } catch (error) {
      if (!(error instanceof NotStrict)) throw error;
      report(error.path, `The tool is not strict: ${error.message}.`);
      return asPublished(published, report);
    }
  };
}

function argumentsOf({ args, isFinished }: Call): unknown {
  if (!isFinished)
    throw new Unreadable("The response was not finished, so this call did not run. Send it again");
  if (typeof args !== "string") return args ?? {};
  try {
    return args.trim() ? JSON.parse(args) : {};
  } catch (error) {
    throw new Unreadable(`Not JSON: ${(error as Error).message}`);
  }
}

function withLegend(result: ToolResult, legend: readonly string[] = []): ToolResult {
  const [first, ...rest] = result.content;
  const isFeedback =
    result.isError && first?.type === "text" && first.text.startsWith("Invalid arguments");
  if (!isFeedback || legend.length === 0) return result;
  return { ...result, content: [{ ...first, text: [first.text, ...legend].join("\n") }, ...rest] };
}

export function createToolset(
  registry: Registry,
  locals: unknown,
  dialect: Dialect,
  rewrite: Rewrite,
): Toolset {
  const descriptors = registry.list({ locals });
  const given = descriptors.map(({ name }) => name);
  const names = providerNames(given, dialect);
  const notes = new Map<string, ProviderNote>();
  const known = new Map<string, { tool: string; wayBack?: WayBack }>();

  const offers = descriptors.map(({ name: tool, description, inputSchema }, index): Offer => {
    const report: Report = (steps, message) => {
      const note = { tool, path: steps.join("."), message };
      notes.set(JSON.stringify(note), note);
    };
    const name = names[index]!;
    if (name !== tool) report([], `Its name is sent as "${name}".`);
    if (index === dialect.maxTools)
      report(
        [],
        `${dialect.provider} takes ${index} tools in a request, and here are ${names.length}.`,
      );
    const { schema, wayBack } = rewrite(inputSchema, report);
    known.set(name, { tool, wayBack });
    const label = { name, ...(description && { description }) };
    return { label, schema: schema as ObjectSchema, strict: wayBack !== undefined };
  });

  async function runOne(call: Call, signal: AbortSignal | undefined): Promise<ToolResult> {
    const { tool, wayBack } = known.get(call.name) ?? {};
    try {
      if (tool === undefined) throw new UnknownToolError(call.name);
      const sent = argumentsOf(call);
      const args = wayBack ? wayBack.restore(sent) : sent;
      return withLegend(await registry.call(tool, args, { signal, locals }), wayBack?.legend);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Unreadable) {
        const refuse = async (): Promise<ToolResult> => errorResult("invalid", error.message);
        const onCall = internalsOf(registry)?.onCall;
        const result = await (onCall ? observed(refuse, tool!, onCall)({}) : refuse());
        return withLegend(result, wayBack?.legend);
      }
      if (error instanceof UnknownToolError)
        return errorResult("error", new UnknownToolError(call.name).message);
      // Only a wrapper around a registry rejects otherwise, and its reasons are private too.
      return failure(error, reporter(call.name));
    }
  }

  return {
    offers,
    notes: [...notes.values()],
    async run(calls, { signal } = {}) {
      signal?.throwIfAborted();
      const results = await Promise.all(calls.map((call) => runOne(call, signal)));
      signal?.throwIfAborted();
      return calls.map((call, index) => [call, results[index]!]);
    },
  };
}
