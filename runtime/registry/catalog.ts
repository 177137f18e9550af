// What adapters see of a set of tools. A registry has one, and `discovery` wraps it.

import type { ToolDescriptor, ToolMetadata } from "../base/descriptor.js";
import type { Call } from "../call/call.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { Node } from "../schema/node.js";

/** One tool. Its functions do their work on first use, and keep it. */
export interface CatalogTool {
  readonly name: string;
  /** Its description and hints, which cost less than the whole descriptor. */
  readonly metadata: ToolMetadata;
  readonly descriptor: () => ToolDescriptor;
  /** Its arguments as a tree, less hidden keys. A union at the root is still a union. */
  readonly input: () => Node;
  /** Its result as a tree, where the build or an `output` says what that is. */
  readonly result: () => Node | undefined;
  /** Top-level keys that a client may neither see nor send: those omitted and those filled. */
  readonly hiddenKeys: readonly string[];
  readonly scopes: readonly string[];
  /** Whether user code may read `context.mcp` during a call, or a person may have to be asked. */
  readonly needsContext: boolean;
  /** Present if a person may have to approve. Gives the question for a parsed input, or false. */
  readonly questionFor?: ((input: unknown) => string | false) | undefined;
}

/** The tool that a call would really run, and the arguments that it would get. */
export interface Target {
  readonly tool: CatalogTool;
  readonly args: unknown;
}

export interface Catalog {
  /** The tools that are listed for these locals, in order. */
  list(locals: unknown): CatalogTool[];
  /** Every tool that can be called by its name, visible or not. */
  readonly all: ReadonlyMap<string, CatalogTool>;
  /** Present if a tool may be hidden from some users. */
  readonly isVisible?: ((name: string, locals: unknown) => boolean) | undefined;
  /** Follows a call through any tool that only passes it on. It does not ask what is visible. */
  target(name: string, args: unknown): Target | undefined;
  /** Rejects only for an unknown name, an abort, or an error that `call.screen` throws. */
  run(call: Call): Promise<ToolResult>;
}
