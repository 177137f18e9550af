// The one description of an inferred schema. Everything else about one is a fold over it.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord } from "../base/json.js";
import { entryOf } from "./maps.js";
import type { Matcher, Rule } from "./rules.js";

export type Direction = "input" | "output";
export type Literal = string | number | boolean | null;

interface Common {
  /** Of a string, a number or a list, or of a name for one. */
  readonly rules?: readonly Rule[];
  /** Published, and never checked: prose, and from JSON Schema any keyword that no rule models. */
  readonly notes?: JsonSchema;
  /** Finds the definition for a `$ref` in `notes`, or in an opaque node. */
  readonly definitionAt?: ((reference: string) => NamedNode | undefined) | undefined;
  /** In a result: the value is an instance, and this node describes what its `toJSON` gives. */
  readonly viaToJson?: boolean;
  /** On an optional field: the wire value that is parsed in place of an absent key. */
  readonly fallback?: unknown;
}

export interface ExtraKeys<Schema> {
  /** For keys that match no pattern. Without it they are stripped. */
  readonly rest?: Schema | undefined;
  readonly patterns?: readonly (readonly [Matcher, Schema])[] | undefined;
  /** Stripped, even where `rest` or a pattern would keep them. */
  readonly hidden?: readonly string[] | undefined;
  /** What a key must be, if it is neither named nor hidden. */
  readonly keys?: Schema | undefined;
}

export interface ObjectNode extends Common, ExtraKeys<Node> {
  readonly kind: "object";
  readonly fields: ReadonlyMap<string, Node>;
}

/** An array is a list with nothing but a `rest`. */
export interface ListNode extends Common {
  readonly kind: "list";
  readonly head: readonly Node[];
  readonly rest: Node | undefined;
  readonly tail: readonly Node[];
}

/** A recursive or large type, published once under `$defs`. */
export interface NamedNode extends Common {
  readonly kind: "named";
  readonly name: string;
  readonly target: () => Node;
}

export type ConversionName = "date" | "bigint" | "set" | "map" | "url" | "bytes";

/** A value that has one form in the handler, and another on the wire. */
export interface ConversionNode extends Common {
  readonly kind: "conversion";
  readonly name: ConversionName;
  /** A string, a list of unique items, an object with a `rest`, or a list of pairs. */
  readonly wire: Node;
}

/** A schema of the user's own, from a tool's `schemas`. It gives the verdict, and `wire` describes it. */
export interface ForeignNode extends Common {
  readonly kind: "foreign";
  readonly wire: Node;
  /** Gives the parsed value or a `Refusal`, or a promise of one. */
  readonly parse: (value: unknown) => unknown;
  /** For a codec: gives the wire form of a result, or a promise of it. Throws if it has none. */
  readonly encode?: ((value: unknown) => unknown) | undefined;
  /** In place of `encode`: the declared type of a result, with the schema's codecs in it. */
  readonly writtenAs?: Node | undefined;
  /** The same schema with these keys optional, where its library can make that. */
  readonly withOptional?: ((keys: readonly string[]) => Node) | undefined;
  /** It stands in an inferred input, whose slips are looked for in it too. */
  readonly isListed?: true;
}

/** JSON Schema that no other kind can say. It is published unchanged, and never gives a verdict. */
export interface OpaqueNode extends Common {
  readonly kind: "opaque";
  readonly json: JsonSchema;
}

export type Node =
  | ObjectNode
  | ListNode
  | NamedNode
  | ConversionNode
  | ForeignNode
  | OpaqueNode
  | (Common &
      (
        | { readonly kind: "string" | "number" | "boolean" | "null" | "unknown" | "never" }
        | { readonly kind: "literal"; readonly values: ReadonlySet<Literal> }
        | { readonly kind: "optional" | "nullable"; readonly inner: Node }
        | {
            readonly kind: "union";
            readonly members: readonly Node[];
            /** Read from `oneOf`: a value must fit exactly one member. */
            readonly isExclusive?: true;
          }
      ));

