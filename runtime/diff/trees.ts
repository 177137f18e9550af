// Walks two trees side by side. Each pair of nodes is compared once, so recursion ends.

import { resolve, type Direction, type Node } from "../schema/node.js";
import { compareAlternatives } from "./alternatives.js";
import { isSameScalar } from "./constraints.js";
import { compareLists, compareObjects } from "./containers.js";
import type { Comparison, Finding, Pair, Step } from "./step.js";
import type { IsUnchanged } from "./unchanged.js";

/** About a second's work for one schema. The largest real ones take a hundredth of it. */
const MAX_WORK = 5_000_000;

/** What is known of one pair. */
interface Known {
  /** True also while that is being tried: a recursive type fits if nothing in it says otherwise. */
  fits?: boolean | undefined;
  isReported?: true;
}

function withoutWrapper(node: Node): Node {
  if (node.kind === "named") return resolve(node);
  return node.kind === "optional" ? withoutWrapper(node.inner) : node;
}

/** Each change once, at its shortest path. Throws a `RangeError` for trees that are too large. */
export function compareTrees(
  sent: Node,
  taken: Node,
  direction: Direction,
  isUnchanged: IsUnchanged,
): Finding[] {
  const pairs = new Map<Node, Map<Node, Known>>();
  /** The pairs that are taken to fit, in the order in which they were tried. */
  const assumed: Known[] = [];
  let work = 0;

  function spend(units: number): void {
    work += units;
    if (work > MAX_WORK) throw new RangeError("It is too large to compare.");
  }

  function knownOf(sent: Node, taken: Node): Known {
    spend(1);
    const [ours, theirs] = [withoutWrapper(sent), withoutWrapper(taken)];
    const row = pairs.get(ours) ?? new Map<Node, Known>();
    const known = row.get(theirs) ?? {};
    pairs.set(ours, row.set(theirs, known));
    return known;
  }

  function stepOf(sent: Node, taken: Node): Step {
    const [ours, theirs] = [withoutWrapper(sent), withoutWrapper(taken)];
    if (isSameScalar(ours, theirs)) return { findings: [], below: [] };
    if (ours.kind === "object" && theirs.kind === "object")
      return compareObjects(ours, theirs, comparison);
    if (ours.kind === "list" && theirs.kind === "list")
      return compareLists(ours, theirs, comparison);
    return compareAlternatives(ours, theirs, comparison);
  }

  function fits(sent: Node, taken: Node): boolean {
    const known = knownOf(sent, taken);
    if (known.fits !== undefined) return known.fits;
    const start = assumed.push(known) - 1;
    known.fits = true;
    const { findings, below } = stepOf(sent, taken);
    // A part that is not known rules out no member of a union. It is reported all the same.
    const isSafe = findings.every(({ breaking, isNotKnown }) => !breaking || isNotKnown);
    if (isSafe && below.every((pair) => fits(pair.sent, pair.taken))) return true;
    // What was found to fit since may have rested on this pair.
    for (const each of assumed.splice(start)) each.fits = undefined;
    known.fits = false;
    return false;
  }

  const comparison: Comparison = { direction, isUnchanged, fits, spend };
  const pending: Pair[] = [{ sent, taken, path: direction }];
  const found = new Map<string, Finding>();
  for (const pair of pending) {
    const known = knownOf(pair.sent, pair.taken);
    if (known.isReported) continue;
    known.isReported = true;
    const { findings, below } = stepOf(pair.sent, pair.taken);
    for (const finding of findings) {
      const path = pair.path + finding.path;
      // Members of a union often share a key, and so its change.
      found.set(`${path} ${finding.message}`, { ...finding, path });
    }
    for (const next of below) pending.push({ ...next, path: pair.path + next.path });
  }
  return [...found.values()];
}
