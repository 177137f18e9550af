// The parts of an input, by dotted paths. Lists, records and unions take no step of their own.

import { ToolError } from "../base/errors.js";
import { isNever, type Node, type ObjectNode } from "../schema/node.js";
import { wireLeavesOf } from "../schema/wire.js";
import { shorten } from "../signature/text.js";

const MAX_KEY_LIST = 2000;

/** What a list's elements, or a record's values, may be. */
function contentsOf(node: Node): readonly Node[] {
  if (node.kind === "list") return node.head.concat(node.rest ?? [], node.tail);
  if (node.kind !== "object") return [];
  return (node.patterns ?? []).map(([, value]) => value).concat(node.rest ?? []);
}

/** The objects whose keys are the next step below this node. */
function objectsAt(node: Node): ObjectNode[] {
  const reached = new Set(wireLeavesOf(node));
  // Visiting one member may add others to the set.
  for (const leaf of reached)
    for (const each of contentsOf(leaf).flatMap(wireLeavesOf)) reached.add(each);
  return [...reached].filter((leaf) => leaf.kind === "object");
}

export function fieldsOf(node: Node): [key: string, field: Node][] {
  return objectsAt(node).flatMap(({ fields }) => [...fields].filter(([, each]) => !isNever(each)));
}

/** Throws a `ToolError` that lists the keys that there are. */
export function nodeAt(root: Node, path: string): Node {
  let node = root;
  let rest = path;
  while (rest !== "") {
    const fields = fieldsOf(node);
    const keys = [...new Set(fields.map(([key]) => key))];
    // A key may have a dot in it, so the longest that fits is taken.
    const [key] = keys
      .filter((each) => rest.startsWith(each) && /^(?:$|[.[])/.test(rest.slice(each.length)))
      .sort((a, b) => b.length - a.length);
    // An index, as feedback on arguments writes it, is passed over.
    const step = key ?? /^(?:\[\d*\]|(?:\d+|\*)(?=$|\.))/.exec(rest)?.[0];
    if (step === undefined) {
      const listed = keys.length > 0 ? `The keys are: ${keys.join(", ")}` : "There are no keys";
      throw new ToolError(
        `The input has no ${JSON.stringify(shorten(rest, 200))} there. ${shorten(listed, MAX_KEY_LIST)}.`,
      );
    }
    const members = fields.filter(([each]) => each === key).map(([, field]) => field);
    if (members.length > 0) node = members.length > 1 ? { kind: "union", members } : members[0]!;
    rest = rest.slice(step.length).replace(/^\./, "");
  }
  return node;
}
