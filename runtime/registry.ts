import { createStages, type ErrorHandler } from "./call/call.js";
import { withContext, type CallOptions, type ToolCall } from "./call/context.js";
import {
  SETUP_ADVICE,
  ToolNameError,
  ToolSchemaError,
  UnknownToolError,
  type SchemaKind,
} from "./errors.js";
import { deepFreeze } from "./json.js";
import { lazy } from "./lazy.js";
import type { ToolResult } from "./mcp-result.js";
import { checkMetadata } from "./publish/metadata.js";
import { publishInput, publishOutput } from "./publish/schemas.js";
import { emptySource } from "./source.js";
import { partsOf, type ToolParts } from "./tool.js";
import type { ToolDefinition, ToolDescriptor } from "./types.js";

export interface RegistryOptions {
  /** Each key is its tool's name. */
  tools: Readonly<Record<string, ToolDefinition>>;
  /** Gets the failures that clients may not see. By default they go to stderr. */
  onError?: ErrorHandler | undefined;
  /** "empty" lets a tool that skipped the transformer run with every argument stripped. */
  missingInput?: "empty" | undefined;
}

export interface Registry {
  /** The tools as MCP lists them. The descriptors are frozen. */
  list(): ToolDescriptor[];
  /** Rejects only for an unknown name or an abort; every other failure is an `isError` result. */
  call(
    name: string,
    args?: unknown,
    options?: { signal?: AbortSignal | undefined },
  ): Promise<ToolResult>;
}

interface Entry {
  readonly describe: () => ToolDescriptor;
  readonly call: () => ToolCall;
}

function logFailure(error: unknown, { toolName }: { toolName: string }): void {
  console.error(`Tool "${toolName}" failed:`, error);
}

function usableParts(name: string, definition: unknown, options: RegistryOptions): ToolParts {
  const parts = partsOf(definition);
  if (!parts) {
    throw new ToolSchemaError(name, "metadata", new TypeError("It was not made by tool()."));
  }
  if (!parts.input.isMissing) return parts;
  if (options.missingInput === "empty") return { ...parts, input: emptySource() };
  const advice = `${SETUP_ADVICE}\n  - Or give the tool an \`input\` schema of its own.`;
  throw new ToolSchemaError(name, "input", new Error(advice));
}

function createEntry(name: string, definition: ToolDefinition, options: RegistryOptions): Entry {
  if (!/^[\w.-]{1,128}$/.test(name)) throw new ToolNameError(name);
  const parts = usableParts(name, definition, options);
  const { input, output, omit } = parts;

  function attempt<T>(kind: SchemaKind, work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw new ToolSchemaError(name, kind, cause);
    }
  }

  const metadata = attempt("metadata", () => checkMetadata(definition));
  const describe = lazy(() =>
    deepFreeze({
      name,
      ...metadata,
      inputSchema: attempt("input", () => publishInput(input, omit)),
      ...(output && { outputSchema: attempt("output", () => publishOutput(output)) }),
    }),
  );
  // What the transformer inferred for this very tool is known to be publishable, and can wait.
  if (parts.hasGivenSchema || omit.length > 0) describe();
  const onError = options.onError ?? logFailure;
  return { describe, call: lazy(() => withContext(createStages(name, parts, onError))) };
}

/** Names the tools, checks that each can be published, and calls them. */
export function createRegistry(options: RegistryOptions): Registry {
  const entries = new Map<string, Entry>();
  for (const [name, definition] of Object.entries(options.tools)) {
    entries.set(name, createEntry(name, definition, options));
  }
  return Object.freeze({
    list: () => Array.from(entries.values(), (entry) => entry.describe()),
    call(name: string, args: unknown = {}, callOptions?: CallOptions): Promise<ToolResult> {
      const entry = entries.get(name);
      return entry ? entry.call()(args, callOptions) : Promise.reject(new UnknownToolError(name));
    },
  });
}
