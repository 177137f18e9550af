import type { Schema, Tool } from "ai";
import type { LocalsArgument, PlainTools } from "../define/types.js";
import { PORTABLE_NAMES } from "../providers/dialects.js";
import { listTools, refuseDefer, type Defer } from "../providers/listing.js";
import type { Registry } from "../registry/registry.js";
import { catalogFor } from "../registry/wrapped.js";
import { toAiTool, type AnyAiTool } from "./tool.js";
import { toolSearch } from "./version.js";

type Narrowed = "type" | "inputSchema" | "inputExamples" | "execute";

/** Hooks get an input's JSON form and `execute` takes anything, so only the schema has `Input`. */
export interface AiTool<Input> extends Omit<Extract<AnyAiTool, { type?: "function" }>, Narrowed> {
  type?: "function";
  inputSchema: Schema<Input>;
  inputExamples?: { input: Input }[];
  execute: NonNullable<AnyAiTool["execute"]>;
}

type AiToolOf<Definition> = Definition extends {
  execute: (input: infer Input, context: never) => unknown;
}
  ? [Input] extends [never]
    ? AnyAiTool
    : AiTool<Input>
  : never;

type WithoutDots<Name extends string> = Name extends `${infer Head}.${infer Tail}`
  ? `${Head}_${WithoutDots<Tail>}`
  : Name;

/** A tool's name as `PORTABLE_NAMES` mends it. */
type SentName<Name> = Name extends string
  ? Name extends `${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | "-"}${string}`
    ? `_${WithoutDots<Name>}`
    : WithoutDots<Name>
  : Name;

type AiTools<Tools> = { -readonly [Name in keyof Tools as SentName<Name>]: AiToolOf<Tools[Name]> };

const SEARCH_NAME = "tool_search";

type WithSearch<Set, Deferred extends Defer> = [Deferred] extends [false]
  ? Set
  : Set & { [SEARCH_NAME]: Tool<{ query: string }> };

interface Options<Deferred extends Defer> {
  /** Leaves tools to the SDK's tool search: all of them, or all but those named. Needs `ai` 7. */
  defer?: Deferred | undefined;
}

/** A registry's tools as a tool set for the AI SDK's `generateText` and `streamText`. */
export function toAiTools<Locals = unknown, Tools = PlainTools, Deferred extends Defer = false>(
  registry: Registry<Locals, Tools>,
  ...options: LocalsArgument<NoInfer<Locals>, Options<Deferred>>
): WithSearch<AiTools<Tools>, NoInfer<Deferred>>;
export function toAiTools(
  registry: Registry,
  options: Options<Defer> & { locals?: unknown } = {},
): object {
  if (!toolSearch) refuseDefer(options, 'this version of "ai", unlike 7,');
  const catalog = catalogFor(registry);
  const listed = listTools(catalog, options, PORTABLE_NAMES, SEARCH_NAME);
  const mayAsk = [...catalog.all.values()].some(({ questionFor }) => questionFor);
  const shared = { catalog, locals: options.locals, mayAsk };
  const tools = Object.fromEntries(listed.map((each) => [each.name, toAiTool(each, shared)]));
  const needsSearch = listed.some(({ isDeferred }) => isDeferred);
  return needsSearch ? { ...tools, [SEARCH_NAME]: toolSearch!() } : tools;
}
