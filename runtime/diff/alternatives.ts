// Compares all that may stand in one place. Scalars are settled here, and each object or list is
// paired with the one that is to take it.

import { Refusal } from "../base/issues.js";
import { candidatesFor, discriminatorOf, tagsOf } from "../schema/members.js";
import { isOptional, leavesOf, perNode, resolve } from "../schema/node.js";
import type { Literal, Node, ObjectNode } from "../schema/node.js";
import { mayTake } from "../schema/wire.js";
import { constraintsFollow, takesValue, valuesOf } from "./constraints.js";
import { isSame } from "./fingerprint.js";
import { difference, wasAndIs, type Comparison, type Pair, type Step } from "./step.js";
import { isNotKnown, listed, shown, stepTo, summaryOf } from "./summary.js";

const NULL: Node = { kind: "null" };

export const isContainer = ({ kind }: Node): boolean => kind === "object" || kind === "list";

/** The unions and wrappers that `leavesOf` looks through. */
function wrappersOf(given: Node): Node[] {
  const node = resolve(given);
  if ("inner" in node) return [node, ...wrappersOf(node.inner)];
  return node.kind === "union" ? [node, ...node.members.flatMap(wrappersOf)] : [];
}

const alternativesOf = perNode((node: Node): Node[] => {
  const leaves = leavesOf(node).filter(({ kind }) => kind !== "never");
  return wrappersOf(node).some(({ kind }) => kind === "nullable") ? [...leaves, NULL] : leaves;
});

/** Whether it is proved that no value fits two of the alternatives. */
function areDisjoint(leaves: Node[]): boolean {
  const objects = leaves.filter(({ kind }) => kind === "object");
  if (objects.length > 1 && discriminatorOf(objects) === undefined) return false;
  const others = leaves.filter(({ kind }) => kind !== "object" && kind !== "literal");
  const kinds = new Set(others.map(({ kind }) => kind));
  if (kinds.size < others.length || kinds.has("unknown") || kinds.has("opaque")) return false;
  const values = leaves.flatMap((leaf) => (leaf.kind === "literal" ? [...leaf.values] : []));
  const isTakenTwice = (value: Literal): boolean => others.some((leaf) => mayTake(leaf, value));
  return new Set(values).size === values.length && !values.some(isTakenTwice);
}

/** An exclusive union refuses a value that fits two members, so that fitting one proves nothing. */
const mayRefuseOverlap = perNode((node: Node): boolean =>
  wrappersOf(node).some(
    (each) => each.kind === "union" && each.isExclusive && !areDisjoint(alternativesOf(each)),
  ),
);

interface Missing {
  /** Values, and types that the other side does not have at all. */
  readonly named: string[];
  /** Whether there are more, that cannot be named. */
  isPartial: boolean;
}

/** What one side allows and the other may not, apart from objects and lists. */
function missingScalars(ours: Node[], theirs: Node[]): Missing {
  const missing: Missing = { named: [], isPartial: false };
  for (const leaf of ours.filter((each) => !isContainer(each))) {
    const alike = theirs.filter(({ kind }) => kind === leaf.kind);
    const covers = (other: Node): boolean =>
      leaf.kind === "opaque" ? isSame(leaf, other) : constraintsFollow(leaf, other);
    if (leaf.kind !== "literal" && alike.some(covers)) continue;
    const isTaken = (value: Literal): boolean =>
      theirs.some((other) => takesValue(other, value, leaf));
    const left = valuesOf(leaf)?.filter((value) => !isTaken(value));
    if (left?.length === 0) continue;
    if (left && leaf.kind !== "number") missing.named.push(...left.map(shown));
    else if (alike.length > 0) missing.isPartial = true;
    else missing.named.push(summaryOf(leaf));
  }
  return missing;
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
  const objects = others.filter(({ kind }) => kind === "object");
  if (sent.kind !== "object" || objects.length < 2) return undefined;
  const key = discriminatorOf(objects);
  const values = requiredTags(sent).find(([each]) => each === key)?.[1];
  if (!values || values.size < 2) return undefined;
  return [...values].map((value) => {
    const tag: Node = { kind: "literal", values: new Set([value as Literal]) };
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
  return pool
    .filter(({ kind }) => kind === sent.kind)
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
  return requiredTags(sent).find(isApart)?.[0];
}

export function compareAlternatives(sent: Node, taken: Node, comparison: Comparison): Step {
  const { direction, fits, spend } = comparison;
  const step: Step = { findings: [], below: [] };
  const here: Pair = { sent, taken, path: "" };
  const [ours, theirs] = [alternativesOf(sent), alternativesOf(taken)];
  spend(ours.length + theirs.length);

  const takesAll = (leaves: Node[]): boolean => leaves.some(({ kind }) => kind === "unknown");
  if (mayRefuseOverlap(taken) && isSame(sent, taken)) return step;
  if (takesAll(theirs) && !mayRefuseOverlap(taken)) {
    if (!takesAll(ours)) step.findings.push(difference(direction, here, false));
    return step;
  }

  const lost = missingScalars(ours, theirs);
  const unused = new Set(theirs.filter(isContainer));
  const pending = ours.filter(isContainer);
  const hasOneEach = pending.length === 1 && unused.size === 1;
  for (const leaf of pending) {
    const candidates = candidatesOf(leaf, theirs, comparison);
    const fit = hasOneEach ? undefined : candidates.find((other) => fits(leaf, other));
    const parts = fit ? undefined : splitByTag(leaf, theirs);
    if (parts) {
      pending.push(...parts);
      continue;
    }
    const other = fit ?? candidates.find((each) => hasOneEach || !contradiction(leaf, each));
    if (other) {
      unused.delete(other);
      step.below.push({ sent: leaf, taken: other, path: "" });
      continue;
    }
    const tag = theirs.map((each) => contradiction(leaf, each)).find((key) => key !== undefined);
    const path = tag === undefined ? "" : stepTo(tag);
    step.findings.push(difference(direction, { ...here, path }, true, summaryOf(leaf)));
  }

  const report = ({ named, isPartial }: Missing, breaking: boolean): void => {
    if (named.length === 0 && !isPartial) return;
    const what = isPartial ? undefined : listed(named, " or ");
    step.findings.push(difference(direction, here, breaking, what));
  };
  const isUndecided = (leaves: Node[]): boolean => leaves.some(({ kind }) => kind === "opaque");
  const breaks = step.findings.length > 0 || lost.named.length > 0 || lost.isPartial;
  if (mayRefuseOverlap(taken) || (breaks && (isUndecided(ours) || isUndecided(theirs)))) {
    const message = [...ours, ...theirs].some(isNotKnown)
      ? 'is known only at run time: compare two lists from "toolshape call <server> --json"'
      : `cannot be shown to be compatible: ${wasAndIs(direction, sent, taken)}`;
    return { findings: [{ path: "", breaking: true, message }], below: step.below };
  }
  report(lost, true);
  if (!breaks) {
    const gained = missingScalars(theirs, ours);
    gained.named.push(...[...unused].map(summaryOf));
    report(gained, false);
  }
  return step;
}
