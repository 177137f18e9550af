// Model APIs want one plain object at the root of a schema: not a name for one, and not a union.

import type { JsonSchema } from "../base/descriptor.js";
import { typeOf } from "../base/json.js";
import { createSchemaWriter, isPublished } from "./json-schema.js";
import { tagsOf } from "./members.js";
import { extrasAt, isNever, isOptional, type Node, type ObjectNode } from "./node.js";
import { unwrap } from "./rewrite.js";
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
  return leaves.length > 0 && leaves.every((leaf) => leaf.kind === "object") && !mayTake(root, null)
    ? leaves
    : undefined;
}

/** One node for a key that several members declare. */
function merge(nodes: Node[]): Node {
  const { write } = createSchemaWriter();
  const descriptions = new Set<unknown>();
  const distinct = new Map<string, Node>();
  for (const node of nodes.map((each) => unwrapped(each, false))) {
    const { description, ...notes } = node.notes ?? {};
    if (description) descriptions.add(description);
    const bare = { ...node, notes };
    distinct.set(JSON.stringify(write(bare)), bare);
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

function publishedKeys({ fields }: ObjectNode): string[] {
  return [...fields.keys()].filter((key) => isPublished(fields.get(key)!));
}

function requires({ fields }: ObjectNode, key: string): boolean {
  return fields.has(key) && !isOptional(fields.get(key)!);
}

/** Each published key's schema as JSON text, less its description. */
function schemaTexts(member: ObjectNode): Map<string, string> {
  const { write } = createSchemaWriter();
  const textOf = (field: Node): string =>
    JSON.stringify({ ...write(unwrapped(field, false)), description: undefined });
  return new Map(publishedKeys(member).map((key) => [key, textOf(member.fields.get(key)!)]));
}

function describeAlternatives(members: ObjectNode[]): string {
  const schemas = members.map(schemaTexts);
  const signatures = members.map((member, index) =>
    [...schemas[index]!].map(([key, schema]) => {
      const values = [...(tagsOf(member).get(key) ?? [])];
      const name = requires(member, key) ? key : `${key}?`;
      if (values.length > 0 && values.length <= MAX_SHOWN)
        return `${name}: ${values.map((value) => JSON.stringify(value)).join(" | ")}`;
      // The published key takes what any member does, so the line says which is this member's.
      const differs = schemas.some((other) => (other.get(key) ?? schema) !== schema);
      const isShown = differs && schema.length <= MAX_SCHEMA && !schema.includes('"$ref"');
      return isShown ? `${name}: ${schema}` : name;
    }),
  );
  const isShared = (field: string): boolean => signatures.every((fields) => fields.includes(field));
  const lines = signatures.map((fields, index) => {
    const own = fields.filter((field) => !isShared(field));
    const description = members[index]!.notes?.description;
    return `- { ${own.join(", ")} }${description ? ` ${description}` : ""}`;
  });
  return [ALTERNATIVES, ...new Set(lines)].join("\n");
}

function restOf(members: ObjectNode[]): Node | undefined {
  const extras = members
    .flatMap(({ rest, patterns = [] }) => [rest ?? [], patterns.map(([, value]) => value)].flat())
    .filter((node) => !isNever(node));
  const isChecked = members.every(({ rest }) => rest);
  if (extras.length === 0) return isChecked ? { kind: "never" } : undefined;
  // Said even where anything goes, so that a provider's strict mode does not close the object.
  return isChecked ? merge(extras) : { kind: "unknown" };
}

function flatten(members: ObjectNode[], prose: JsonSchema = {}): ObjectNode {
  const fields = new Map<string, Node>();
  for (const key of new Set(members.flatMap(publishedKeys))) {
    const declared = members.flatMap((member) => member.fields.get(key) ?? extrasAt(member, key));
    const allowed = declared.filter((node) => !isNever(node));
    const inner = merge(allowed.length > 0 ? allowed : declared);
    const isRequired = members.every((member) => requires(member, key));
    fields.set(key, isRequired ? inner : { kind: "optional", inner });
  }
  const description = [prose.description ?? [], describeAlternatives(members)].flat().join("\n");
  return { kind: "object", fields, rest: restOf(members), notes: { ...prose, description } };
}

/**
 * The root as one object, if it takes nothing else. A union becomes an object that takes what any
 * member does, and describes them. The parser still has the union.
 */
export function objectRoot(tree: Node): ObjectNode | undefined {
  const root = inlined(tree);
  if (root.kind === "object") return root;
  const members = objectsOf(root);
  return members && flatten(members, root.notes);
}
