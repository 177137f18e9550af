// Model APIs want one plain object at the root of a schema: no `$ref` and no `anyOf`.

import { isRecord } from "../base/json.js";
import type { Direction } from "./node.js";
import type { JsonSchema } from "../base/descriptor.js";

export type Defs = Record<string, JsonSchema>;

export interface Described {
  readonly schema: JsonSchema;
  readonly defs: Defs;
}

interface ObjectSchema {
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | false;
  patternProperties?: Record<string, JsonSchema>;
  description?: string;
}

const PREFIX = "#/$defs/";

function hasOnly(schema: JsonSchema, keyword: string): boolean {
  return keyword in schema && Object.keys(schema).length === 1;
}

export function anyOf(schemas: readonly JsonSchema[]): JsonSchema {
  const members = schemas.flatMap<JsonSchema>((schema) =>
    hasOnly(schema, "anyOf") ? (schema.anyOf as JsonSchema[]) : schema,
  );
  if (members.length === 1) return members[0] as JsonSchema;
  if (!members.every((member) => hasOnly(member, "type"))) return { anyOf: members };
  const types = [...new Set(members.flatMap((member) => member.type))];
  return { type: types.length === 1 ? types[0] : types };
}

export function distinct(schemas: JsonSchema[]): JsonSchema[] {
  return [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
}

export function defName(reference: unknown): string | undefined {
  if (typeof reference !== "string" || !reference.startsWith(PREFIX)) return undefined;
  return reference.slice(PREFIX.length).replaceAll("~1", "/").replaceAll("~0", "~");
}

export function resolve(schema: JsonSchema, defs: Defs): JsonSchema {
  const { $ref, ...siblings } = schema;
  const target = defs[defName($ref) ?? ""];
  return target ? { ...resolve(target, defs), ...siblings } : schema;
}

/** The root with its own `$ref` written out, and the definitions that it still uses. */
export function inlineRoot(schema: JsonSchema, defs: Defs): JsonSchema {
  if (Object.keys(defs).length === 0) return schema;
  const root = resolve(schema, defs);
  const used = new Set<string>();
  const pending: unknown[] = [root];
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    for (const child of Object.values(value)) pending.push(child);
    const name = isRecord(value) ? defName(value.$ref) : undefined;
    if (name === undefined || used.has(name)) continue;
    used.add(name);
    pending.push(defs[name]);
  }
  const kept = Object.entries(defs).filter(([name]) => used.has(name));
  return kept.length > 0 ? { ...root, $defs: Object.fromEntries(kept) } : root;
}

function membersOf(schema: JsonSchema, defs: Defs): JsonSchema[] {
  const resolved = resolve(schema, defs);
  const members = resolved.anyOf as JsonSchema[] | undefined;
  return members?.flatMap((member) => membersOf(member, defs)) ?? [resolved];
}

export function literalsOf(schema: JsonSchema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
}

/** One schema for a key that several members declare. */
function merge(schemas: JsonSchema[]): JsonSchema {
  const descriptions = new Set(schemas.flatMap((schema) => schema.description ?? []));
  const bare = distinct(schemas.map(({ description: _, ...schema }) => schema));
  const { type } = bare[0] ?? {};
  const isEnum =
    bare.length > 1 && bare.every((schema) => schema.type === type && literalsOf(schema));
  const merged = isEnum
    ? { ...(type !== undefined && { type }), enum: [...new Set(bare.flatMap(literalsOf))] }
    : anyOf(bare);
  return descriptions.size > 0 ? { ...merged, description: [...descriptions].join("\n") } : merged;
}

function describeAlternatives(members: ObjectSchema[], defs: Defs): string {
  const signatures = members.map(({ properties = {}, required = [] }) =>
    Object.entries(properties).map(([key, schema]) => {
      const values = literalsOf(resolve(schema, defs));
      const name = required.includes(key) ? key : `${key}?`;
      if (!values || values.length > 4) return name;
      return `${name}: ${values.map((value) => JSON.stringify(value)).join(" | ")}`;
    }),
  );
  const isShared = (field: string): boolean => signatures.every((fields) => fields.includes(field));
  const lines = signatures.map((fields, index) => {
    const own = fields.filter((field) => !isShared(field));
    const description = members[index]?.description;
    return `- { ${own.join(", ")} }${description ? ` ${description}` : ""}`;
  });
  return `Besides the keys that they share, send the keys of one alternative:\n${[...new Set(lines)].join("\n")}`;
}

function extraKeySchemas(member: ObjectSchema): JsonSchema[] {
  const { additionalProperties, patternProperties = {} } = member;
  return [
    ...(additionalProperties ? [additionalProperties] : []),
    ...Object.values(patternProperties),
  ];
}

function flatten(members: ObjectSchema[], defs: Defs): JsonSchema {
  const keys = [...new Set(members.flatMap((member) => Object.keys(member.properties ?? {})))];
  const properties = keys.map((key) => {
    const schemas = members.flatMap(({ properties: named = {}, ...member }) =>
      Object.hasOwn(named, key) ? [named[key] as JsonSchema] : extraKeySchemas(member),
    );
    return [key, merge(schemas)];
  });
  const required = keys.filter((key) => members.every((member) => member.required?.includes(key)));
  const extras = members.flatMap(extraKeySchemas);
  const checksExtras = members.every((member) => "additionalProperties" in member);
  return {
    type: "object",
    description: describeAlternatives(members, defs),
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    // Said even where anything goes, so that a provider's strict mode does not close the object.
    ...(extras.length > 0 && { additionalProperties: checksExtras ? merge(extras) : {} }),
  };
}

/** Gives a union of objects an object root. An input is flattened; the parser still has the union. */
export function objectRoot(schema: JsonSchema, defs: Defs, direction: Direction): JsonSchema {
  const members = membersOf(schema, defs);
  if (members.length < 2 || members.some((member) => member.type !== "object")) return schema;
  return direction === "input"
    ? flatten(members, defs)
    : { type: "object", ...resolve(schema, defs) };
}
