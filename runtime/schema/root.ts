// Model APIs want one plain object at the root of a schema: not a name for one, and not a union.

import { typeOf } from "../base/json.js";
import { createSchemaWriter, publishedFields } from "./json-schema.js";
import { tagsOf } from "./members.js";
import { extrasAt, isNever, isOptional, perNode, type Node, type ObjectNode } from "./node.js";
import { requiredIf, unwrap } from "./rewrite.js";
import { mayTake, wireLeavesOf } from "./wire.js";

/** Heads the list of a root union's members. `toolshape diff` reads that list back. */
export const ALTERNATIVES = "Besides the keys that they share, send the keys of one alternative:";

/** A key with more literals than this is not shown with them in a list of alternatives. */
const MAX_SHOWN = 4;
/** Nor is a schema that is longer than this. */
const MAX_SCHEMA = 160;

/** What a node wraps, with the notes of each wrapper. */
function unwrapped(node: Node, throughNames: boolean): Node {
  let inner: Node;
  if (node.kind === "optional") inner = node.inner;
  else if ("wire" in node) inner = node.wire;
  else if (node.kind === "named" && throughNames) inner = node.target();
  else return node;
  return unwrap(node, unwrapped(inner, throughNames));
}

/** The root itself, where it was given by name. */
export function inlined(root: Node): Node {
  return unwrapped(root, true);
}

/** The members of a root that is nothing but objects. */
export function objectsOf(root: Node): ObjectNode[] | undefined {
  const leaves = wireLeavesOf(root);
  const areObjects = leaves.every((leaf) => leaf.kind === "object");
  return areObjects && leaves.length > 0 && !mayTake(root, null) ? leaves : undefined;
}

/** A node's schema as JSON text, less its description. */
type TextOf = (node: Node) => string;

/** One node for a key that several members declare. */
function merge(declared: Node[], textOf: TextOf): Node {
  const allowed = declared.filter((node) => !isNever(node));
  const descriptions = new Set<unknown>();
  const distinct = new Map<string, Node>();
  for (const each of allowed.length > 0 ? allowed : declared) {
    const node = unwrapped(each, false);
    const { description, ...notes } = node.notes ?? {};
    if (description) descriptions.add(description);
    distinct.set(textOf(each), { ...node, notes });
  }
  const members = [...distinct.values()];
  const values = members.flatMap((member) => (member.kind === "literal" ? [...member.values] : []));
  const isEnum =
    members.every(({ kind }) => kind === "literal") && new Set(values.map(typeOf)).size === 1;
  let merged = members[0]!;
  if (members.length > 1)
    merged = isEnum ? { kind: "literal", values: new Set(values) } : { kind: "union", members };
  if (descriptions.size === 0) return merged;
  return { ...merged, notes: { ...merged.notes, description: [...descriptions].join("\n") } };
}

function describeAlternatives(members: ObjectNode[], textOf: TextOf): string {
  const published = members.map((member) => new Map(publishedFields(member)));
  const signatures = members.map((member) =>
    publishedFields(member).map(([key, field]) => {
      const name = isOptional(field) ? `${key}?` : key;
      const values = [...(tagsOf(member).get(key) ?? [])];
      if (values.length > 0 && values.length <= MAX_SHOWN)
        return `${name}: ${values.map((value) => JSON.stringify(value)).join(" | ")}`;
      // The published key takes what any member does, so the line says which is this member's.
      const text = textOf(field);
      const differs = published.some((other) => textOf(other.get(key) ?? field) !== text);
      const isShown = differs && text.length <= MAX_SCHEMA && !text.includes('"$ref"');
      return isShown ? `${name}: ${text}` : name;
    }),
  );
  const lines = signatures.map((signature, index) => {
    const own = signature.filter((entry) => signatures.some((other) => !other.includes(entry)));
    const description = members[index]!.notes?.description;
    return `- { ${own.join(", ")} }${description ? ` ${description}` : ""}`;
  });
  return [ALTERNATIVES, ...new Set(lines)].join("\n");
}

function restOf(members: ObjectNode[], textOf: TextOf): Node | undefined {
  const extras = members.flatMap(({ rest, patterns = [] }) =>
    [rest ?? [], patterns.map(([, value]) => value)].flat(),
  );
  if (members.every(({ rest }) => rest)) return merge(extras, textOf);
  // Said even where anything goes, so that a provider's strict mode does not close the object.
  return extras.every(isNever) ? undefined : { kind: "unknown" };
}

/**
 * The root as one object, if it takes nothing else. A union becomes an object that takes what any
 * member does, and describes them. The parser still has the union.
 */
export function objectRoot(tree: Node): ObjectNode | undefined {
  const root = inlined(tree);
  if (root.kind === "object") return root;
  const members = objectsOf(root);
  if (!members) return undefined;

  const write = createSchemaWriter();
  const textOf = perNode((node: Node) =>
    JSON.stringify({ ...write(unwrapped(node, false)), description: undefined }),
  );
  const fields = new Map<string, Node>();
  for (const key of new Map(members.flatMap(publishedFields)).keys()) {
    const declared = members.flatMap((member) => member.fields.get(key) ?? extrasAt(member, key));
    const isRequired = members.every(
      (member) => member.fields.has(key) && !isOptional(member.fields.get(key)!),
    );
    fields.set(key, requiredIf(isRequired, merge(declared, textOf)));
  }
  const prose = [root.notes?.description ?? [], describeAlternatives(members, textOf)].flat();
  const notes = { ...root.notes, description: prose.join("\n") };
  return { kind: "object", fields, rest: restOf(members, textOf), notes };
}
