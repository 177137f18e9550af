// Which members of a union an object or a list may be meant for.

import { Refusal } from "../base/issues.js";
import { extrasAt, isNever, isOptional, itemAt, leavesOf, perNode, resolve } from "./node.js";
import type { Node } from "./node.js";

export type Container = Record<string, unknown>;

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

/** `Object.prototype`'s keys were not sent, though a class's getters were. */
export function has(value: Container, key: string): boolean {
  return key in Object.prototype ? Object.hasOwn(value, key) : key in value;
}

function literalsOf(given: Node): unknown[] | undefined {
  const node = resolve(given);
  if (node.kind === "literal") return [...node.values];
  if (node.kind === "null") return [null];
  const parts = "inner" in node ? [node.inner] : node.kind === "union" ? node.members : undefined;
  const values = parts?.map(literalsOf);
  if (!values || values.includes(undefined)) return undefined;
  return [...values.flat(), ...(node.kind === "nullable" ? [null] : [])];
}

/** A member's keys that take only literals, and so may tell it from the others. */
export const tagsOf = perNode((member: Node): Map<string, Set<unknown>> => {
  const tags = new Map<string, Set<unknown>>();
  for (const [key, field] of member.kind === "object" ? member.fields : []) {
    const values = literalsOf(field);
    if (values) tags.set(key, new Set(values));
  }
  return tags;
});

function requires(member: Node, key: string): boolean {
  return member.kind === "object" && !isOptional(member.fields.get(key)!);
}

/** A required key whose value alone picks one of the objects. */
export function discriminatorOf(objects: readonly Node[]): string | undefined {
  return [...tagsOf(objects[0]!).keys()].find((key) => {
    if (!objects.every((member) => tagsOf(member).has(key) && requires(member, key))) return false;
    const values = objects.flatMap((member) => [...tagsOf(member).get(key)!]);
    return !(key in Object.prototype) && new Set(values).size === values.length;
  });
}

/** Whether one value could fit several members, which would keep different keys of it. */
export function overlaps(union: Node): boolean {
  const ofKind = (kind: string): Node[] => leavesOf(union).filter((leaf) => leaf.kind === kind);
  const objects = ofKind("object");
  if (ofKind("list").length > 1 || ofKind("unknown").length > 0) return true;
  return objects.length > 1 && discriminatorOf(objects) === undefined;
}

/** A key for which the value has something other than this member's literals. */
export function contradictedTag(member: Node, value: Container): string | undefined {
  for (const [key, allowed] of tagsOf(member))
    if (has(value, key) && value[key] !== undefined && !allowed.has(value[key])) return key;
  return undefined;
}

/** What a member declares for one key or index of the value. */
export function declaredAt(member: Node, key: string | number, value: Container): Node[] {
  if (member.kind === "list") {
    const item = itemAt(member, key as number, value.length as number);
    return item && !isNever(item) ? [item] : [];
  }
  if (member.kind !== "object") return [member];
  const field = member.fields.get(key as string);
  return field ? [field] : extrasAt(member, key as string).filter((node) => !isNever(node));
}

/** The members of the value's kind that no discriminator rules out, or the tag that fits none. */
export function candidatesFor(nodes: readonly Node[], value: Container): Node[] | Refusal {
  const kind = Array.isArray(value) ? "list" : "object";
  let members = [...new Set(nodes.flatMap(leavesOf))].filter(
    (leaf) => leaf.kind === kind || leaf.kind === "unknown",
  );
  // A key discriminates when it is a tag in every remaining member; each pick may reveal another.
  for (let count = Infinity; members.length > 1 && members.length < count;) {
    count = members.length;
    for (const key of tagsOf(members[0]!).keys()) {
      if (members.length < 2 || !members.every((member) => tagsOf(member).has(key))) continue;
      const input = has(value, key) ? value[key] : undefined;
      if (input === undefined && !members.every((member) => requires(member, key))) continue;
      const picked = members.filter((member) => tagsOf(member).get(key)!.has(input));
      if (picked.length === 0) {
        const choices = members.map((member) => tagsOf(member).get(key));
        const takesAbsence = !members.every((member) => requires(member, key));
        return new Refusal([{ code: "invalid_value", choices, input, path: [key], takesAbsence }]);
      }
      members = picked;
    }
  }
  return members;
}

/**
 * A member whose keys are all optional fits any object. As in TypeScript, it does not count for
 * one that holds only other members' keys.
 */
export function addressed(members: Node[], value: Container): Node[] {
  if (Array.isArray(value)) return members;
  const keys = Object.keys(value);
  const some = members.filter((member) =>
    keys.some((key) => declaredAt(member, key, value).length > 0),
  );
  return some.length > 0 ? some : members;
}

/** Members by how many of the value's keys they name, most first, with equals grouped. */
export function ranked(members: Node[], value: Container): Node[][] {
  const groups: Node[][] = [];
  for (const member of members) {
    let named = 0;
    if (member.kind === "object") for (const key in value) if (member.fields.has(key)) named++;
    (groups[named] ??= []).push(member);
  }
  return Object.values(groups).reverse();
}
