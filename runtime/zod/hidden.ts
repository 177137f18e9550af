// Keeps the hidden keys of an inferred object out of what a user makes of it, or of its fields.

import type { $ZodType } from "zod/v4/core";
import { omitting } from "../schema/node.js";
import { after, type Run } from "./run.js";
import { defOf, withDef, type AnyDef } from "./tree.js";

/** On an object's definition: the keys that it hides. */
export const HIDES = Symbol.for("toolshape.hides");
/** On a field's definition: the keys that its object hides. A shape carries nothing but fields. */
const BESIDE = Symbol.for("toolshape.beside");

type Hiding = AnyDef & { [HIDES]?: string[]; [BESIDE]?: string[] };

/** The field, such that any object that takes it over hides these keys. */
export function besideHidden(field: $ZodType, keys: readonly string[] | undefined): $ZodType {
  return keys?.length ? withDef(field, { [BESIDE]: keys }) : field;
}

function hiddenBeside(field: $ZodType | undefined): string[] {
  if (!field) return [];
  const def: Hiding = defOf(field);
  return def[BESIDE] ?? hiddenBeside(def.innerType ?? def.in);
}

/** The keys that an object hides. One that the user has named anew is not among them. */
export function hiddenKeysOf(schema: $ZodType): string[] {
  const { shape, catchall, [HIDES]: own = [] }: Hiding = defOf(schema);
  if (!shape) return [];
  const beside = [...Object.values(shape), catchall].flatMap(hiddenBeside);
  return [...new Set([...own, ...beside])].filter((key) => !Object.hasOwn(shape, key));
}

/** A hidden key is judged as any other, so that no refusal gives it away, and only then dropped. */
export function hiding(parse: Run, schema: $ZodType): Run {
  const keys = hiddenKeysOf(schema);
  if (keys.length === 0) return parse;
  return after(parse, (payload) =>
    Object.assign(payload, { value: omitting(payload.value, keys) }),
  );
}
