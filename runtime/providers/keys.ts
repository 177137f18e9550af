// Keys that a provider refuses are sent under other names, and get their own back in arguments.

import { Refusal } from "../base/issues.js";
import { candidatesFor, containersOf, declaredBy, isContainer } from "../schema/members.js";
import { leavesOf, type Node } from "../schema/node.js";
import type { Naming } from "./dialects.js";
import { withLine } from "./keywords.js";
import { renamings } from "./names.js";
import { mentionedBy, nodesOf, rewrite, type Report } from "./tree.js";
import { GIVEN_TWICE, Unreadable } from "./unreadable.js";

export interface Renamed {
  readonly tree: Node;
  /** The tool's own name for each key that is sent under another. */
  readonly originals: ReadonlyMap<string, string>;
}

/** A key has one new name throughout the tool, which no other key of the tool has. */
export function renameKeys(root: Node, naming: Naming | undefined, report: Report): Renamed {
  const nodes = naming ? nodesOf(root) : [];
  const keys = nodes.flatMap((node) => (node.kind === "object" ? [...node.fields.keys()] : []));
  const names = naming && renamings(keys, naming);
  const originals = new Map<string, string>();
  if (!names?.size) return { tree: root, originals };

  // The way back cannot follow a value through opaque JSON Schema, so what that uses stays as it is.
  const behindOpaque = nodes.flatMap(mentionedBy).flatMap(nodesOf);
  const fixed = new Set(behindOpaque.map((node) => node.kind === "object" && node.fields));

  const tree = rewrite(root, (node, path) => {
    if (node.kind !== "object" || fixed.has(node.fields)) return node;
    const fields = [...node.fields].map(([key, field]): [string, Node] => {
      const name = names.get(key);
      if (name === undefined) return [key, field];
      originals.set(name, key);
      report([...path, key], `The key is sent as "${name}".`);
      // An optional field has its description on either node.
      const notes = { ...("inner" in field && field.inner.notes), ...field.notes };
      return [name, withLine({ ...field, notes }, `(Stands for the key ${JSON.stringify(key)}.)`)];
    });
    return { ...node, fields: new Map(fields) };
  });
  return { tree, originals };
}

function leavesOfAll(nodes: readonly Node[]): readonly Node[] {
  // What is known of a list of leaves is kept, so the usual case makes no new one.
  return nodes.length === 1 ? leavesOf(nodes[0]!) : [...new Set(nodes.flatMap(leavesOf))];
}

/**
 * A copy of arguments, with each key as `rename` gives it, or left out for `undefined`. It is told
 * the members that the key's object may be meant for. The tree is one that `rewrite` made.
 */
export function mapKeys(
  tree: Node,
  args: unknown,
  rename: (key: string, members: readonly Node[]) => string | undefined,
): unknown {
  const path: PropertyKey[] = [];

  function visit(nodes: readonly Node[], value: unknown): unknown {
    if (!isContainer(value)) return value;
    const leaves = leavesOfAll(nodes);
    const candidates = candidatesFor(leaves, value);
    // Under a tag that fits no member, the keys still come back, for the registry's feedback.
    const members = candidates instanceof Refusal ? containersOf(leaves).object : candidates;
    if (members.length === 0) return value;

    const child = (key: string | number): unknown => {
      const declared = declaredBy(members, key, value);
      path.push(key);
      const copy = visit(declared, value[key]);
      path.pop();
      return copy;
    };
    if (Array.isArray(value)) return value.map((_, index) => child(index));
    // A map, so that `__proto__` is a key like any other.
    const copy = new Map<string, unknown>();
    for (const key of Object.keys(value)) {
      const name = rename(key, members);
      if (name === undefined) continue;
      if (copy.has(name)) throw new Unreadable(GIVEN_TWICE, [...path, key]);
      copy.set(name, child(key));
    }
    return Object.fromEntries(copy);
  }

  return visit([tree], args);
}

/** A record's key that happens to be one of the new names stays as it is. Throws `Unreadable`. */
export function restoreKeys({ tree, originals }: Renamed, args: unknown): unknown {
  if (originals.size === 0) return args;
  return mapKeys(tree, args, (key, members) => {
    const isNamed = members.some((member) => member.kind === "object" && member.fields.has(key));
    return isNamed ? (originals.get(key) ?? key) : key;
  });
}
