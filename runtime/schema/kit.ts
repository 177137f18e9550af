// The stored format: what the transformer writes into built JavaScript, and the tree that it makes.
// Built code outlives releases, so nothing here may be removed or change its meaning.

import { lazy } from "../base/lazy.js";
import type { JsonSchema, ToolAnnotations } from "../base/descriptor.js";
import type { Format } from "./formats.js";
import type { ConversionName, ExtraKeys, Literal, Node } from "./node.js";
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

  rule(name: string, value: unknown): Chain {
    const rules = [...(this.node.rules ?? []), { name, value } as Rule];
    return new Chain({ ...this.node, rules });
  }
  meta(notes: JsonSchema): Chain {
    return new Chain({ ...this.node, notes: { ...this.node.notes, ...notes } });
  }
  describe(description: string): Chain {
    return this.meta({ description });
  }
  optional(): Chain {
    return new Chain({ kind: "optional", inner: this.node });
  }
  nullable(): Chain {
    return new Chain({ kind: "nullable", inner: this.node });
  }
  /** Since format 3. It comes after `optional`. */
  default(fallback: unknown): Chain {
    return new Chain({ ...this.node, fallback }).meta({ default: fallback });
  }
  viaToJson(): Chain {
    return new Chain({ ...this.node, viaToJson: true });
  }
  catchall(rest: Chain): Chain {
    return new Chain({ ...this.node, rest: rest.node } as Node);
  }
  min(bound: number): Chain {
    return this.#bound("min", bound);
  }
  max(bound: number): Chain {
    return this.#bound("max", bound);
  }
  #bound(side: string, bound: number): Chain {
    const { kind } = "wire" in this.node ? this.node.wire : this.node;
    return this.rule(side + (BOUNDS[kind] ?? "imum"), bound);
  }
  gt(bound: number): Chain {
    return this.rule("exclusiveMinimum", bound);
  }
  lt(bound: number): Chain {
    return this.rule("exclusiveMaximum", bound);
  }
  int(): Chain {
    return this.rule("integer", true);
  }
  multipleOf(step: number): Chain {
    return this.rule("multipleOf", step);
  }
  regex(pattern: Matcher): Chain {
    return this.rule("pattern", pattern);
  }
}

const nodesOf = (chains: readonly Chain[]): Node[] => chains.map(({ node }) => node);
const union = (members: readonly Chain[]): Chain =>
  new Chain({ kind: "union", members: nodesOf(members) });
const literal = (values: Literal | readonly Literal[]): Chain =>
  new Chain({ kind: "literal", values: new Set(Array.isArray(values) ? values : [values]) });
const list = (head: readonly Chain[], rest?: Chain, tail: readonly Chain[] = []): Chain =>
  new Chain({ kind: "list", head: nodesOf(head), rest: rest?.node, tail: nodesOf(tail) });

function object(shape: Record<string, Chain>, extra: ExtraKeys<Chain> = {}): Chain {
  const fields = new Map<string, Node>();
  for (const key of Object.keys(shape)) fields.set(key, shape[key]!.node);
  const patterns = extra.patterns?.map(([pattern, value]) => [pattern, value.node] as const);
  const { rest, hidden, keys } = extra;
  return new Chain({
    kind: "object",
    fields,
    patterns,
    hidden,
    rest: rest?.node,
    keys: keys?.node,
  });
}

const format = (name: Format): Chain => new Chain({ kind: "string" }).rule("format", name);
const conversion = (name: ConversionName, wire: Chain): Chain =>
  new Chain({ kind: "conversion", name, wire: wire.node });

/** At most 1,000 digits, since reading more takes time out of step with their number. */
const DECIMAL = /^-?\d{1,1000}$/u;

let namedCount = 0;

/** The `z` that emitted code is given. */
const kit = {
  string: () => new Chain({ kind: "string" }),
  number: () => new Chain({ kind: "number" }),
  boolean: () => new Chain({ kind: "boolean" }),
  null: () => new Chain({ kind: "null" }),
  unknown: () => new Chain({ kind: "unknown" }),
  never: () => new Chain({ kind: "never" }),
  /** A `Date` in the handler and an RFC 3339 string on the wire. */
  jsonDate: () => conversion("date", format("date-time")),
  jsonBigint: () => conversion("bigint", new Chain({ kind: "string" }).regex(DECIMAL)),
  jsonUrl: () => conversion("url", format("uri")),
  jsonBytes: () => conversion("bytes", format("byte")),
  /** Takes the wire form: an array, with any bounds. */
  jsonSet: (wire: Chain) => conversion("set", wire.rule("uniqueItems", true)),
  /** Takes the wire form: an object with a `rest`, or an array of pairs. */
  jsonMap: (wire: Chain) => conversion("map", wire),
  format,
  template,
  literal,
  enum: literal,
  array: (element: Chain) => list([], element),
  tuple: list,
  spreadTuple: list,
  items: (chain: Chain, rules: object) =>
    Object.entries(rules).reduce((sum, [name, value]) => sum.rule(name, value), chain),
  object,
  exactObject: object,
  union,
  losslessUnion: union,
  discriminatedUnion: (_key: string, members: readonly Chain[]) => union(members),
  named: (name: string, define: () => Chain) =>
    new Chain({ kind: "named", name, order: namedCount++, target: lazy(() => define().node) }),
};

export function toTree(build: Build, listed: Listed): Node {
  const schema = (index: number, asType?: Chain): Chain => new Chain(listed(index, asType?.node));
  return (build({ ...kit, schema }) as Chain).node;
}
