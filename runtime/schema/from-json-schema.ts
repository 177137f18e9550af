// Reads the JSON Schema that a schema library wrote. The tree only describes: the verdict stays
// with the library. A node takes the keywords that it models, and the others become its rules or
// its notes, so nothing is lost. For anyone else's schema, see reading/any-schema.ts.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord, typeOf } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { distributed, flattened, MAX_NESTED_MERGES, merged } from "./all-of.js";
import { FORMATS } from "./formats.js";
import { entryOf } from "./maps.js";
import type { Literal, NamedNode, Node } from "./node.js";
import { requiredIf } from "./rewrite.js";
import { RULES, type Matcher, type Rule } from "./rules.js";
import { keywordsOf, listOf, stepsOf, targetOf } from "./subschemas.js";

export type Read = (schema: unknown) => Node;
export type DefinitionAt = (reference: unknown) => NamedNode | undefined;
/** Gives a keyword's value, and keeps it out of the notes, since the node says it. */
type Take = (name: string) => unknown;

const SCALAR = /^(string|number|boolean|null)$/;
const HAS_RULES = /string|number|list|named/;

interface Options {
  /** Gives the function that reads each schema of the document. */
  readonly extend?: (readPlainly: Read, definitionAt: DefinitionAt) => Read;
  /** Zod writes the sides of an intersection as closed, though each takes the other's keys. */
  readonly poolsKeys?: boolean;
}

export function fromJsonSchema(document: JsonSchema, { extend, poolsKeys }: Options = {}): Node {
  const read = extend?.(readPlainly, definitionAt) ?? readPlainly;
  const definitions = new Map<unknown, NamedNode>();
  let merges = 0;

  function definitionAt(reference: unknown): NamedNode | undefined {
    const target = targetOf(document, reference);
    if (target === undefined) return undefined;
    return entryOf(definitions, target, (): NamedNode => {
      const name = stepsOf(reference as string).pop() ?? "Root";
      return { kind: "named", name, target: lazy(() => read(target)) };
    });
  }

  const readIfAny = (schema: unknown): Node | undefined =>
    schema === undefined ? undefined : read(schema);

  function object(schema: JsonSchema, take: Take): Node {
    const properties = take("properties");
    const patterns = take("patternProperties") as JsonSchema | undefined;
    const required = new Set(listOf(schema.required));
    const fields = new Map<string, Node>();
    for (const [key, field] of Object.entries(properties ?? {}))
      fields.set(key, requiredIf(required.delete(key), read(field)));
    if (required.size === 0) take("required");
    return {
      kind: "object",
      fields,
      rest: readIfAny(take("additionalProperties") ?? (properties ? undefined : true)),
      patterns:
        patterns &&
        Object.entries(patterns).map(([source, value]) => [
          toMatcher(source) ?? { source, test: () => true },
          read(value),
        ]),
      // In a tree, `keys` does not apply to the keys that are named.
      keys: fields.size === 0 ? readIfAny(take("propertyNames")) : undefined,
    };
  }

  function list(schema: JsonSchema, take: Take): Node {
    const { minItems = 0, maxItems = Infinity } = schema as Record<string, number>;
    const prefix = listOf(take("prefixItems"));
    const items = take("items");
    const { length } = prefix;
    const isClosed = items === false || (length > 0 && maxItems <= length);
    if (length > 0 && minItems <= length) take("minItems");
    if (isClosed && maxItems >= length) take("maxItems");
    return {
      kind: "list",
      head: prefix.map((item, at) => requiredIf(at < minItems, read(item))),
      rest: isClosed ? undefined : read(items),
      tail: [],
    };
  }

  /** A node for the keywords that say which kind of value this is. Undefined if none does. */
  function ofKind(schema: JsonSchema, take: Take): Node | undefined {
    if (JSON.stringify(schema.not) === "{}") return { kind: "never" };
    if (definitionAt(schema.$ref)) return definitionAt(take("$ref"));
    const type = take("type") === "integer" ? "number" : schema.type;
    const listing = "const" in schema ? "const" : "enum";
    const values = listing === "const" ? [schema.const] : listOf(schema.enum);
    const isLiteral = (value: unknown): boolean =>
      value !== Object(value) && (!type || type === typeOf(value));
    if (values.length > 0 && values.every(isLiteral)) {
      take(listing);
      return { kind: "literal", values: new Set(values as Literal[]) };
    }
    if (Array.isArray(type))
      return schema.anyOf ? undefined : union(type.map((each: unknown) => read({ type: each })));
    if (type === "object") return object(schema, take);
    // A list in `items` is a tuple of draft 7.
    if (type === "array" && !Array.isArray(schema.items)) return list(schema, take);
    if (type) return SCALAR.test(type as string) ? { kind: type as "string" } : undefined;
    const members = (name: string): Node[] => listOf(take(name)).map(read);
    if (schema.anyOf) return union(members("anyOf"));
    if (schema.oneOf) return { kind: "union", members: members("oneOf"), isExclusive: true };
    return listOf(schema.allOf).length === 1 ? members("allOf")[0] : undefined;
  }

  function intersection(schema: JsonSchema): Node | undefined {
    const { $ref, allOf, properties, required } = schema;
    // A lone part stays as it is, with its name, unless keys are added to it.
    const hasParts = listOf(allOf).length > 1 || ((properties ?? required) && ($ref ?? allOf));
    if (merges === MAX_NESTED_MERGES) return undefined;
    const simpler = hasParts ? merged(flattened(schema, document), poolsKeys) : distributed(schema);
    merges++;
    const node = simpler && read(simpler);
    merges--;
    return node;
  }

  function readPlainly(given: unknown): Node {
    const schema = isRecord(given) ? given : keywordsOf(given);
    const sum = intersection(schema);
    if (sum) return sum;
    const taken = ["$schema", "$id", "$defs", "definitions"];
    const node = ofKind(schema, (name) => {
      taken.push(name);
      return schema[name];
    });
    if (!node) return { kind: "unknown", notes: keywordsOf(schema), definitionAt };

    let rules = node.rules ?? [];
    let notes = node.notes;
    if (schema.type === "integer") rules = [...rules, { name: "integer", value: true }];
    for (const name in schema) {
      if (taken.includes(name)) continue;
      const more = HAS_RULES.test(node.kind) && rulesFor(name, schema[name]);
      if (more) rules = [...rules, ...more];
      else notes = { ...notes, [name]: schema[name] };
    }
    if (!notes && rules.length === 0) return node;
    return { ...node, rules: rules.length > 0 ? rules : undefined, notes, definitionAt };
  }

  return read(document);
}

