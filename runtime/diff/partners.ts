// Pairs each object or list that may be sent with the member of a union that is to take it.

import { Refusal } from "../base/issues.js";
import {
  candidatesFor,
  containersOf,
  discriminatorOf,
  fieldsOf,
  tagsOf,
} from "../schema/members.js";
import { isOptional, resolve, type Node, type ObjectNode } from "../schema/node.js";
import { valuesOf } from "./constraints.js";
import { isUnchangedKey } from "./lazy-fields.js";
import type { Comparison } from "./step.js";
import { summaryOf } from "./summary.js";

export interface Partnered {
  readonly leaf: Node;
  /** One that takes the leaf, or else the one that it most likely became. */
  readonly partner: Node | undefined;
}

/** A key that an object requires and that takes only literals, with those literals. */
function requiredTags(leaf: Node): [string, Set<unknown>][] {
  if (leaf.kind !== "object") return [];
  return [...tagsOf(leaf)].filter(([key]) => !isOptional(leaf.fields.get(key)!));
}

/** Higher for a container that looks more like the one that is sent. */
function likeness(sent: Node, taken: Node): number {
  if (sent.kind !== "object" || taken.kind !== "object")
    return Number(summaryOf(sent) === summaryOf(taken));
  let score = -taken.fields.size;
  for (const [key, field] of sent.fields) {
    const other = taken.fields.get(key);
    if (other) score += summaryOf(field) === summaryOf(other) ? 3 : 2;
  }
  return score;
}

/** An object with several values for the others' discriminator, as one object for each value. */
function splitByTag(sent: Node, others: Node[]): ObjectNode[] | undefined {
  const objects = containersOf(others).object;
  if (sent.kind !== "object" || objects.length < 2) return undefined;
  const key = discriminatorOf(objects);
  const field = key === undefined ? undefined : sent.fields.get(key);
  const values = field && valuesOf(resolve(field));
  if (!values || values.length < 2) return undefined;
  return values.map((value) => {
    const tag: Node = { kind: "literal", values: new Set([value]) };
    return { ...sent, fields: new Map(sent.fields).set(key!, tag) };
  });
}

/** The containers that no tag rules out, most alike first. */
function candidatesOf(sent: Node, others: Node[], { spend }: Comparison): Node[] {
  const tags = Object.fromEntries(requiredTags(sent).map(([key, [value]]) => [key, value]));
  const picked = candidatesFor(others, sent.kind === "list" ? ([] as never) : tags);
  // Where it is the tag that is no longer one, the closest member still shows that best.
  const isRuledOut = picked instanceof Refusal && Object.hasOwn(tags, picked.issues[0]!.path![0]!);
  const pool = picked instanceof Refusal ? (isRuledOut ? [] : others) : picked;
  spend(pool.length);
  const alike = pool.filter(({ kind }) => kind === sent.kind);
  if (alike.length < 2) return alike;
  return alike
    .map((other) => ({ other, score: likeness(sent, other) }))
    .sort((a, b) => b.score - a.score)
    .map(({ other }) => other);
}

/** The key of a tag for which the two have no value in common. */
function contradiction(sent: Node, taken: Node): string | undefined {
  const isApart = ([key, values]: [string, Set<unknown>]): boolean => {
    const others = tagsOf(taken).get(key);
    return others !== undefined && ![...values].some((value) => others.has(value));
  };
  return [...tagsOf(sent)].find(isApart)?.[0];
}

/** The key that best tells a member with no partner from the others. */
export function markOf(leaf: Node, others: Node[]): string | undefined {
  for (const other of others) {
    const tag = contradiction(leaf, other);
    if (tag !== undefined) return tag;
  }
  if (!others.some(({ kind }) => kind === "object")) return undefined;
  return [...fieldsOf(leaf).keys()].find((key) => !others.some((each) => fieldsOf(each).has(key)));
}

function isRelated(sent: Node, taken: Node): boolean {
  const keys = [...fieldsOf(sent).keys()];
  const sharesKey = keys.length === 0 || keys.some((key) => fieldsOf(taken).has(key));
  return sharesKey && contradiction(sent, taken) === undefined;
}

/** Most members keep their place and their keys, and then no other need be looked at. */
function isAsBefore(sent: Node, taken: Node | undefined, comparison: Comparison): boolean {
  if (sent.kind !== "object" || taken?.kind !== "object") return false;
  if (sent.fields.size !== taken.fields.size) return false;
  for (const key of sent.fields.keys())
    if (!isUnchangedKey(sent, taken, key, comparison.isUnchanged)) return false;
  return comparison.fits(sent, taken);
}

/** Both lists hold only objects and lists. */
export function partnersOf(ours: Node[], theirs: Node[], comparison: Comparison): Partnered[] {
  if (ours.length === 1 && theirs.length === 1 && ours[0]!.kind === theirs[0]!.kind)
    return [{ leaf: ours[0]!, partner: theirs[0] }];

  function partnered(leaf: Node): Partnered[] {
    const candidates = candidatesOf(leaf, theirs, comparison);
    const fit = candidates.find((other) => comparison.fits(leaf, other));
    if (fit) return [{ leaf, partner: fit }];
    const parts = splitByTag(leaf, theirs);
    if (parts) return parts.flatMap(partnered);
    return [{ leaf, partner: candidates.find((other) => isRelated(leaf, other)) }];
  }
  return ours.flatMap((leaf, at) =>
    isAsBefore(leaf, theirs[at], comparison) ? { leaf, partner: theirs[at] } : partnered(leaf),
  );
}
