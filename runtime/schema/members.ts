// Which members of a union a value may be meant for.

import { Refusal } from "../base/issues.js";
import { indexBy } from "./maps.js";
import { isNever, isOptional, itemAt, leavesOf, perNode } from "./node.js";
import { resolve, signaturesAt, type Node } from "./node.js";
import { mayTake } from "./wire.js";

export type Container = Record<string, unknown>;
export type Members = readonly Node[];

const NO_FIELDS: ReadonlyMap<string, Node> = new Map();

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

/** What was sent for a key, which a class's getter may give, but not `Object.prototype`. */
export function sentAt(value: Container, key: string): unknown {
  return key in Object.prototype && !Object.hasOwn(value, key) ? undefined : value[key];
}

/** The keys that a member names on the wire. */
export function fieldsOf(member: Node): ReadonlyMap<string, Node> {
  if (member.kind === "object") return member.fields;
  return "wire" in member ? fieldsOf(resolve(member.wire)) : NO_FIELDS;
}

/** A member's keys that take only literals, and so may tell it from the others. */
export const tagsOf = perNode((member: Node): Map<string, Set<unknown>> => {
  const tags = new Map<string, Set<unknown>>();
  for (const [key, field] of fieldsOf(member)) {
    const leaves = leavesOf(field).filter(({ kind }) => kind !== "null");
    if (!leaves.every((leaf) => "values" in leaf)) continue;
    const values = new Set<unknown>(leaves.flatMap((leaf) => [...leaf.values]));
    if (mayTake(field, null)) values.add(null);
    tags.set(key, values);
  }
  return tags;
});

function shareTag(members: Members, key: string): boolean {
  return members.every((member) => tagsOf(member).has(key));
}

/** The keys that are a tag in every member, each with the members that its values pick. */
const sharedTags = perNode((members: Members) =>
  [...tagsOf(members[0]!).keys()]
    .filter((key) => shareTag(members, key))
    .map((key) => ({
      key,
      choices: indexBy(members, (member) => tagsOf(member).get(key)!),
      takesAbsence: members.some((member) => isOptional(fieldsOf(member).get(key)!)),
    })),
);

/** A required key whose value alone picks one of the objects. */
export function discriminatorOf(objects: Members): string | undefined {
  for (const { key, choices, takesAbsence } of sharedTags(objects)) {
    const picksOne = [...choices.values()].every((picked) => picked.length === 1);
    if (picksOne && !takesAbsence && !(key in Object.prototype)) return key;
  }
}

/** The leaves of these nodes that may take an object, and those that may take a list. */
export const containersOf = perNode((nodes: Members): Record<"object" | "list", Members> => {
  const leaves = [...new Set(nodes.flatMap(leavesOf))];
  return {
    object: leaves.filter((leaf) => mayTake(leaf, {})),
    list: leaves.filter((leaf) => mayTake(leaf, [])),
  };
});

/** Whether one value could fit several members, which would keep different keys of it. */
export function overlaps({ members }: { members: Members }): boolean {
  const { object: objects, list: lists } = containersOf(members);
  if (lists.length > 1 || objects.some(({ kind }) => kind !== "object")) return true;
  return objects.length > 1 && discriminatorOf(objects) === undefined;
}

/** Members in the order in which a scalar tries them. So beside `string`, a string stays one. */
export const scalarsFirst = perNode((members: Members): Members => {
  const converts = (member: Node): number =>
    Number(leavesOf(member).some((leaf) => "wire" in leaf));
  return members.toSorted((a, b) => converts(a) - converts(b));
});

/** A key for which the value has something other than this member's literals. */
export function contradictedTag(member: Node, value: Container): string | undefined {
  for (const [key, allowed] of tagsOf(member))
    if (sentAt(value, key) !== undefined && !allowed.has(value[key])) return key;
}

/** What a member declares for one key or index of the value. A hidden key is as any other. */
export function declaredAt(member: Node, key: string | number, value: Container): Node[] {
  switch (member.kind) {
    case "list": {
      const item = itemAt(member, key as number, value.length as number);
      return item && !isNever(item) ? [item] : [];
    }
    case "object": {
      const field = member.fields.get(key as string);
      return field ? [field] : signaturesAt(member, key as string).filter((node) => !isNever(node));
    }
    case "conversion":
      return declaredAt(resolve(member.wire), key, value);
    case "foreign":
      // A user's schema parses only whole values, so no other member can keep one of its keys.
      return declaredBy(leavesOf(member.wire), key, value).length > 0 ? [{ kind: "never" }] : [];
    default:
      return [member];
  }
}

/** All that these members declare for one key or index. */
export function declaredBy(members: Members, key: string | number, value: Container): Node[] {
  const nodes: Node[] = [];
  for (const member of members) nodes.push(...declaredAt(member, key, value));
  return nodes;
}

export function declares(member: Node, key: string | number, value: Container): boolean {
  return declaredAt(member, key, value).length > 0;
}

/**
 * The members of the value's kind that no shared tag rules out, or the tag that fits none. Each tag
 * takes one step, however many members there are, and each pick may reveal another.
 */
export function candidatesFor(nodes: Members, value: Container): Members | Refusal {
  const members = containersOf(nodes)[Array.isArray(value) ? "list" : "object"];
  if (members.length < 2) return members;
  for (const { key, choices, takesAbsence } of sharedTags(members)) {
    const input = sentAt(value, key);
    if (input === undefined && takesAbsence) continue;
    const picked = choices.get(input);
    if (!picked)
      return new Refusal([{ code: "invalid_value", path: [key], input, choices, takesAbsence }]);
    if (picked.length < members.length) return candidatesFor(picked, value);
  }
  return members;
}

/** The node, and those of its rivals that the value may also be meant for. */
export function withRivals(node: Node, rivals: Members, value: Container): Members {
  const all = new Set([node]);
  for (const rival of rivals) {
    const candidates = candidatesFor(leavesOf(rival), value);
    if (!(candidates instanceof Refusal)) for (const member of candidates) all.add(member);
  }
  let members = [...all];
  for (const key of tagsOf(node).keys()) {
    const input = sentAt(value, key);
    if (input !== undefined && shareTag(members, key))
      members = members.filter((member) => member === node || tagsOf(member).get(key)!.has(input));
  }
  return members;
}

/**
 * A member whose keys are all optional fits any object. As in TypeScript, it does not count for
 * one that holds only other members' keys.
 */
export function addresses(member: Node, value: Container): boolean {
  return Object.keys(value).some((key) => declares(member, key, value));
}

/** The members that count, by how many of the value's keys they name, most first. */
export function ranked(members: Members, value: Container): Members[] {
  if (Array.isArray(value)) return [members];
  const groups: Node[][] = [];
  for (const member of members) {
    let named = 0;
    for (const key in value) if (fieldsOf(member).has(key)) named++;
    if (named > 0 || addresses(member, value)) (groups[named] ??= []).push(member);
  }
  return groups.length > 0 ? groups.filter(Boolean).reverse() : [members];
}
