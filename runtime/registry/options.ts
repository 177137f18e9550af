import { isRecord } from "../base/json.js";
import { FUNCTION, listOf, oneOf, type Check } from "../base/options.js";
import { TIMEOUT } from "../call/lifetime.js";
import type { Middleware } from "../call/middleware.js";
import type { CallEvent, ErrorHandler } from "../call/outcome.js";
import type { PlainTools } from "../define/types.js";
import type { Catalog } from "./catalog.js";

/** Gets a registry's catalog, and gives the one that stands for it. */
export interface Discovery {
  readonly "~wrap": (catalog: Catalog, options: RegistryOptions) => Catalog;
}

export interface RegistryOptions<Tools = PlainTools, Locals = unknown> {
  /** Each key is its tool's name. */
  tools: Tools;
  /** Gets the failures that clients may not see. By default they go to stderr. */
  onError?: ErrorHandler<Locals> | undefined;
  /** Hears of each call of a known tool, once, when it ends. */
  onCall?: ((event: CallEvent<Locals>) => unknown) | undefined;
  /** Runs around each handler, outermost first. */
  use?: readonly Middleware<Locals>[] | undefined;
  /** A tool for which this is false, or throws, is neither listed nor callable. */
  visible?: ((name: string, locals: Locals) => boolean) | undefined;
  /** Aborts a call that takes longer. A tool's own wins. */
  timeoutMs?: number | undefined;
  /** "destructive" has a person approve each call of a tool that is marked so. */
  confirm?: "destructive" | undefined;
  /** A larger result is not sent, and the client is told so. 8 MiB by default. */
  maxResultBytes?: number | undefined;
  /** "stringify" lets a result that no type describes leave as `JSON.stringify` writes it. */
  results?: "stringify" | undefined;
  /** Of the keys that an inferred input would strip, "refuse" refuses all, and "strip" none. */
  unknownKeys?: "refuse" | "strip" | undefined;
  /** Mends arguments that fail as sent, where the schema leaves only one reading. */
  repair?: boolean | undefined;
  /** "empty" lets a tool that skipped the transformer run with every argument stripped. */
  missingInput?: "empty" | undefined;
  /** Lists a few fixed tools in place of all: `search()` from "toolshape/search". */
  discovery?: Discovery | undefined;
}

export const REGISTRY_CHECKS: Record<keyof RegistryOptions, Check> = {
  tools: [isRecord, "an object"],
  onError: FUNCTION,
  onCall: FUNCTION,
  use: listOf(FUNCTION[0], "functions"),
  visible: FUNCTION,
  timeoutMs: TIMEOUT,
  confirm: oneOf("destructive"),
  maxResultBytes: [
    (bytes: unknown): boolean => typeof bytes === "number" && bytes > 0,
    "a number above 0",
  ],
  results: oneOf("stringify"),
  unknownKeys: oneOf("refuse", "strip"),
  repair: oneOf(true, false),
  missingInput: oneOf("empty"),
  discovery: [
    (value: unknown): boolean => isRecord(value) && "~wrap" in value,
    "what search() gives",
  ],
};
