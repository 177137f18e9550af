// Which members of a union a value may be meant for.

import type { $ZodRawIssue, $ZodType } from "zod/v4/core";
import { defOf, lazyTarget } from "../parse/tree.js";
import { extraKeySchemas, itemSchema } from "./containers.js";

export type Container = Record<string, unknown>;

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

export function unwrap(schema: $ZodType): $ZodType {
  const { type, innerType } = defOf(schema);
  if (type === "lazy") return unwrap(lazyTarget(schema));
  return innerType ? unwrap(innerType) : schema;
}

function cached<T>(compute: (schema: $ZodType) => T): (schema: $ZodType) => T {
  const results = new WeakMap<$ZodType, T>();
  return (schema) => {
    if (!results.has(schema)) results.set(schema, compute(schema));
    return results.get(schema) as T;
  };
}

const leavesOf = cached((schema): $ZodType[] => {
  const inner = unwrap(schema);
  return defOf(inner).options?.flatMap(leavesOf) ?? [inner];
});

function literalsOf(schema: $ZodType): unknown[] | undefined {
  const { type, innerType, options } = defOf(schema);
  if (type === "lazy") return literalsOf(lazyTarget(schema));
  const parts = innerType ? [innerType] : options;
  if (!parts) return type === "pipe" || !schema._zod.values ? undefined : [...schema._zod.values];
  const values = parts.map(literalsOf);
  if (values.includes(undefined)) return undefined;
  return [...values.flat(), ...(type === "nullable" ? [null] : [])];
}

/** A member's keys that take only literals, and so may tell it from the others. */
const tagsOf = cached((member): Map<string, unknown[]> => {
  const tags = new Map<string, unknown[]>();
  for (const [key, field] of Object.entries(defOf(member).shape ?? {})) {
    const values = literalsOf(field);
    if (values) tags.set(key, values);
  }
  return tags;
});

/** A key for which the value has something other than this member's literals. */
export function contradictedTag(member: $ZodType, value: Container): string | undefined {
  for (const [key, allowed] of tagsOf(member)) {
    const sent = Object.hasOwn(value, key) ? value[key] : undefined;
    if (sent !== undefined && !allowed.includes(sent)) return key;
  }
  return undefined;
}

/** What a member declares for one key or index of the value. */
export function declaredAt(member: $ZodType, key: string, value: Container): $ZodType[] {
  const def = defOf(member);
  if (def.type === "unknown") return [member];
  if (def.shape && Object.hasOwn(def.shape, key)) return [def.shape[key] as $ZodType];
  const schemas = Array.isArray(value)
    ? [itemSchema(def, Number(key), value.length) ?? []].flat()
    : extraKeySchemas(def, key);
  return schemas.filter((schema) => defOf(unwrap(schema)).type !== "never");
}

/** The members of the value's kind that no discriminator rules out, or the tag that fits none. */
export function candidatesFor(
  schemas: readonly $ZodType[],
  value: Container,
): $ZodType[] | $ZodRawIssue {
  const kinds = Array.isArray(value) ? ["array", "tuple", "unknown"] : ["object", "unknown"];
  const distinct = new Map(schemas.flatMap(leavesOf).map((leaf) => [defOf(leaf), leaf]));
  let members = [...distinct.values()].filter((leaf) => kinds.includes(defOf(leaf).type));

  // A key discriminates when it is a tag in every remaining member; each pick may reveal another.
  for (let count = Infinity; members.length > 1 && members.length < count;) {
    count = members.length;
    for (const key of tagsOf(members[0] as $ZodType).keys()) {
      const input = Object.hasOwn(value, key) ? value[key] : undefined;
      if (input === undefined || !members.every((member) => tagsOf(member).has(key))) continue;
      const picked = members.filter((member) => tagsOf(member).get(key)?.includes(input));
      if (picked.length === 0) {
        const values = [...new Set(members.flatMap((member) => tagsOf(member).get(key)))];
        return { code: "invalid_value", values: values as string[], input, path: [key] };
      }
      members = picked;
    }
  }
  return members;
}
