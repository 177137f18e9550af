// The one writer of JSON Schema for inferred tools. It leaves out what Zod's would add at a cost
// in tokens: patterns beside formats, and the safe-integer bounds.

import { anyOf, type Described } from "./root.js";
import type { JsonSchema } from "../base/descriptor.js";
import { isNever, isOptional, minimumLength } from "./node.js";
import type { ListNode, Literal, NamedNode, Node, ObjectNode } from "./node.js";

function literal(values: Literal[]): JsonSchema {
  const [type, ...others] = new Set(
    values.map((value) => (value === null ? "null" : typeof value)),
  );
  const allowed = values.length === 1 ? { const: values[0] } : { enum: values };
  return others.length === 0 ? { type, ...allowed } : allowed;
}

export function referenceTo(name: string): string {
  return `#/$defs/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** A key of type `never` is left out, unless it was read from a schema that publishes it. */
function isPublished(field: Node): boolean {
  if (field.kind === "optional") return isPublished(field.inner);
  return field.kind !== "never" || field.notes?.not !== undefined;
}

export function toJsonSchema(root: Node): Described {
  const named = new Map<string, NamedNode>();

  function object({ fields, patterns = [], rest, keys }: ObjectNode): JsonSchema {
    const published = [...fields].filter(([, field]) => isPublished(field));
    const required = published.filter(([, field]) => !isOptional(field)).map(([key]) => key);
    const json: JsonSchema = { type: "object" };
    if (published.length > 0 || !rest)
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
      const names = published.length > 0 ? [literal(published.map(([key]) => key))] : [];
      json.propertyNames = anyOf([...names, write(keys)]);
    }
    return json;
  }

  function list(node: ListNode): JsonSchema {
    const { head, rest, tail } = node;
    const json: JsonSchema = { type: "array" };
    if (head.length > 0) json.prefixItems = head.map(write);
    // JSON Schema cannot count from the end, so a tail is published as further choices.
    if (rest) json.items = anyOf([rest, ...tail].map(write));
    else json.maxItems = head.length;
    if (minimumLength(node) > 0) json.minItems = minimumLength(node);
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
        return { ...node.json };
      case "literal":
        return literal([...node.values]);
      case "optional":
        return write(node.inner);
      case "nullable":
        return anyOf([write(node.inner), { type: "null" }]);
      case "union":
        return node.isExclusive
          ? { oneOf: node.members.map(write) }
          : anyOf(node.members.map(write));
      case "object":
        return object(node);
      case "list":
        return list(node);
      case "named":
        named.set(node.name, node);
        return { $ref: referenceTo(node.name) };
    }
  }

  function write(node: Node): JsonSchema {
    const json = own(node);
    for (const definition of node.refers ?? []) named.set(definition.name, definition);
    for (const { name, value } of node.rules ?? []) {
      const bound = name === "pattern" ? value.source : value;
      if (name === "integer") json.type = name;
      else if (!(name in json)) json[name] = bound;
      else if (name === "minItems" || name === "maxItems")
        json[name] = Math[name === "minItems" ? "max" : "min"](json[name] as number, value);
      // Once from a property, and once from its alias.
      else json.allOf = [...((json.allOf as JsonSchema[]) ?? []), { [name]: bound }];
    }
    return Object.assign(json, node.notes);
  }

  const schema = write(root);
  const defs: [number, string, JsonSchema][] = [];
  for (const { order, name, target } of named.values()) defs.push([order, name, write(target())]);
  defs.sort(([a], [b]) => a - b);
  return { schema, defs: Object.fromEntries(defs.map(([, ...entry]) => entry)) };
}
