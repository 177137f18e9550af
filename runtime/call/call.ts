// What an adapter hands to a registry.

import type { Eventually } from "../base/eventually.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { ToolContext } from "../define/types.js";

/** What a person is asked before a tool with `confirm` runs. */
export interface Approval {
  readonly name: string;
  readonly input: unknown;
  readonly question: string;
}

/** Asks a person. Only `true` approves. */
export type Approve = (approval: Approval) => Eventually<boolean>;

/** One call, from the adapter to the result. Only `name` and `args` come from the client. */
export interface Call {
  readonly name: string;
  readonly args: unknown;
  /** The handler gets a signal of its own, which follows this one until the call is answered. */
  readonly signal?: AbortSignal | undefined;
  readonly locals?: unknown;
  /** Stands in for `locals`, and runs under the call's timeout. */
  readonly getLocals?: (() => unknown) | undefined;
  /** As `Approve`, but `undefined` means that nobody can be asked. */
  readonly approve?: ((approval: Approval) => Eventually<boolean | undefined | Asking>) | undefined;
  readonly progress?: ToolContext["progress"] | undefined;
  readonly mcp?: ToolContext["mcp"];
  /** Sees what was thrown. It gives the error to go on with, or throws to make the call reject. */
  readonly screen?: ((error: unknown) => unknown) | undefined;
  /** The adapter could not read the arguments. The call ends as "invalid", with this text. */
  readonly refusal?: string | undefined;
  /** Gets the parsed input, and then the call ends with no content. `onCall` does not hear of it. */
  readonly onParsed?: ((parsed: Parsed) => void) | undefined;
  /** What `onParsed` got for these arguments, so that they are not parsed twice. */
  readonly parsed?: Parsed | undefined;
}

export interface Parsed {
  readonly input: unknown;
}

/** The answer of a round that only asks, with `resultType: "input_required"`. `onCall` does not hear of it. */
export type Asking = ToolResult;
