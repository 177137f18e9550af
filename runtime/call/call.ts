// What an adapter hands to a registry.

import type { Eventually } from "../base/eventually.js";
import type { ToolResult } from "../define/mcp-result.js";
import type { ToolContext } from "../define/types.js";
import type { Abortable } from "./abort.js";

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
  readonly signal?: Abortable | undefined;
  readonly locals?: unknown;
  /** Stands in for `locals`, and runs under the call's timeout. */
  readonly getLocals?: (() => unknown) | undefined;
  /** As `Approve`, but `undefined` means that nobody can be asked. */
  readonly approve?: ((approval: Approval) => Eventually<boolean | undefined | Asking>) | undefined;
  readonly progress?: ToolContext["progress"] | undefined;
  readonly mcp?: ToolContext["mcp"];
  /** Picks the errors that the call rejects with, for the adapter to send on. */
  readonly rethrows?: ((error: unknown) => boolean) | undefined;
  /** Gives what `onError` is to get in place of a private error. */
  readonly explain?: ((error: unknown) => unknown) | undefined;
  /** The adapter could not read the arguments. The call ends as "invalid", with this text. */
  readonly refusal?: string | undefined;
  /** What `Catalog.check` gave for these arguments, so that they are not parsed twice. */
  readonly parsed?: { readonly input: unknown } | undefined;
}

/** The answer of a round that only asks, with `resultType: "input_required"`. `onCall` does not hear of it. */
export type Asking = ToolResult;
