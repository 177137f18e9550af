// The way back reads a value by the first member of a union that it fits. That is sound only if
// every other member that it fits would read it alike, which is settled here, before any call.

import { literalsOf } from "../schema/root.js";
import { ENCODING, kindOf, leavesOf, NULL_IS_ABSENT } from "./wire.js";
import { nodesOf, NotStrict, PATH, propertyOf, takesNull, type Wire } from "./wire.js";

type Relation = (a: Wire, b: Wire) => boolean;

/** Whether it holds for some pair of alternatives. A pair met within itself gets `assumed`. */
function forSomeLeaves(assumed: boolean, holds: Relation): Relation {
  const known = new Map<Wire, Map<Wire, boolean>>();
  function remembered(a: Wire, b: Wire): boolean {
    const row = known.get(a) ?? new Map<Wire, boolean>();
    known.set(a, row);
    if (!row.has(b)) row.set(b, assumed).set(b, holds(a, b));
    return row.get(b)!;
  }
  return (a, b) => {
    const theirs = leavesOf(b);
    return leavesOf(a).some((x) => theirs.some((y) => kindOf(x) === kindOf(y) && remembered(x, y)));
  };
}

/** Throws `NotStrict` for a union that the way back could misread. */
export function checkUnions(root: Wire): void {
  /** Whether one value can fit both. Any two lists share the empty one. */
  const overlap: Relation = forSomeLeaves(true, (a, b) => {
    const [ours, theirs] = [literalsOf(a), literalsOf(b)];
    if (ours && theirs) return ours.some((value) => theirs.includes(value));
    return [...(a.required ?? []), ...(b.required ?? [])].every((key) => {
      const [x, y] = [propertyOf(a, key), propertyOf(b, key)];
      return x && y && overlap(x, y);
    });
  });
  /** Whether such a value can mean one thing to the first and another to the second. */
  const differ: Relation = forSomeLeaves(false, (a, b) => {
    if (a === b || !overlap(a, b)) return false;
    if (a[ENCODING] !== b[ENCODING]) return true;
    if (a.items && b.items) return differ(a.items, b.items);
    return Object.entries(a.properties ?? {}).some(([key, x]) => {
      const y = propertyOf(b, key);
      if (!y) return false;
      const agreeOnNull = a[NULL_IS_ABSENT]?.has(key) === b[NULL_IS_ABSENT]?.has(key);
      return (!agreeOnNull && takesNull(x) && takesNull(y)) || differ(x, y);
    });
  });

  for (const union of nodesOf(root).filter((node) => node.anyOf)) {
    const members = leavesOf(union).filter((leaf) => leaf.properties ?? leaf.items);
    if (members.some((a, at) => members.slice(0, at).some((b) => differ(a, b))))
      throw new NotStrict(
        "two members of a union would look alike but mean different things",
        union[PATH],
      );
  }
}