/** As emitted code would say it: a plain `null` at the end makes the others nullable. */
function union(members: Node[]): Node {
  const last = members.at(-1);
  if (members.length === 1) return last!;
  if (last?.kind !== "null" || last.notes) return { kind: "union", members };
  return { kind: "nullable", inner: union(members.slice(0, -1)) };
}

function toMatcher(source: string): Matcher | undefined {
  try {
    const pattern = new RegExp(source, "u");
    return { source, test: (text) => pattern.test(text) };
  } catch {
    return undefined;
  }
}

function toBound(name: string, value: unknown): unknown {
  if (name === "pattern") return typeof value === "string" ? toMatcher(value) : undefined;
  if (name === "format") return Object.hasOwn(FORMATS, value as string) ? value : undefined;
  if (name === "uniqueItems") return value === true || undefined;
  return Object.hasOwn(RULES, name) && typeof value === "number" ? value : undefined;
}

/** The rules that say what a keyword does, if there are any. */
function rulesFor(name: string, written: unknown): Rule[] | undefined {
  if (name === "allOf") {
    // A second pattern or bound stands there.
    const entries = listOf(written).flatMap((part) => Object.entries(keywordsOf(part)));
    const rules = entries.map((entry) => rulesFor(...entry));
    return rules.includes(undefined) ? undefined : (rules.flat() as Rule[]);
  }
  const value = toBound(name, written);
  return value === undefined ? undefined : [{ name, value } as Rule];
}
