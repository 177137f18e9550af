// A user's Zod schema as JSON Schema, by Zod's own converter, less what a client would misread.

import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import type { Defs, Described } from "../schema/root.js";
import type { Direction } from "../schema/node.js";
import type { JsonSchema } from "../base/descriptor.js";
import { defOf, isZodSchema } from "./tree.js";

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
    return (new RegExp(text, "u"), text);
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
    if ((holder.pattern = portable(regex, direction)) !== undefined) continue;
    delete holder.pattern;
    const prose = `Must match /${regex.source}/${regex.flags}.`;
    if (direction === "input" && !json.format)
      json.description = `${json.description ?? ""} ${prose}`.trim();
  }
}

export function zodToJsonSchema(schema: $ZodType, io: Direction): Described {
  if (!isZodSchema(schema))
    throw new TypeError("It must be a Zod 4 schema (Classic or Mini) or a record of them.");
  // Inside a wrapper, a recursive root gets a definition instead of a bare "#".
  const { items, $defs } = z.toJSONSchema(z.array(schema), {
    io,
    override({ zodSchema, jsonSchema: json }) {
      if (json.oneOf && (io === "output" || "discriminator" in defOf(zodSchema))) {
        json.anyOf = json.oneOf;
        delete json.oneOf;
      }
      mendPatterns(zodSchema, json, io);
      if (io === "output" && json.type === "string" && !AGREED_FORMATS.includes(json.format ?? ""))
        delete json.format;
    },
  });
  return { schema: items as JsonSchema, defs: ($defs ?? {}) as Defs };
}
