// A user's Zod schema as JSON Schema, by Zod's own converter, less what a client would misread.

import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import type { JsonSchema } from "../base/descriptor.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import { toDocument } from "../schema/json-schema.js";
import type { Direction, Node } from "../schema/node.js";
import { treeOf } from "./leaf.js";
import { defOf, isZodSchema, schemasIn } from "./tree.js";

/** Changes the tree of an inferred schema before it is published. */
type Adapt = (leaf: Node) => Node;

/** For the other formats, Zod takes strings that clients refuse, or they know no such name. */
const AGREED_FORMATS = ["date-time", "date", "uuid", "ipv4"];
/**
 * What matches differently in Unicode mode, which is how validators read a pattern: a dot outside
 * a class, half of a surrogate pair, a negated class, and some escapes.
 */
const MODE_DEPENDENT = /\.(?![^[]*\])|[\ud800-\udfff]|\[\^|\\[SWDpPu]/;
const CLASS_OR_ESCAPE = /\[(?:\\.|[^\]\\])*\]|\\./gs;

type Regex = Pick<RegExp, "source" | "flags">;

/** Unicode mode refuses an escape that is not needed. A hyphen needs one only in a class. */
function withoutNeedlessEscapes(part: string): string {
  if (part === "\\-") return "-";
  return part.replace(/\\(.)/gs, (escape, sign: string) =>
    /[-a-zA-Z\d^$\\.*+?()[\]{}|/]/.test(sign) ? escape : sign,
  );
}

/** The regular expression as a JSON Schema pattern, if it can be one. */
function portable({ source, flags }: Regex, direction: Direction): string | undefined {
  // An escaped sign stands for itself in either mode.
  const mayDiffer = !flags.includes("u") && MODE_DEPENDENT.test(source.replace(/\\\W/g, ""));
  if (/[ims]/.test(flags) || (direction === "output" && mayDiffer)) return undefined;
  const pattern = source.replace(CLASS_OR_ESCAPE, withoutNeedlessEscapes);
  try {
    new RegExp(pattern, "u");
    return pattern;
  } catch {
    return undefined;
  }
}

/** Zod's converter gives only the source of a regular expression, and not its flags. */
function regexOf(schema: $ZodType, source: string): Regex {
  const patterns = [schema, ...(defOf(schema).checks ?? [])].map((part) => defOf(part).pattern);
  return patterns.find((pattern) => pattern?.source === source) ?? { source, flags: "" };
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

function mend(schema: $ZodType, json: JsonSchema, direction: Direction): void {
  if (json.oneOf && (direction === "output" || defOf(schema).discriminator)) {
    // A described copy of a schema with an id repeats the members of its definition.
    if (!json.$ref) json.anyOf = json.oneOf;
    delete json.oneOf;
  }
  mendPatterns(schema, json, direction);
  if (
    direction === "output" &&
    json.type === "string" &&
    !AGREED_FORMATS.includes(json.format as string)
  )
    delete json.format;
}

/** A tree that describes a user's schema. */
export function treeOfZod(root: $ZodType, io: Direction, adapt: Adapt = (leaf) => leaf): Node {
  if (!isZodSchema(root)) {
    throw new TypeError(
      "It must be a Zod 4 schema (Classic or Mini), a record of them, or a Standard Schema.",
    );
  }
  // The leaves are written together, so that their definitions get different names.
  const leaves = schemasIn(root, treeOf).filter(treeOf);
  const head = leaves.map((leaf) => adapt(treeOf(leaf)!));
  const ours = toDocument({ kind: "list", head, rest: undefined, tail: [] });
  const restorers = leaves.map(({ _zod }, at) => {
    // With this hook, Zod's converter does not look inside a schema, and must not see its parent.
    const { parent } = _zod;
    const toJSONSchema = (): unknown => ({ ...(ours.prefixItems as JsonSchema[])[at] });
    Object.assign(_zod, { toJSONSchema, parent: undefined });
    return () => Object.assign(_zod, { toJSONSchema: undefined, parent });
  });
  try {
    // Inside a wrapper, a recursive root gets a definition instead of a bare "#".
    const { items, $defs } = z.toJSONSchema(z.array(root), {
      io,
      override({ zodSchema, jsonSchema }) {
        if (!treeOf(zodSchema)) mend(zodSchema, jsonSchema, io);
      },
    });
    const taken = Object.keys(ours.$defs ?? {}).find((name) => Object.hasOwn($defs ?? {}, name));
    if (taken) throw new TypeError(`The id "${taken}" also names an inferred type. Use another.`);
    const document = { ...(items as JsonSchema), $defs: { ...$defs, ...(ours.$defs as object) } };
    return fromJsonSchema(document, { poolsKeys: true });
  } finally {
    for (const restore of restorers) restore();
  }
}
