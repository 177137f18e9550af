// A user's Zod schema as JSON Schema, by Zod's own converter, less what a client would misread.

import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import type { JsonSchema } from "../base/descriptor.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import { toJsonSchema } from "../schema/json-schema.js";
import type { Direction, Node } from "../schema/node.js";
import { treeOf } from "./leaf.js";
import { childrenOf, defOf, isZodSchema } from "./tree.js";

type Described = ReturnType<typeof toJsonSchema>;

/** Changes the tree of an inferred schema before it is published. */
type Adapt = (leaf: Node) => Node;

/** For the other formats, Zod takes strings that clients refuse, or they know no such name. */
const AGREED_FORMATS = ["date-time", "date", "uuid", "ipv4"];
/** What matches differently in Unicode mode, which is how validators read a pattern. */
const MODE_DEPENDENT = /[.\ud800-\udfff]|\[\^|\\[SWDpPu]/;

/** The regular expression as a JSON Schema pattern, if it can be one. */
function portable({ source, flags }: RegExp, direction: Direction): string | undefined {
  if (/[ims]/.test(flags)) return undefined;
  let inClass = false;
  let plain = "";
  const text = source.replace(/\\(.)|[^]/gs, (match, escaped?: string) => {
    if (match === "[" || match === "]") inClass = match === "[";
    // What stands for itself: an escaped sign, or a dot in a class.
    if (!(escaped ? /\W/.test(escaped) : inClass && match === ".")) plain += match;
    const isNeeded = /[a-zA-Z\d^$\\.*+?()[\]{}|/]/.test(escaped ?? "a");
    return isNeeded || (inClass && escaped === "-") ? match : escaped!;
  });
  if (direction === "output" && !flags.includes("u") && MODE_DEPENDENT.test(plain)) return;
  try {
    new RegExp(text, "u");
    return text;
  } catch {
    return undefined;
  }
}

function regexOf(schema: $ZodType, source: string): RegExp {
  const defs = [schema, ...(defOf(schema).checks ?? [])].map(({ _zod }) => _zod.def);
  const patterns = defs.flatMap((def) => (Reflect.get(def, "pattern") as RegExp) ?? []);
  return patterns.find((each) => each.source === source) ?? ({ source, flags: "" } as RegExp);
}

function mendPatterns(schema: $ZodType, json: JsonSchema, direction: Direction): void {
  const { type, keyType } = defOf(schema);
  if (keyType && json.patternProperties) {
    const entries = Object.entries(json.patternProperties).map(([source, value]) => [
      portable(regexOf(keyType, source), direction),
      value,
    ]);
    json.patternProperties = Object.fromEntries(entries.filter(([source]) => source));
  }
  if (type !== "string" && type !== "template_literal") return;
  for (const holder of [json, ...((json.allOf as JsonSchema[]) ?? [])]) {
    if (typeof holder.pattern !== "string") continue;
    const regex = regexOf(schema, holder.pattern);
    holder.pattern = portable(regex, direction);
    if (holder.pattern !== undefined) continue;
    delete holder.pattern;
    const prose = `Must match /${regex.source}/${regex.flags}.`;
    if (direction === "input" && !json.format)
      json.description = `${json.description ?? ""} ${prose}`.trim();
  }
}

function convert(schema: $ZodType, io: Direction): Described {
  // Inside a wrapper, a recursive root gets a definition instead of a bare "#".
  const { items, $defs = {} } = z.toJSONSchema(z.array(schema), {
    io,
    override({ zodSchema, jsonSchema: json }) {
      if (treeOf(zodSchema)) return;
      if (json.oneOf && (io === "output" || "discriminator" in defOf(zodSchema))) {
        json.anyOf = json.oneOf;
        delete json.oneOf;
      }
      mendPatterns(zodSchema, json, io);
      if (io === "output" && json.type === "string" && !AGREED_FORMATS.includes(json.format ?? ""))
        delete json.format;
    },
  });
  return { schema: items, defs: $defs } as Described;
}

/** The inferred schemas that stand in a user's schema. */
function leavesIn(root: $ZodType): $ZodType[] {
  const schemas = new Set([root]);
  for (const schema of schemas)
    if (!treeOf(schema)) for (const child of childrenOf(schema)) schemas.add(child);
  return [...schemas].filter(treeOf);
}

export function zodToJsonSchema(
  root: $ZodType,
  io: Direction,
  adapt: Adapt = (leaf) => leaf,
): Described {
  if (!isZodSchema(root)) {
    throw new TypeError(
      "It must be a Zod 4 schema (Classic or Mini), a record of them, or a Standard Schema.",
    );
  }
  // The leaves are written together, so that their definitions get different names.
  const leaves = leavesIn(root);
  const head = leaves.map((leaf) => adapt(treeOf(leaf)!));
  const ours = toJsonSchema({ kind: "list", head, rest: undefined, tail: [] });
  const written = ours.schema.prefixItems as JsonSchema[];
  // With this hook, Zod's converter does not look inside a schema, and must not see its parent.
  const parents = leaves.map(({ _zod }) => _zod.parent);
  for (const [at, { _zod }] of leaves.entries())
    Object.assign(_zod, { toJSONSchema: () => ({ ...written[at] }), parent: undefined });
  try {
    const { schema, defs } = convert(root, io);
    const taken = Object.keys(defs).find((name) => Object.hasOwn(ours.defs, name));
    if (taken) throw new TypeError(`The id "${taken}" also names an inferred type. Use another.`);
    return { schema, defs: { ...defs, ...ours.defs } };
  } finally {
    for (const [at, { _zod }] of leaves.entries())
      Object.assign(_zod, { toJSONSchema: undefined, parent: parents[at] });
  }
}

/** A tree that describes a user's schema. */
export function treeOfZod(root: $ZodType, io: Direction, adapt?: Adapt): Node {
  const { schema, defs } = zodToJsonSchema(root, io, adapt);
  return fromJsonSchema({ ...schema, $defs: defs });
}
