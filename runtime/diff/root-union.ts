// A union at the root of an input is published as one object, whose description lists the members.
// The parser still has the union, so a change to that list can break a client, though it is prose.

import type { Literal, Node, ObjectNode } from "../schema/node.js";
import { fromAnySchema } from "../schema/reading/any-schema.js";
import { ALTERNATIVES, inlined } from "../schema/root.js";

const LITERAL = /"(?:[^"\\]|\\.)*"|[\w.+-]+/g;
const SCHEMA = /\{(?:"(?:[^"\\]|\\.)*"|[^"\s])*\}/;
/** What follows a key's name in a line: a question mark, its literals or its schema, and the end of the entry. */
const AFTER_KEY = new RegExp(
  `(\\??)(?:: ((?:${LITERAL.source})(?: \\| (?:${LITERAL.source}))*)|: (${SCHEMA.source}))?(, | \\})`,
  "y",
);

const required = (field: Node): Node => (field.kind === "optional" ? field.inner : field);

/** The keys in a line such as `- { by: "id", id, note? }`. Undefined for any other line. */
function fieldsIn(line: string, flat: ObjectNode): Map<string, Node> | undefined {
  const fields = new Map<string, Node>();
  if (line.startsWith("- {  }")) return fields;
  if (!line.startsWith("- { ")) return undefined;
  const keys = [...flat.fields.keys()].sort((a, b) => b.length - a.length);
  let at = "- { ".length;
  for (;;) {
    const key = keys.find((each) => line.startsWith(each, at));
    if (key === undefined) return undefined;
    AFTER_KEY.lastIndex = at + key.length;
    const [, mark, literals, schema, end] = AFTER_KEY.exec(line) ?? [];
    if (!end) return undefined;
    let inner = schema ? fromAnySchema(JSON.parse(schema)) : required(flat.fields.get(key)!);
    const values = literals?.match(LITERAL)!.map((text) => JSON.parse(text) as Literal);
    if (values) inner = { kind: "literal", values: new Set(values) };
    fields.set(key, mark ? { kind: "optional", inner } : inner);
    if (end !== ", ") return fields;
    at = AFTER_KEY.lastIndex;
  }
}

/** The union that a root stands for, if it is one of ours. Otherwise the root as it is. */
export function withRootUnion(root: Node): Node {
  const flat = inlined(root);
  const description = flat.notes?.description;
  if (flat.kind !== "object" || typeof description !== "string") return root;
  const lines = description.split(`${ALTERNATIVES}\n`)[1]?.split("\n") ?? [];
  const lists = lines.flatMap((line) => fieldsIn(line, flat) ?? []);
  if (lists.length === 0) return root;
  const shared = [...flat.fields].filter(([key]) => !lists.some((own) => own.has(key)));
  const members = lists.map((own) => ({ ...flat, fields: new Map([...shared, ...own]) }));
  return { kind: "union", members };
}
