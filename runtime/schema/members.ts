// Which members of a union a value may be meant for.

import { Refusal } from "../base/issues.js";
import { isNever, isOptional, itemAt, leavesOf, perNode, resolve } from "./node.js";
import { signaturesAt, wireOf, type Node } from "./node.js";
import { wireLeavesOf } from "./wire.js";

export type Container = Record<string, unknown>;
export type Members = readonly Node[];

const NO_FIELDS: ReadonlyMap<string, Node> = new Map();
const NEVER: Node = { kind: "never" };

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

/** `Object.prototype`'s keys were not sent, though a class's getters were. */
export function has(value: Container, key: string): boolean {
  return key in Object.prototype ? Object.hasOwn(value, key) : key in value;
}

/** What was sent for a key, if anything. */
export function sentAt(value: Container, key: string): unknown {
  return has(value, key) ? value[key] : undefined;
}

/** The keys that a member names on the wire. */
export function fieldsOf(member: Node): ReadonlyMap<string, Node> {
  const wire = member.kind === "object" ? member : wireOf(member);
  return wire.kind === "object" ? wire.fields : NO_FIELDS;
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
  for (const [key, field] of fieldsOf(member)) {
    const values = literalsOf(field);
    if (values) tags.set(key, new Set(values));
  }
  return tags;
});

interface SharedTag {
  readonly key: string;
  readonly isRequired: boolean;
  readonly membersByValue: ReadonlyMap<unknown, Members>;
}

/** The keys that are a tag in every member. */
const sharedTags = perNode((members: Members): SharedTag[] => {
  const isShared = (key: string): boolean => members.every((member) => tagsOf(member).has(key));
  return [...tagsOf(members[0]!).keys()].filter(isShared).map((key) => {
    const membersByValue = new Map<unknown, Node[]>();
    for (const member of members) {
      for (const value of tagsOf(member).get(key)!) {
        if (!membersByValue.has(value)) membersByValue.set(value, []);
        membersByValue.get(value)!.push(member);
      }
    }
    const isRequired = members.every((member) => !isOptional(fieldsOf(member).get(key)!));
    return { key, isRequired, membersByValue };
  });
});

/** A required key whose value alone picks one of the objects. */
export function discriminatorOf(objects: Members): string | undefined {
  const picksOne = ({ key, isRequired, membersByValue }: SharedTag): boolean =>
    isRequired &&
    !(key in Object.prototype) &&
    [...membersByValue.values()].every((picked) => picked.length === 1);
  return sharedTags(objects).find(picksOne)?.key;
}

function mayBe(leaf: Node, container: "object" | "list"): boolean {
  return wireLeavesOf(leaf).some(({ kind }) => [container, "unknown", "opaque"].includes(kind));
}

/** The leaves of these nodes that may take an object, and those that may take a list. */
export const containersOf = perNode((nodes: Members): Record<"object" | "list", Members> => {
  const leaves = [...new Set(nodes.flatMap(leavesOf))];
  return {
    object: leaves.filter((leaf) => mayBe(leaf, "object")),
    list: leaves.filter((leaf) => mayBe(leaf, "list")),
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
  const rankOf = (member: Node): number => {
    const leaves = leavesOf(member);
    if (leaves.some((leaf) => "wire" in leaf)) return 1;
    return leaves.every(({ kind }) => kind === "object" || kind === "list") ? 2 : 0;
  };
  return members.toSorted((a, b) => rankOf(a) - rankOf(b));
});

/** A key for which the value has something other than this member's literals. */
export function contradictedTag(member: Node, value: Container): string | undefined {
  for (const [key, allowed] of tagsOf(member))
    if (sentAt(value, key) !== undefined && !allowed.has(value[key])) return key;
  return undefined;
}

/** What a member declares for one key or index of the value. A hidden key is as any other. */
export function declaredAt(member: Node, key: string | number, value: Container): Node[] {
  if (member.kind === "list") {
    const item = itemAt(member, key as number, value.length as number);
    return item && !isNever(item) ? [item] : [];
  }
  if (member.kind === "object") {
    const field = member.fields.get(key as string);
    return field ? [field] : signaturesAt(member, key as string).filter((node) => !isNever(node));
  }
  if (member.kind === "conversion") return declaredAt(wireOf(member), key, value);
  if (member.kind !== "foreign") return [member];
  // A user's schema parses only whole values, so no other member can keep one of its keys.
  return leavesOf(member.wire).some((leaf) => declares(leaf, key, value)) ? [NEVER] : [];
}

export function declares(member: Node, key: string | number, value: Container): boolean {
  return declaredAt(member, key, value).length > 0;
}

/** Each tag takes one step, however many members there are, and each pick may reveal another. */
function narrowed(members: Members, value: Container): Members | Refusal {
  if (members.length < 2) return members;
  for (const { key, isRequired, membersByValue } of sharedTags(members)) {
    const input = sentAt(value, key);
    if (input === undefined && !isRequired) continue;
    const picked = membersByValue.get(input);
    if (!picked) {
      const details = { choices: membersByValue, takesAbsence: !isRequired };
      return new Refusal([{ code: "invalid_value", path: [key], input, ...details }]);
    }
    if (picked.length < members.length) return narrowed(picked, value);
  }
  return members;
}

/** The members of the value's kind that no discriminator rules out, or the tag that fits none. */
export function candidatesFor(nodes: Members, value: Container): Members | Refusal {
  return narrowed(containersOf(nodes)[Array.isArray(value) ? "list" : "object"], value);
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
    if (input === undefined || !members.every((member) => tagsOf(member).has(key))) continue;
    members = members.filter((member) => member === node || tagsOf(member).get(key)!.has(input));
  }
  return members;
}

/**
 * A member whose keys are all optional fits any object. As in TypeScript, it does not count for
 * one that holds only other members' keys.
 */
export function addressed(members: Members, value: Container): Members {
  if (Array.isArray(value)) return members;
  const keys = Object.keys(value);
  const some = members.filter((member) => keys.some((key) => declares(member, key, value)));
  return some.length > 0 ? some : members;
}

/** Members by how many of the value's keys they name, most first, with equals grouped. */
export function ranked(members: Members, value: Container): Members[] {
  if (Array.isArray(value)) return [members];
  const groups: Node[][] = [];
  for (const member of members) {
    const fields = fieldsOf(member);
    let named = 0;
    for (const key in value) if (fields.has(key)) named++;
    (groups[named] ??= []).push(member);
  }
  return Object.values(groups).reverse();
}