/** Computes once for each node, or each list of nodes. */
export function perNode<N extends Node | readonly Node[], T>(
  compute: (node: N) => T,
): (node: N) => T {
  const results = new WeakMap<N, T>();
  return (node) => entryOf(results, node, compute);
}

const targetOf = perNode((node: NamedNode): Node => {
  const target = resolve(node.target());
  return node.rules ? { ...target, rules: [...(target.rules ?? []), ...node.rules] } : target;
});

/** What a name stands for, with the rules of this use of it. */
export function resolve(node: Node): Node {
  return node.kind === "named" ? targetOf(node) : node;
}

/** The alternatives that a value other than `null` and `undefined` has. */
export const leavesOf = perNode((given: Node): Node[] => {
  const node = resolve(given);
  if ("inner" in node) return leavesOf(node.inner);
  return node.kind === "union" ? node.members.flatMap(leavesOf) : [node];
});

export function isOptional(given: Node): boolean {
  const node = resolve(given);
  return node.kind === "optional" || (node.kind === "nullable" && isOptional(node.inner));
}

export function isNever(node: Node): boolean {
  return node.kind === "never" || (node.kind === "optional" && isNever(node.inner));
}

export function minimumLength({ head, tail }: ListNode): number {
  return head.filter((item) => !isOptional(item)).length + tail.length;
}

export function itemAt(list: ListNode, index: number, length: number): Node | undefined {
  const { head, rest, tail } = list;
  if (index < head.length) return head[index];
  return index < length - tail.length ? rest : tail[index - length + tail.length];
}

/** What the index signatures ask of a key that the object does not name, be it hidden or not. */
export function signaturesAt({ patterns = [], rest }: ObjectNode, key: string): Node[] {
  const matched = patterns.filter(([pattern]) => pattern.test(key)).map(([, value]) => value);
  return matched.length === 0 && rest ? [rest] : matched;
}

/** As `signaturesAt`, but nothing for a hidden key. */
export function extrasAt(object: ObjectNode, key: string): Node[] {
  return object.hidden?.includes(key) ? [] : signaturesAt(object, key);
}

/** A copy of an object, less these keys. Any other value is left as it is. */
export function omitting(value: unknown, keys: readonly string[]): unknown {
  if (keys.length === 0 || !isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
}

/** Makes keys of the root optional, so that they can be hidden. */
export function withOptional(root: Node, keys: readonly string[]): Node {
  const node = resolve(root);
  const notes = { ...node.notes, ...root.notes };
  if (node.kind === "foreign") return node.withOptional?.(keys) ?? root;
  if (node.kind === "union")
    return { ...node, notes, members: node.members.map((member) => withOptional(member, keys)) };
  if (node.kind !== "object") return root;
  const fields = new Map(node.fields);
  for (const [key, inner] of node.fields)
    if (keys.includes(key)) fields.set(key, { kind: "optional", inner });
  return { ...node, notes, fields };
}

/** Hides keys of the root. A member of a union that requires one can no longer be chosen. */
export function withoutKeys(root: Node, keys: readonly string[]): Node {
  if (keys.length === 0) return root;
  const members: Node[] = [];
  let required: string | undefined;
  for (const node of leavesOf(root)) {
    if (node.kind === "foreign") {
      const parse = (value: unknown): unknown => node.parse(omitting(value, keys));
      members.push({ ...node, wire: withoutKeys(node.wire, keys), parse });
    } else if (node.kind === "object") {
      required = keys.find((key) => node.fields.has(key) && !isOptional(node.fields.get(key)!));
      if (required !== undefined) continue;
      const fields = new Map([...node.fields].filter(([key]) => !keys.includes(key)));
      const notes = node === resolve(root) ? { ...node.notes, ...root.notes } : node.notes;
      members.push({ ...node, fields, hidden: [...(node.hidden ?? []), ...keys], notes });
    } else {
      members.push(node);
    }
  }
  if (members.length === 0)
    throw new TypeError(
      `"${required}" is required, so it cannot be omitted or filled. Make it optional.`,
    );
  return members.length > 1 ? { kind: "union", members } : members[0]!;
}
