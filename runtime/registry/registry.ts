import type { CallOptions } from "../call/call.js";
import { isTimeout, TIMEOUT } from "../call/timeout.js";
import { createEntry, type Entry, type EntryOptions } from "./entry.js";
import { UnknownToolError } from "../base/errors.js";
import type { ToolResult } from "../define/mcp-result.js";
import { checkOptions, FUNCTION, oneOf, type Checks } from "../base/options.js";
import type { ToolDescriptor } from "../base/descriptor.js";
import type { IfRequired, LocalsOf, PlainTools, ToolSet } from "../define/types.js";

export interface RegistryOptions<
  Tools = PlainTools,
  Locals = unknown,
> extends EntryOptions<Locals> {
  /** Each key is its tool's name. */
  tools: Tools;
  /** A tool for which this is false, or throws, is neither listed nor callable. */
  visible?: ((name: string, locals: Locals) => boolean) | undefined;
}

type Signal = { signal?: AbortSignal | undefined };

// `Tools` is only for adapters to infer. Unused, it leaves registries assignable to each other.
// eslint-disable-next-line @typescript-eslint/no-unused-vars
export interface Registry<Locals = unknown, Tools = PlainTools> {
  /** In types alone. */
  readonly "~locals"?: (locals: Locals) => void;
  /** The tools as MCP lists them. The descriptors are frozen. */
  list(options?: { locals?: Locals | undefined }): ToolDescriptor[];
  /** Rejects only for an unknown name or an abort; every other failure is an `isError` result. */
  call(
    name: string,
    ...rest: IfRequired<
      Locals,
      [args: unknown, options: Signal & { locals: Locals }],
      [args?: unknown, options?: Signal & { locals?: Locals }]
    >
  ): Promise<ToolResult>;
}

/** What adapters may ask beyond `list` and `call`. A user's wrapper of a registry has none of it. */
interface Internals {
  readonly entries: ReadonlyMap<string, Entry>;
  readonly hasVisible: boolean;
  readonly onCall: EntryOptions["onCall"];
}

const INTERNALS = Symbol.for("toolshape.registry");

export function internalsOf(registry: object): Internals | undefined {
  return Reflect.get(registry, INTERNALS) as Internals | undefined;
}

const CHECKS: Checks = {
  use: [(use: unknown) => Array.isArray(use) && use.every(FUNCTION[0]), "a list of functions"],
  onCall: FUNCTION,
  visible: FUNCTION,
  timeoutMs: [isTimeout, TIMEOUT],
  results: oneOf("stringify"),
  unknownKeys: oneOf("refuse"),
  repair: oneOf(true, false),
};

// The first form is for tools that declare no locals, which generic code could not otherwise show.

/** Names the tools, checks that each can be published, and calls them. */
export function createRegistry<Tools extends PlainTools = PlainTools, Locals = unknown>(
  options: RegistryOptions<Tools, Locals>,
): Registry<NoInfer<Locals>, Tools>;
/** Names the tools, checks that each can be published, and calls them. */
export function createRegistry<Tools extends ToolSet = PlainTools, Locals = unknown>(
  options: RegistryOptions<Tools, Locals & NoInfer<LocalsOf<Tools>>>,
): Registry<NoInfer<Locals> & LocalsOf<Tools>, Tools>;
export function createRegistry(options: RegistryOptions): Registry {
  checkOptions(options, CHECKS);
  const { visible } = options;
  const entries = new Map<string, Entry>();
  for (const [name, definition] of Object.entries(options.tools)) {
    entries.set(name, createEntry(name, definition, options));
  }

  function isVisible(name: string, locals: unknown): boolean {
    try {
      const answer: unknown = visible ? visible(name, locals) : true;
      // A promise is truthy, and would show every tool to everyone.
      return answer instanceof Promise ? (answer.catch(() => {}), false) : Boolean(answer);
    } catch {
      return false;
    }
  }

  const registry: Registry = {
    list: (listOptions) =>
      [...entries].flatMap(([name, { describe }]) =>
        isVisible(name, listOptions?.locals) ? describe() : [],
      ),
    call(name: string, args: unknown = {}, callOptions?: CallOptions): Promise<ToolResult> {
      const entry = entries.get(name);
      if (!entry || (visible && !isVisible(name, callOptions?.locals)))
        return Promise.reject(new UnknownToolError(name));
      return entry.call()(args, callOptions);
    },
  };
  const value: Internals = { entries, hasVisible: visible !== undefined, onCall: options.onCall };
  return Object.freeze(Object.defineProperty(registry, INTERNALS, { value }));
}
