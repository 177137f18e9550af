// One short line for a schema, to say what it was and what it is.

import type { JsonSchema } from "../base/descriptor.js";
import { formatPath } from "../base/json.js";
import { tagsOf } from "../schema/members.js";
import { isNever, isOptional, perNode, resolve } from "../schema/node.js";
import type { ListNode, Node, ObjectNode } from "../schema/node.js";
import { constraintsIn, ownConstraints } from "./constraints.js";

const MAX_LISTED = 6;
const MAX_VALUE_LENGTH = 60;

/** Stands in a tool list for a schema that is known only at run time. It equals no other. */
export const NOT_KNOWN: JsonSchema = { $dynamicRef: "#known-only-at-run-time" };

export function isNotKnown(node: Node): boolean {
  return node.kind === "opaque" && node.json.$dynamicRef === NOT_KNOWN.$dynamicRef;
}

export function shown(value: unknown): string {
  const text = JSON.stringify(value) ?? "absent";
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

export function listed(items: readonly string[], joint: string): string {
  if (items.length <= MAX_LISTED + 1) return items.join(joint);
  return [...items.slice(0, MAX_LISTED), `${items.length - MAX_LISTED} more`].join(joint);
}

/** A key as a step of a path: `.key`, or `["a key"]`. */
export function stepTo(key: string): string {
  const step = formatPath([key]);
  return step.startsWith("[") ? step : `.${step}`;
}

function objectText(node: ObjectNode): string {
  const keys = [...node.fields].map(([key, field]) => {
    const name = formatPath([key]) + (isOptional(field) ? "?" : "");
    const [tag, other] = tagsOf(node).get(key) ?? [];
    return tag !== undefined && other === undefined ? `${name}: ${shown(tag)}` : name;
  });
  if (node.patterns?.length || (node.rest && !isNever(node.rest))) keys.push("…");
  return keys.length > 0 ? `{ ${listed(keys, ", ")} }` : "{}";
}

function listText({ head, rest }: ListNode, depth: number): string {
  if (depth === 0) return "list";
  const items = head.map((item) => textOf(item, 0) + (isOptional(item) ? "?" : ""));
  if (!rest) return `[${listed(items, ", ")}]`;
  const item = textOf(rest, 0);
  const others = item.includes(" | ") ? `(${item})[]` : `${item}[]`;
  return head.length > 0 ? `[${listed(items, ", ")}, ...${others}]` : others;
}

function withConstraints(text: string, constraints: [string, unknown][]): string {
  const parts = constraints.map(([name, value]) => `${name} ${shown(value)}`);
  return parts.length > 0 ? `${text} (${parts.join(", ")})` : text;
}

function leafText(text: string, node: Node): string {
  const rules = (node.rules ?? [])
    .filter(({ name }) => name !== "integer")
    .map(({ name, value }): [string, unknown] => [name, name === "pattern" ? value.source : value]);
  return withConstraints(text, [...rules, ...Object.entries(ownConstraints(node))]);
}

/** `depth` is how many lists are looked into. */
function textOf(node: Node, depth: number): string {
  switch (node.kind) {
    case "never":
      return "nothing";
    case "unknown":
      return "anything";
    case "string":
    case "boolean":
    case "null":
      return leafText(node.kind, node);
    case "number":
      return leafText(node.rules?.[0]?.name === "integer" ? "integer" : "number", node);
    case "literal":
      return leafText(listed([...node.values].map(shown), " | "), node);
    case "object":
      return leafText(objectText(node), node);
    case "list":
      return leafText(listText(node, depth), node);
    case "opaque":
      if (isNotKnown(node)) return "known only at run time";
      return withConstraints("a schema", Object.entries(constraintsIn(node.json)));
    case "optional":
      return textOf(node.inner, depth);
    case "nullable":
      return `${textOf(node.inner, depth)} | null`;
    case "union":
      return listed(
        node.members.map((member) => textOf(member, depth)),
        " | ",
      );
    case "named":
      return textOf(resolve(node), depth);
    case "conversion":
    case "foreign":
      return textOf(node.wire, depth);
  }
}

export const summaryOf = perNode((node: Node) => textOf(node, 1));
