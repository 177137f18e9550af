// The stored format: what the transformer writes into built JavaScript.
// Built code outlives releases, so nothing here may be removed or change its meaning.

import type { ToolAnnotations } from "../types.js";

export const FORMAT_VERSION = 1;

/** The argument that the transformer adds to a `tool` or `schemaOf` call. */
export interface Inferred {
  readonly format: number;
  readonly input?: Build;
  readonly output?: Build;
  readonly title?: string;
  readonly description?: string;
  readonly annotations?: ToolAnnotations;
}

/** Untyped, so that emitted text passes a type check in loaders that run after ours. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Build = (z: Record<keyof Kit<unknown>, any>) => unknown;

export type Direction = "input" | "output";
export type Literal = string | number | boolean | null;

export type Format =
  | "email"
  | "uri"
  | "uuid"
  | "date-time"
  | "date"
  | "time"
  | "duration"
  | "ipv4"
  | "ipv6"
  | "hostname";

export interface ExtraKeys<Schema> {
  /** For keys that match no pattern. Without it they are stripped. */
  rest?: Schema;
  patterns?: readonly (readonly [RegExp, Schema])[];
  /** Stripped, even where `rest` or a pattern would keep them. */
  hidden?: readonly string[];
}

export interface ItemRules {
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;
}

/**
 * The `z` that emitted code is given. One kit builds Zod schemas and another their JSON Schema.
 * On the results, emitted code calls only the Zod methods that `Published` also has.
 */
export interface Kit<Schema> {
  // As in Zod.
  string(): Schema;
  number(): Schema;
  boolean(): Schema;
  null(): Schema;
  unknown(): Schema;
  never(): Schema;
  literal(values: Literal | readonly Literal[]): Schema;
  enum(values: readonly string[]): Schema;
  array(element: Schema): Schema;
  tuple(items: readonly Schema[], rest?: Schema): Schema;
  object(shape: Record<string, Schema>): Schema;
  union(members: readonly Schema[]): Schema;
  discriminatedUnion(key: string, members: readonly Schema[]): Schema;

  // Where Zod's own would not be exact.
  /** A string of a JSON Schema format, passed on unchanged. */
  format(name: Format): Schema;
  /** A `Date` in the handler and an RFC 3339 string on the wire. */
  jsonDate(): Schema;
  /** An object that does not mistake `Object.prototype`'s keys for its own. */
  exactObject(shape: Record<string, Schema>, extra?: ExtraKeys<Schema>): Schema;
  /** A union that keeps or refuses every key that a member declares. */
  losslessUnion(members: readonly Schema[]): Schema;
  /** A tuple that checks its length, and may have elements after its rest element. */
  spreadTuple(items: readonly Schema[], rest: Schema, tail: readonly Schema[]): Schema;
  items(list: Schema, rules: ItemRules): Schema;
  /** A recursive or large type, published once under `$defs`. */
  named(name: string, define: () => Schema): Schema;
}
