// Compares all that may stand in one place. Scalars are settled here; objects and lists go below.

import { discriminatorOf } from "../schema/members.js";
import { leavesOf, perNode, resolve } from "../schema/node.js";
import type { Literal, Node } from "../schema/node.js";
import { mayTake } from "../schema/wire.js";
import { constraintsFollow, takesValue, valuesOf } from "./constraints.js";
import { isSame } from "./fingerprint.js";
import { markOf, partnersOf } from "./partners.js";
import {
  difference,
  wasAndIs,
  type Comparison,
  type Finding,
  type Pair,
  type Step,
} from "./step.js";
import { isNotKnown, listed, shown, stepTo, summaryOf } from "./summary.js";

const NULL: Node = { kind: "null" };

const RUN_TIME_ONLY: Finding = {
  path: "",
  breaking: true,
  message: "is known only at run time",
  isNotKnown: true,
};

const isContainer = ({ kind }: Node): boolean => kind === "object" || kind === "list";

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
    if (left && leaf.kind !== "number") for (const value of left) missing.named.push(shown(value));
    else if (alike.length > 0 || leaf.kind === "unknown") missing.isPartial = true;
    else missing.named.push(summaryOf(leaf));
  }
  return missing;
}

const takesAll = (leaves: Node[]): boolean => leaves.some(({ kind }) => kind === "unknown");

export function compareAlternatives(sent: Node, taken: Node, comparison: Comparison): Step {
  const { direction, spend } = comparison;
  const here: Pair = { sent, taken, path: "" };
  const [ours, theirs] = [alternativesOf(sent), alternativesOf(taken)];
  // Trying one alternative against another is much cheaper than comparing a pair.
  spend((ours.length * theirs.length) / 16);

  function undecided(): Finding {
    const message = `cannot be shown to be compatible: ${wasAndIs(direction, sent, taken)}`;
    const isKnown = !ours.some(isNotKnown) && !theirs.some(isNotKnown);
    return isKnown ? { path: "", breaking: true, message } : RUN_TIME_ONLY;
  }

  function findingsOf({ named, isPartial }: Missing, breaking: boolean): Finding[] {
    if (named.length === 0 && !isPartial) return [];
    return [difference(direction, here, breaking, isPartial ? undefined : listed(named, " or "))];
  }

  if (mayRefuseOverlap(taken))
    return { findings: isSame(sent, taken) ? [] : [undecided()], below: [] };
  if (takesAll(theirs))
    return { findings: takesAll(ours) ? [] : [difference(direction, here, false)], below: [] };

  const breaks = findingsOf(missingScalars(ours, theirs), true);
  const below: Pair[] = [];
  const others = theirs.filter(isContainer);
  for (const { leaf, partner } of partnersOf(ours.filter(isContainer), others, comparison)) {
    if (partner) {
      below.push({ sent: leaf, taken: partner, path: "" });
    } else {
      const mark = markOf(leaf, others);
      const path = mark === undefined ? "" : stepTo(mark);
      breaks.push(difference(direction, { ...here, path }, true, summaryOf(leaf)));
    }
  }
  if (breaks.length > 0) {
    const isOpaque = [...ours, ...theirs].some(({ kind }) => kind === "opaque");
    return { findings: isOpaque ? [undecided()] : breaks, below };
  }

  const gained = missingScalars(theirs, ours);
  const partners = new Set(below.map((pair) => pair.taken));
  for (const other of others) if (!partners.has(other)) gained.named.push(summaryOf(other));
  return { findings: findingsOf(gained, false), below };
}
