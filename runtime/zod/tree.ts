// Reads the structure of a user's Zod schema.

import type { $ZodCheck, $ZodLazy, $ZodType } from "zod/v4/core";
import { isRecord } from "../base/json.js";

/** The keys under which a Zod definition holds other schemas. */
export const CHILD_KEYS = [
  "element",
  "catchall",
  "rest",
  "keyType",
  "valueType",
  "left",
  "right",
  "innerType",
  "in",
  "out",
] as const;
export const LIST_KEYS = ["items", "options"] as const;

export type AnyDef = { type: string; checks?: $ZodCheck[]; discriminator?: string } & {
  shape?: Record<string, $ZodType>;
} & Partial<Record<(typeof CHILD_KEYS)[number], $ZodType>> &
  Partial<Record<(typeof LIST_KEYS)[number], $ZodType[]>>;

export function isZodSchema(value: unknown): value is $ZodType {
  return isRecord(value) && "_zod" in value;
}

export function defOf(schema: $ZodType): AnyDef {
  return schema._zod.def as AnyDef;
}

export function lazyTarget(schema: $ZodType): $ZodType {
  return (schema as $ZodLazy)._zod.innerType;
}

export function childrenOf(schema: $ZodType): $ZodType[] {
  const def = defOf(schema);
  if (def.type === "lazy") return [lazyTarget(schema)];
  return [
    ...Object.values(def.shape ?? {}),
    ...CHILD_KEYS.flatMap((key) => def[key] ?? []),
    ...LIST_KEYS.flatMap((key) => def[key] ?? []),
  ];
}

// Allow lists: a kind that a later Zod adds counts as running user code.
const PURE_TYPES = new Set(
  `string number boolean null never any unknown enum literal template_literal object array tuple
   record union intersection optional nullable nonoptional readonly lazy pipe`.split(/\s+/),
);
const PURE_CHECKS = new Set(
  `greater_than less_than multiple_of number_format min_length max_length length_equals
   string_format`.split(/\s+/),
);

export function isPureCheck(check: $ZodCheck): boolean {
  return PURE_CHECKS.has(check._zod.def.check) && !("fn" in check._zod.def);
}

/** A default counts as a callback, because Zod does not show whether it is a function. */
export function holdsCallback(schema: $ZodType): boolean {
  const def = defOf(schema);
  const isPure = PURE_TYPES.has(def.type) && !("transform" in def) && !("fn" in def);
  return !isPure || !(def.checks ?? []).every(isPureCheck);
}

/** Whether an object or a record keeps keys that it does not name. */
export function isOpen(schema: $ZodType): boolean {
  const { type, catchall } = defOf(schema);
  return type === "record" || (catchall !== undefined && defOf(catchall).type !== "never");
}
