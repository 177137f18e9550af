// A schema is read by taking keywords out of a copy. What is left, no node or rule models.

import type { JsonSchema } from "../../base/descriptor.js";
import { isRecord } from "../../base/json.js";
import { FORMATS } from "../formats.js";
import { constrains, KEYWORDS_OF_TYPE } from "../keywords.js";
import { RULES, type Matcher, type Rule } from "../rules.js";

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function toKeywords(schema: unknown): JsonSchema {
  if (!isRecord(schema)) return schema === false ? { not: {} } : {};
  const { $schema: _, $id: _id, $defs: _defs, definitions: _definitions, ...keywords } = schema;
  return keywords;
}

/** Removes a keyword, once a node says it. */
export function take(keywords: JsonSchema, name: string): unknown {
  const value = keywords[name];
  delete keywords[name];
  return value;
}

/** Leaves only the prose. */
export function takeConstraints(keywords: JsonSchema): JsonSchema {
  const names = Object.keys(keywords).filter(constrains);
  return Object.fromEntries(names.map((name) => [name, take(keywords, name)]));
}

export function toMatcher(source: string): Matcher | undefined {
  try {
    const pattern = new RegExp(source, "u");
    return { source, test: (text) => pattern.test(text) };
  } catch {
    return undefined;
  }
}

function toBound(name: string, value: unknown): unknown {
  if (name === "pattern") return typeof value === "string" ? toMatcher(value) : undefined;
  if (name === "format") return Object.hasOwn(FORMATS, value as string) ? value : undefined;
  if (name === "uniqueItems") return value === true || undefined;
  return typeof value === "number" ? value : undefined;
}

function toRule(type: string, [name, bound]: [string, unknown]): Rule | undefined {
  // The formats that have a rule are all of strings.
  const applies = name === "format" ? type === "string" : KEYWORDS_OF_TYPE[type]!.includes(name);
  const value = applies && name in RULES ? toBound(name, bound) : undefined;
  return value === undefined ? undefined : ({ name, value } as Rule);
}

export function takeRules(keywords: JsonSchema, type: string): Rule[] {
  const rules: Rule[] = type === "integer" ? [{ name: type, value: true }] : [];
  // A second pattern or bound stands in an `allOf`.
  let repeated = listOf(keywords.allOf)
    .flatMap((part) => Object.entries(toKeywords(part)))
    .map((entry) => toRule(type, entry));
  if (repeated.includes(undefined)) repeated = [];
  else delete keywords.allOf;
  for (const entry of Object.entries(keywords)) {
    const rule = toRule(type, entry);
    if (!rule) continue;
    rules.push(rule);
    delete keywords[rule.name];
  }
  return [...rules, ...(repeated as Rule[])];
}
