// The one writer of JSON Schema. It leaves out what Zod's would add at a cost in tokens: patterns
// beside formats, and the safe-integer bounds.

import type { JsonSchema } from "../base/descriptor.js";
import { typeOf } from "../base/json.js";
import { entryOf } from "./maps.js";
import { isNever, isOptional, minimumLength } from "./node.js";
import type { ListNode, Literal, NamedNode, Node, ObjectNode } from "./node.js";
import { referenceTo, withReferences } from "./subschemas.js";

/** What tells one definition from another, since trees of two sources may share a name. */
type Definition = NamedNode["target"];

/** A tuple's `items` repeats its elements up to this length, or nested tuples would keep doubling. */
const MAX_REPEATED = 1000;

function hasOnly(schema: JsonSchema, keyword: string): boolean {
  return keyword in schema && Object.keys(schema).length === 1;
}

export function anyOf(schemas: readonly JsonSchema[]): JsonSchema {
  const members = schemas.flatMap<JsonSchema>((schema) =>
    hasOnly(schema, "anyOf") ? (schema.anyOf as JsonSchema[]) : schema,
  );
  if (members.length === 1) return members[0]!;
  if (!members.every((member) => hasOnly(member, "type"))) return { anyOf: members };
  const types = [...new Set(members.flatMap((member) => member.type))];
  return { type: types.length === 1 ? types[0] : types };
}

/** VS Code and OpenAI demand `items`, and under draft 7 it covers a tuple's elements too. */
function itemsBeside(head: JsonSchema[]): JsonSchema {
  const byText = new Map(head.map((item) => [JSON.stringify(item), item]));
  const { length } = [...byText.keys()].join();
  return length === 0 || length > MAX_REPEATED ? {} : anyOf([...byText.values()]);
}

function literal(values: Literal[]): JsonSchema {
  const [type, ...others] = new Set(values.map(typeOf));
  const allowed = values.length === 1 ? { const: values[0] } : { enum: values };
  return others.length === 0 ? { type, ...allowed } : allowed;
}

/** A key of type `never` is left out, unless it was read from a schema that publishes it. */
export function isPublished(field: Node): boolean {
  if (field.kind === "optional") return isPublished(field.inner);
  return field.kind !== "never" || field.notes?.not !== undefined;
}

export function publishedFields({ fields }: ObjectNode): [string, Node][] {
  return [...fields].filter(([, field]) => isPublished(field));
}

/** Gives each name that it is asked for once, and a numbered one after that. */
export function createNamer(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (counts.has(name)) {
      counts.set(wanted, counts.get(wanted)! + 1);
      name = wanted + counts.get(wanted);
    }
    counts.set(name, 1);
    return name;
  };
}

/** `names` gets each definition that is referred to, under a name of its own. */
export function createSchemaWriter(
  names = new Map<Definition, string>(),
): (node: Node) => JsonSchema {
  const nameFor = createNamer();

  function refer({ name, target }: NamedNode): string {
    return referenceTo(entryOf(names, target, () => nameFor(name)));
  }

  /** Keywords that no node models, pointing at definitions by their names here. */
  function unmodelled(
    json: JsonSchema | undefined,
    { definitionAt }: Node,
  ): JsonSchema | undefined {
    if (!json || !definitionAt) return json;
    return withReferences(json, (reference) => {
      const definition = definitionAt(reference);
      return definition && refer(definition);
    });
  }

  function object(node: ObjectNode): JsonSchema {
    const { patterns = [], rest, keys } = node;
    const published = publishedFields(node);
    const required = published.filter(([, field]) => !isOptional(field)).map(([key]) => key);
    const json: JsonSchema = { type: "object" };
    if (published.length > 0 || !rest || isNever(rest))
      json.properties = Object.fromEntries(published.map(([key, field]) => [key, write(field)]));
    if (required.length > 0) json.required = required;
    // Implied by `required`, but Ajv, which most clients use, overlooks a required "".
    if (required.includes("")) json.minProperties = required.length;
    if (patterns.length > 0) {
      const entries = patterns.map(([pattern, value]) => [pattern.source, write(value)]);
      json.patternProperties = Object.fromEntries(entries);
    }
    if (rest) json.additionalProperties = isNever(rest) ? false : write(rest);
    if (keys) {
      const named = published.length > 0 ? [literal(published.map(([key]) => key))] : [];
      json.propertyNames = anyOf([...named, write(keys)]);
    }
    return json;
  }

  function list(node: ListNode): JsonSchema {
    const head = node.head.map(write);
    const json: JsonSchema = { type: "array" };
    if (head.length > 0) json.prefixItems = head;
    // JSON Schema cannot count from the end, so a tail is published as further choices.
    json.items = node.rest ? anyOf([node.rest, ...node.tail].map(write)) : itemsBeside(head);
    if (!node.rest) json.maxItems = head.length;
    const least = minimumLength(node);
    if (least > 0) json.minItems = least;
    return json;
  }

  function own(node: Node): JsonSchema {
    switch (node.kind) {
      case "string":
      case "number":
      case "boolean":
      case "null":
        return { type: node.kind };
      case "unknown":
        return {};
      case "never":
        return { not: {} };
      case "conversion":
      case "foreign":
        return write(node.wire);
      case "opaque":
        return { ...unmodelled(node.json, node) };
      case "literal":
        return literal([...node.values]);
      case "optional":
        return write(node.inner);
      case "nullable":
        return anyOf([write(node.inner), { type: "null" }]);
      case "union": {
        const members = node.members.map(write);
        return node.isExclusive ? { oneOf: members } : anyOf(members);
      }
      case "object":
        return object(node);
      case "list":
        return list(node);
      case "named":
        return { $ref: refer(node) };
    }
  }

  function write(node: Node): JsonSchema {
    const json = own(node);
    for (const { name, value } of node.rules ?? []) {
      const bound = name === "pattern" ? value.source : value;
      if (name === "integer") json.type = name;
      else if (!(name in json)) json[name] = bound;
      else if (name === "minItems" || name === "maxItems")
        json[name] = Math[name === "minItems" ? "max" : "min"](json[name] as number, value);
      // Once from a property, and once from its alias.
      else json.allOf = [...((json.allOf as JsonSchema[]) ?? []), { [name]: bound }];
    }
    return Object.assign(json, unmodelled(node.notes, node));
  }

  return write;
}

/** A whole schema, with the definitions that it uses. */
export function toDocument(root: Node): JsonSchema {
  const names = new Map<Definition, string>();
  const write = createSchemaWriter(names);
  const schema = write(root);
  // Writing one may add others to the map.
  const written = Array.from(names, ([target, name]) => [name, write(target())]);
  return names.size > 0 ? { ...schema, $defs: Object.fromEntries(written) } : schema;
}
