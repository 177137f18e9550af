// The way back reads a value by the first member of a union that it fits. That is sound only if
// every other member that it fits would read it alike, which is settled here, before any call.

import { entryOf } from "../schema/maps.js";
import { discriminatorOf } from "../schema/members.js";
import { isOptional, leavesOf, type Node, type ObjectNode } from "../schema/node.js";
import { mayTake } from "../schema/wire.js";
import { marksOf, NotStrict, typeOfLeaf } from "./encoding.js";
import { nodesOf } from "./tree.js";

type Relation = (a: Node, b: Node) => boolean;

/**
 * Extends a relation of leaves to nodes: whether it holds for some two leaves of one type. Where a
 * recursive type leads back to a pair that is still being judged, the answer is `assumed`.
 */
function forSomeLeaves(assumed: boolean, holds: Relation): Relation {
  const known = new Map<Node, Map<Node, boolean>>();
  function remembered(a: Node, b: Node): boolean {
    if (typeOfLeaf(a) !== typeOfLeaf(b)) return false;
    const row = entryOf(known, a, () => new Map<Node, boolean>());
    if (!row.has(b)) {
      row.set(b, assumed);
      row.set(b, holds(a, b));
    }
    return row.get(b)!;
  }
  return (a, b) => leavesOf(a).some((x) => leavesOf(b).some((y) => remembered(x, y)));
}

function requiredKeys({ fields }: ObjectNode): string[] {
  return [...fields.keys()].filter((key) => !isOptional(fields.get(key)!));
}

/** Throws `NotStrict` for a union that the way back could misread. */
export function checkUnions(root: Node): void {
  /** Whether one value can fit both. Any two lists share the empty one. */
  const overlap: Relation = forSomeLeaves(true, (a, b) => {
    if (a.kind === "literal" && b.kind === "literal")
      return [...a.values].some((value) => b.values.has(value));
    if (a.kind !== "object" || b.kind !== "object") return true;
    return [...requiredKeys(a), ...requiredKeys(b)].every((key) => {
      const [x, y] = [a.fields.get(key), b.fields.get(key)];
      return x && y && overlap(x, y);
    });
  });

  /** Whether such a value can mean one thing to the first and another to the second. */
  const differ: Relation = forSomeLeaves(false, (a, b) => {
    if (a === b || !overlap(a, b)) return false;
    const [ours, theirs] = [marksOf(a), marksOf(b)];
    if (ours.encoding !== theirs.encoding) return true;
    if (a.kind === "list" && b.kind === "list") return differ(a.rest!, b.rest!);
    if (a.kind !== "object" || b.kind !== "object") return false;
    return [...a.fields].some(([key, x]) => {
      const y = b.fields.get(key);
      if (!y) return false;
      const agreeOnNull = !ours.nullIsAbsent?.has(key) === !theirs.nullIsAbsent?.has(key);
      return (!agreeOnNull && mayTake(x, null) && mayTake(y, null)) || differ(x, y);
    });
  });

  function isAmbiguous(members: Node[]): boolean {
    if (members.length < 2 || discriminatorOf(members) !== undefined) return false;
    return members.some((a, at) => members.slice(0, at).some((b) => differ(a, b)));
  }

  for (const union of nodesOf(root).filter((node) => node.kind === "union")) {
    const ofKind = (kind: string): Node[] => leavesOf(union).filter((leaf) => leaf.kind === kind);
    if (isAmbiguous(ofKind("object")) || isAmbiguous(ofKind("list")))
      throw new NotStrict(
        "two members of a union would look alike but mean different things",
        marksOf(union).path,
      );
  }
}
