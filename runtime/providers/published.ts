// Reading published JSON Schema, as lists of schemas that must all hold.

import { isRecord, typeOf } from "../base/json.js";
import type { JsonSchema } from "../base/descriptor.js";
import { defName, literalsOf } from "../schema/root.js";

export type Schema = JsonSchema & {
  properties?: Record<string, Given>;
  patternProperties?: Record<string, Given>;
  additionalProperties?: Given;
  propertyNames?: Given;
  required?: string[];
  prefixItems?: Given[];
  items?: Given;
  minItems?: number;
  maxItems?: number;
  allOf?: Given[];
  anyOf?: Given[];
  oneOf?: Given[];
  $ref?: string;
};
export type Given = Schema | boolean | undefined;

export function isEmpty(value: unknown): boolean {
  return isRecord(value) && Object.keys(value).length === 0;
}

export function allowsNothing(rules: Schema[]): boolean {
  return rules.some((rule) => isEmpty(rule.not));
}

/** The key in `$defs` that a reference points at, if there is one. */
export function definitionName({ $defs = {} }: JsonSchema, reference: string): string | undefined {
  const name = defName(reference);
  return name !== undefined && Object.hasOwn($defs as JsonSchema, name) ? name : undefined;
}

export function conjunctsOf(given: Given): Schema[] {
  if (typeof given !== "object") return given === false ? [{ not: {} }] : [];
  const { allOf = [], ...own } = given;
  return [own, ...allOf.flatMap(conjunctsOf)];
}

/** The types that every rule allows, and the values, if any rule lists them. */
export function rangeOf(rules: Schema[]): { types?: string[]; values?: unknown[] } {
  let types: string[] | undefined;
  let values: unknown[] | undefined;
  const within = (list: string[], type: string): boolean =>
    list.includes(type) || (type === "integer" && list.includes("number"));
  for (const rule of rules) {
    const listed = literalsOf(rule);
    if (listed) values = values?.filter((value) => listed.includes(value)) ?? listed;
    const own = rule.type ? ([rule.type].flat() as string[]) : listed?.map(typeOf);
    const before = types ?? own;
    if (own && before)
      types = [...new Set([...before, ...own])].filter(
        (type) => within(before, type) && within(own, type),
      );
  }
  return { types, values };
}
