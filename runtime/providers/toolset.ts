// What the adapters share: a registry's tools under a provider's rules, and the running of calls.

import { checkOptions, FUNCTION, oneOf } from "../base/options.js";
import type { Approve, Call } from "../call/call.js";
import { outcomeOf } from "../call/outcome.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Registry } from "../registry/registry.js";
import { catalogFor } from "../registry/wrapped.js";
import { runForModel, unknownTool } from "./call.js";
import type { Dialect, StrictSubset } from "./dialects.js";
import { Forms, type ObjectSchema } from "./forms.js";
import { listTools, type Defer } from "./listing.js";
import type { WayBack } from "./restore.js";
import type { Report } from "./tree.js";
import { Unreadable } from "./unreadable.js";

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

export interface AdapterOptions {
  /** Asks a person about a call of a tool with `confirm`. Without it, such a call does not run. */
  approve?: Approve | undefined;
}

export interface StrictOptions<Deferred extends Defer> extends AdapterOptions {
  /** Has the provider hold the model to each schema. */
  strict?: boolean | undefined;
  /** Leaves tools to the provider's tool search: all of them, or all but those named. */
  defer?: Deferred | undefined;
}

interface Provider {
  readonly dialect: Dialect;
  readonly strict?: StrictSubset;
  /** The name of its own search tool, if that has one. */
  readonly searchName?: string;
}

export interface Offer {
  readonly label: { name: string; description?: string };
  readonly schema: ObjectSchema;
  readonly isStrict: boolean;
  readonly isDeferred: boolean;
}

/** A call as a response has it. */
interface ModelCall {
  readonly name: string;
  /** Parsed, or as JSON text. */
  readonly args?: unknown;
  /** If not, arguments may be missing, or the provider has withdrawn the call. */
  readonly isFinished: boolean;
}

interface Callable {
  /** In the registry. */
  readonly name: string;
  readonly wayBack: WayBack;
}

export interface Toolset {
  readonly offers: Offer[];
  readonly notes: ProviderNote[];
  run<Each extends ModelCall>(
    calls: Each[],
    options?: AnswerOptions,
  ): Promise<[Each, ToolResult][]>;
}

/** An unknown state counts as unfinished. Having none does not, since compatible servers give none. */
export function isFinished(state: string | null | undefined, finished: readonly string[]): boolean {
  return state === undefined || state === null || finished.includes(state);
}

const AS_SENT: WayBack = { restore: (args) => args, legend: [] };

function parseArguments(args: unknown): unknown {
  if (typeof args !== "string") return args ?? {};
  try {
    return args.trim() ? JSON.parse(args) : {};
  } catch (error) {
    throw new Unreadable(`Not JSON: ${(error as Error).message}`);
  }
}

function argumentsOf(request: ModelCall, wayBack: WayBack): Pick<Call, "args" | "refusal"> {
  if (!request.isFinished) {
    const refusal = "The response was not finished, so this call did not run. Send it again.";
    return { args: undefined, refusal };
  }
  try {
    return { args: wayBack.restore(parseArguments(request.args)) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { args: undefined, refusal: error.message };
  }
}

function withLegend(result: ToolResult, { legend }: WayBack): ToolResult {
  if (outcomeOf(result) !== "invalid" || legend.length === 0) return result;
  return { ...result, content: [...result.content, { type: "text", text: legend.join("\n") }] };
}

export function createToolset(
  registry: Registry,
  options: StrictOptions<Defer> & { locals?: unknown },
  { dialect, strict, searchName }: Provider,
): Toolset {
  checkOptions(options, { strict: oneOf(true, false), approve: FUNCTION });
  const { locals, approve } = options;
  const catalog = catalogFor(registry);
  const listed = listTools(catalog, options, dialect.toolNames, searchName);
  const loaded = listed.filter(({ isDeferred }) => !isDeferred);
  const forms = new Forms(dialect, options.strict ? strict : undefined);
  // By their text, so that each is given once.
  const notes = new Map<string, ProviderNote>();
  const offered = new Map<string, Callable>();

  const offers = listed.map(({ tool, name, isDeferred }): Offer => {
    const report: Report = (path, message) => {
      const note = { tool: tool.name, path: path.join("."), message };
      notes.set(JSON.stringify(note), note);
    };
    if (name !== tool.name) report([], `Its name is sent as "${name}".`);
    const { provider, maxTools } = dialect;
    const tooMany = `${provider} takes ${maxTools} tools in a request, and here are ${loaded.length}.`;
    const isFirstPastLimit = tool === loaded[maxTools]?.tool;
    if (isFirstPastLimit) report([], tooMany);
    const form = forms.of(tool, report);
    offered.set(name, { name: tool.name, wayBack: form });
    const description = tool.descriptor().description?.toWellFormed();
    const label = { name, ...(description && { description }) };
    return { label, schema: form.schema, isStrict: form.isStrict, isDeferred };
  });

  /** With `discovery`, a tool that is not offered can still be called by its own name. */
  function find(name: string): Callable | undefined {
    if (offered.has(name)) return offered.get(name);
    const isRenamed = listed.some(({ tool }) => tool.name === name);
    return catalog.all.has(name) && !isRenamed ? { name, wayBack: AS_SENT } : undefined;
  }

  async function runOne(request: ModelCall, signal: AbortSignal | undefined): Promise<ToolResult> {
    const found = find(request.name);
    if (!found) return unknownTool(request.name);
    const { name, wayBack } = found;
    const call = { name, ...argumentsOf(request, wayBack), signal, locals, approve };
    return withLegend(await runForModel(catalog, call, request.name), wayBack);
  }

  return {
    offers,
    notes: [...notes.values()],
    async run(requests, { signal } = {}) {
      signal?.throwIfAborted();
      const results = await Promise.all(requests.map((request) => runOne(request, signal)));
      signal?.throwIfAborted();
      return requests.map((request, index) => [request, results[index]!]);
    },
  };
}
