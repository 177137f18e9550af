// Keys that an inferred input would strip, and which of them get the call refused.

import type { Issue } from "../base/issues.js";
import { bySpelling, findWrapper, spellingOf } from "./slips.js";
import { declaredAt, has, type Container } from "./members.js";
import { isNever, leavesOf, perNode, type Node, type ObjectNode } from "./node.js";

/** "slips" refuses a stray key only where it shows that another was meant. */
export type Strays = "strip" | "slips" | "refuse" | "destructive";

const publishedKeys = perNode((node: Node) => {
  const fields = node.kind === "object" ? [...node.fields] : [];
  return bySpelling(fields.flatMap(([key, field]) => (isNever(field) ? [] : key)));
});

function spelledLike(members: readonly Node[], key: string): string[] {
  const spelling = spellingOf(key);
  return members.flatMap((member) => publishedKeys(member).get(spelling) ?? []);
}

const quoted = (keys: string[], joint: string): string =>
  [...new Set(keys)].map((key) => JSON.stringify(key)).join(joint);

/** Why a key that none of the members keeps is refused, if it is. */
export function strayIssue(
  strays: Strays,
  members: readonly Node[],
  key: string,
  value: Container,
): Issue | undefined {
  if (value[key] === undefined) return undefined;
  const meant = spelledLike(members, key).filter(
    (other) => !has(value, other) || value[other] === undefined,
  );
  if (meant.length > 0)
    return { code: "custom", message: `Unknown key: did you mean ${quoted(meant, " or ")}?` };
  return strays !== "slips"
    ? { code: "custom", message: "Unknown key: leave this key out" }
    : undefined;
}

export function wrapperIssue(root: Node, args: unknown): Issue | undefined {
  const members = leavesOf(root);
  // A misspelt key is refused as that, whatever it holds.
  const isKnown = (key: string): boolean =>
    members.some((member) => declaredAt(member, key, args as Container).length > 0) ||
    spelledLike(members, key).length > 0;
  const wrapper = findWrapper(args, isKnown, (key) => spelledLike(members, key));
  if (!wrapper) return undefined;
  const message = `Unknown key: send ${quoted(wrapper.meant, ", ")} at the top level, not inside it`;
  return { code: "custom", path: [wrapper.key], message };
}

/** For generated code, which asks only once it has met a key that the object does not name. */
export function maySlip(node: ObjectNode, value: Container, isRoot: boolean): boolean {
  return (
    (isRoot && wrapperIssue(node, value) !== undefined) ||
    Object.keys(value).some(
      (key) => !node.fields.has(key) && strayIssue("slips", [node], key, value),
    )
  );
}
