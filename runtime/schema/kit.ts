// The stored format: what the transformer writes into built JavaScript, and the tree that it makes.
// Built code outlives releases, so nothing here may be removed or change its meaning.

import { lazy } from "../base/lazy.js";
import type { JsonSchema, ToolAnnotations } from "../base/descriptor.js";
import type { Format } from "./formats.js";
import type { ConversionName, ExtraKeys, Literal, Node, ObjectNode } from "./node.js";
import type { Matcher, Rule } from "./rules.js";
import { template } from "./template.js";

/** Each version adds to the one before. */
export const FORMAT_VERSIONS: readonly unknown[] = [1, 2, 3];

/** The argument that the transformer adds to a `tool` or `schemaOf` call. */
export interface Inferred {
  readonly format: number;
  readonly input?: Build;
  /** Published and validated: only for `output: "infer"` or `inferOutput`. */
  readonly output?: Build;
  /** Since format 3: the declared type by which a result is written, where there is no `output`. */
  readonly result?: Build;
  /** Since format 3: the type of an `mcpResult`'s structured content, where it is not `result`. */
  readonly structured?: Build;
  /** Since format 3: keys of the input that get the call's signal. */
  readonly signals?: readonly string[];
  /** Since format 3: the build has proved that the handler cannot read its context. */
  readonly ignoresContext?: true;
  readonly title?: string;
  readonly description?: string;
  readonly annotations?: ToolAnnotations;
}

export interface InferredMember extends Omit<Inferred, "format"> {
  readonly name: string;
  /**
   * In order: a key of the input, "...key" to spread one, or null for the context. Since format 3,
   * `{ keys }` is a destructured parameter, whose keys are keys of the input.
   */
  readonly parameters?: readonly (string | null | { readonly keys: readonly string[] })[];
  /** Since format 3: the keys of the option `fill` that this member has. */
  readonly filled?: readonly string[];
  /** Since format 3: the keys of the option `omit` that this member has. */
  readonly omitted?: readonly string[];
}

/** The argument that the transformer adds to a `toolsOf` call, since format 2. */
export interface InferredMembers {
  readonly format: number;
  readonly members: readonly InferredMember[];
}

/** Untyped, so that emitted text passes a type check in loaders that run after ours. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Build = (z: Record<keyof typeof kit | "schema", any>) => unknown;

/** Makes the node for an entry of a tool's `schemas`, by its place in that list. */
export type Listed = (index: number, asType: Node | undefined) => Node;

/** What follows "min" or "max" in the name of a rule. */
const BOUNDS: Partial<Record<Node["kind"], string>> = { string: "Length", list: "Items" };

/** A node, with the methods of Zod that emitted code calls. */
class Chain {
  constructor(readonly node: Node) {}

  #with(changes: Partial<ObjectNode>): Chain {
    return chain({ ...this.node, ...changes } as Node);
  }
  meta(notes: JsonSchema): Chain {
    return this.#with({ notes: { ...this.node.notes, ...notes } });
  }
  describe(description: string): Chain {
    return this.meta({ description });
  }
  optional(): Chain {
    return chain({ kind: "optional", inner: this.node });
  }
  nullable(): Chain {
    return chain({ kind: "nullable", inner: this.node });
  }
  /** Since format 3. It comes after `optional`. */
  default(fallback: unknown): Chain {
    return this.#with({ fallback }).meta({ default: fallback });
  }
  viaToJson(): Chain {
    return this.#with({ viaToJson: true });
  }
  catchall(rest: Chain): Chain {
    return this.#with({ rest: rest.node });
  }
  min(bound: number): Chain {
    return this.#bound("min", bound);
  }
  max(bound: number): Chain {
    return this.#bound("max", bound);
  }
  #bound(side: string, bound: number): Chain {
    return ruled(this, side + (BOUNDS[this.node.kind] ?? "imum"), bound);
  }
  gt(bound: number): Chain {
    return ruled(this, "exclusiveMinimum", bound);
  }
  lt(bound: number): Chain {
    return ruled(this, "exclusiveMaximum", bound);
  }
  int(): Chain {
    return ruled(this, "integer", true);
  }
  multipleOf(step: number): Chain {
    return ruled(this, "multipleOf", step);
  }
  regex(pattern: Matcher): Chain {
    return ruled(this, "pattern", pattern);
  }
}

const chain = (node: Node): Chain => new Chain(node);
const nodesOf = (chains: readonly Chain[]): Node[] => chains.map(({ node }) => node);

function ruled({ node }: Chain, name: string, value: unknown): Chain {
  return chain({ ...node, rules: [...(node.rules ?? []), { name, value } as Rule] });
}

const plain = (kind: "string" | "number" | "boolean" | "null" | "unknown" | "never") => () =>
  chain({ kind });
const string = plain("string");
const format = (name: Format): Chain => ruled(string(), "format", name);
const union = (members: readonly Chain[]): Chain =>
  chain({ kind: "union", members: nodesOf(members) });
const literal = (values: Literal | readonly Literal[]): Chain =>
  chain({ kind: "literal", values: new Set(Array.isArray(values) ? values : [values]) });
const list = (head: readonly Chain[], rest?: Chain, tail: readonly Chain[] = []): Chain =>
  chain({ kind: "list", head: nodesOf(head), rest: rest?.node, tail: nodesOf(tail) });
const conversion = (name: ConversionName, wire: Chain): Chain =>
  chain({ kind: "conversion", name, wire: wire.node });

function object(shape: Record<string, Chain>, extra: ExtraKeys<Chain> = {}): Chain {
  return chain({
    kind: "object",
    fields: new Map(Object.keys(shape).map((key) => [key, shape[key]!.node])),
    patterns: extra.patterns?.map(([pattern, value]) => [pattern, value.node]),
    hidden: extra.hidden,
    rest: extra.rest?.node,
    keys: extra.keys?.node,
  });
}

/** At most 1,000 digits, since reading more takes time out of step with their number. */
const DECIMAL = /^-?\d{1,1000}$/u;

/** The `z` that emitted code is given. */
const kit = {
  string,
  number: plain("number"),
  boolean: plain("boolean"),
  null: plain("null"),
  unknown: plain("unknown"),
  never: plain("never"),
  /** A `Date` in the handler and an RFC 3339 string on the wire. */
  jsonDate: () => conversion("date", format("date-time")),
  jsonBigint: () => conversion("bigint", string().regex(DECIMAL)),
  jsonUrl: () => conversion("url", format("uri")),
  jsonBytes: () => conversion("bytes", format("byte")),
  /** Takes the wire form: an array, with any bounds. */
  jsonSet: (wire: Chain) => conversion("set", ruled(wire, "uniqueItems", true)),
  /** Takes the wire form: an object with a `rest`, or an array of pairs. */
  jsonMap: (wire: Chain) => conversion("map", wire),
  format,
  template,
  literal,
  enum: literal,
  array: (element: Chain) => list([], element),
  tuple: list,
  spreadTuple: list,
  items: (list: Chain, rules: object) =>
    Object.entries(rules).reduce((sum, [name, value]) => ruled(sum, name, value), list),
  object,
  exactObject: object,
  union,
  losslessUnion: union,
  discriminatedUnion: (_key: string, members: readonly Chain[]) => union(members),
  named: (name: string, define: () => Chain) =>
    chain({ kind: "named", name, target: lazy(() => define().node) }),
};

export function toTree(build: Build, listed: Listed): Node {
  const schema = (index: number, asType?: Chain): Chain => chain(listed(index, asType?.node));
  return (build({ ...kit, schema }) as Chain).node;
}
