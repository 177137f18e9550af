import type { ToolDescriptor } from "../base/descriptor.js";
import { isThenable } from "../base/eventually.js";
import { checkOptions } from "../base/options.js";
import type { Approve } from "../call/call.js";
import { quietly } from "../call/outcome.js";
import { perform } from "../call/perform.js";
import type { Course, Policy } from "../call/run.js";
import { MAX_RESULT_BYTES } from "../call/size.js";
import type { ToolResult } from "../define/mcp-result.js";
import { checkRosters } from "../define/roster.js";
import type { IfRequired, LocalsOf, PlainTools, ToolSet } from "../define/types.js";
import type { Catalog } from "./catalog.js";
import { createEntry, type Entry } from "./entry.js";
import { REGISTRY_CHECKS, type RegistryOptions } from "./options.js";

export type { RegistryOptions };

interface CallSettings {
  signal?: AbortSignal | undefined;
  /** Asks a person about a tool with `confirm`. Without it, such a tool does not run. */
  approve?: Approve | undefined;
}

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
      [args: unknown, options: CallSettings & { locals: Locals }],
      [args?: unknown, options?: CallSettings & { locals?: Locals }]
    >
  ): Promise<ToolResult>;
}

// Not enumerable, so that a wrapper made by spreading a registry is not bypassed.
const CATALOG = Symbol.for("toolshape.catalog");

/** Undefined for a user's wrapper of a registry. */
export function catalogOf(registry: object): Catalog | undefined {
  return Object.getOwnPropertyDescriptor(registry, CATALOG)?.value as Catalog | undefined;
}

function failingClosed(visible: NonNullable<Catalog["isVisible"]>): Catalog["isVisible"] {
  return (name, locals) => {
    try {
      const answer: unknown = visible(name, locals);
      if (!isThenable(answer)) return Boolean(answer);
      // A promise is truthy, and would show every tool to everyone.
      quietly(() => answer);
      return false;
    } catch {
      return false;
    }
  };
}

function createCatalog(options: RegistryOptions): Catalog {
  const { tools, visible, timeoutMs = Infinity, maxResultBytes = MAX_RESULT_BYTES } = options;
  const { onError, onCall } = options;
  const isVisible = visible && failingClosed(visible);
  const policy: Policy = { isVisible, timeoutMs, maxResultBytes, onError, onCall };
  const all = new Map<string, Entry>();
  checkRosters(tools);
  for (const [name, definition] of Object.entries(tools))
    all.set(name, createEntry(name, definition, options, policy));

  // An unknown name waits for its locals too, so that it cannot be told from a hidden tool's.
  const unknown = { ...policy, isVisible: () => false, onCall: undefined } as Policy as Course;

  return {
    all,
    isVisible,
    list: (locals) => [...all.values()].filter(({ name }) => isVisible?.(name, locals) ?? true),
    target(name, args) {
      const tool = all.get(name);
      return tool && { tool, args };
    },
    run: (call) => perform(call, all.get(call.name)?.course() ?? unknown),
  };
}

/** Names the tools, checks that each can be published, and calls them. */
export function createRegistry<Tools extends ToolSet = PlainTools, Locals = unknown>(
  options: RegistryOptions<Tools, Locals & NoInfer<LocalsOf<Tools>>>,
): Registry<NoInfer<Locals> & LocalsOf<Tools>, Tools>;
export function createRegistry(options: RegistryOptions): Registry {
  checkOptions(options, REGISTRY_CHECKS);
  const own = createCatalog(options);
  const catalog = options.discovery?.["~wrap"](own, options) ?? own;
  const registry: Registry = {
    list: (settings) => catalog.list(settings?.locals).map((tool) => tool.descriptor()),
    call(name: string, args: unknown = {}, settings?: CallSettings & { locals?: unknown }) {
      if (!settings) return catalog.run({ name, args });
      const { signal, locals, approve } = settings;
      return catalog.run({ name, args, signal, locals, approve });
    },
  };
  return Object.freeze(Object.defineProperty(registry, CATALOG, { value: catalog }));
}
