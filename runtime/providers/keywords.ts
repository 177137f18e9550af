// A node's rules and notes: each is kept, or moves into the description.

import type { JsonSchema } from "../base/descriptor.js";
import { constrains } from "../schema/keywords.js";
import type { Node } from "../schema/node.js";
import type { Rule } from "../schema/rules.js";
import type { Keeps } from "./dialects.js";

/** Meant for programs, not for the model. */
const UNSPOKEN = /^(\$|_|x-|id$)/;
/** Zod gives every integer these bounds, which tell a model nothing. */
const IMPLIED: unknown[] = [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER];

/** The node, with a line added to its description. */
export function withLine<Given extends Node>(node: Given, line: string): Given {
  const description = [node.notes?.description, line].filter(Boolean).join("\n");
  return { ...node, notes: { ...node.notes, description } };
}

/** `moved` hears of each constraint that the provider will not hold the model to. */
export function restate(node: Node, keeps: Keeps, moved: (constraint: string) => void): Node {
  const prose: string[] = [];

  function stays(keyword: string, value: unknown, isRepeated = false): boolean {
    if (keyword === "description" || keyword === "integer") return true;
    const isSilent = UNSPOKEN.test(keyword) && !constrains(keyword);
    if (isSilent || IMPLIED.includes(value)) return false;
    // A keyword that a schema has twice is written in an `allOf`.
    if (keeps(keyword, value) && (!isRepeated || keeps("allOf", []))) return true;
    const text = `${keyword}: ${keyword === "pattern" ? `/${value}/` : JSON.stringify(value)}`;
    prose.push(text);
    if (constrains(keyword)) moved(text);
    return false;
  }

  function kept(keywords: JsonSchema = {}): JsonSchema {
    return Object.fromEntries(Object.entries(keywords).filter((entry) => stays(...entry)));
  }

  const rules: Rule[] = [];
  for (const rule of node.rules ?? []) {
    const value = rule.name === "pattern" ? rule.value.source : rule.value;
    const isRepeated = rules.some(({ name }) => name === rule.name);
    if (stays(rule.name, value, isRepeated)) rules.push(rule);
  }
  const json = node.kind === "opaque" && { json: kept(node.json) };
  const notes = kept(node.notes);
  const restated: Node = {
    ...node,
    ...json,
    rules: rules.length > 0 ? rules : undefined,
    notes: Object.keys(notes).length > 0 ? notes : undefined,
  };
  return prose.length > 0 ? withLine(restated, `(${prose.join(", ")})`) : restated;
}

export function stillEnforced(provider: string, constraint: string): string {
  return `${provider} cannot take ${constraint}. It is described, and still enforced.`;
}
