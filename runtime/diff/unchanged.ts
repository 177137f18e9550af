// Most tools are unchanged, and so is most of a tool that has changed. That is seen in their JSON,
// which is far cheaper than to read and compare trees.

import type { JsonSchema } from "../base/descriptor.js";
import { targetOf } from "../schema/subschemas.js";
import { NOT_KNOWN } from "./summary.js";

/** Whether a part of the one document means just what a part of the other does. */
export type IsUnchanged = (ours: unknown, theirs: unknown) => boolean;

interface Observer {
  /** Whether a reference that both sides have is to count as equal. */
  accepts(reference: unknown): boolean;
  /** Hears of each pair of objects on the way to a difference. */
  differs?(ours: object, theirs: object): void;
}

function areItemsEqual(ours: unknown[], theirs: unknown[], observer?: Observer): boolean {
  if (ours.length !== theirs.length) return false;
  for (let at = 0; at < ours.length; at++)
    if (!isEqual(ours[at], theirs[at], observer)) return false;
  return true;
}

function areEntriesEqual(ours: JsonSchema, theirs: JsonSchema, observer?: Observer): boolean {
  const keys = Object.keys(theirs);
  let count = 0;
  for (const key in ours) {
    if (key !== keys[count++] || !isEqual(ours[key], theirs[key], observer)) return false;
    if (!observer) continue;
    if (key === "$ref" && !observer.accepts(ours[key])) return false;
    // What these point at depends on the rest of the document.
    if (key === "$dynamicRef" || key === "$recursiveRef") return false;
  }
  return count === keys.length;
}

/** Whether two values are the same JSON, in the same order. With no observer, references are text. */
export function isEqual(ours: unknown, theirs: unknown, observer?: Observer): boolean {
  if (typeof ours !== "object" || ours === null) return ours === theirs;
  if (typeof theirs !== "object" || theirs === null || ours === NOT_KNOWN) return false;
  if (Array.isArray(ours)) return Array.isArray(theirs) && areItemsEqual(ours, theirs, observer);
  if (!Array.isArray(theirs) && areEntriesEqual(ours as JsonSchema, theirs as JsonSchema, observer))
    return true;
  observer?.differs?.(ours, theirs);
  return false;
}

/** Says whether all that a reference leads to, directly or not, is equal in the two documents. */
function createFollower(sent: JsonSchema, taken: JsonSchema): Observer["accepts"] {
  const verdicts = new Map<unknown, boolean>();

  /** Definitions may form a cycle, so all that the first leads to are settled together. */
  function settle(first: unknown): void {
    const usersOf = new Map<unknown, unknown[]>([[first, []]]);
    const changed = new Set<unknown>();
    for (const reference of usersOf.keys()) {
      const accepts = (next: unknown): boolean => {
        if (verdicts.has(next)) return verdicts.get(next)!;
        if (!usersOf.has(next)) usersOf.set(next, []);
        usersOf.get(next)!.push(reference);
        return true;
      };
      const [ours, theirs] = [targetOf(sent, reference), targetOf(taken, reference)];
      if (ours === undefined || !isEqual(ours, theirs, { accepts })) changed.add(reference);
    }
    for (const reference of changed) for (const user of usersOf.get(reference)!) changed.add(user);
    for (const reference of usersOf.keys()) verdicts.set(reference, !changed.has(reference));
  }

  return (reference) => {
    if (!verdicts.has(reference)) settle(reference);
    return verdicts.get(reference)!;
  };
}

export function createIsUnchanged(sent: JsonSchema, taken: JsonSchema): IsUnchanged {
  // Without this, a change that lies deep would be looked for again at each level above it.
  const differing = new Map<unknown, unknown>();
  const observer: Observer = {
    accepts: createFollower(sent, taken),
    differs: (ours, theirs) => differing.set(ours, theirs),
  };
  return (ours, theirs) => differing.get(ours) !== theirs && isEqual(ours, theirs, observer);
}
