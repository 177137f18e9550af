// The one reader of JSON Schema. Its tree only describes: the verdict stays with the schema's owner.
//
// Nothing is lost. A keyword that no node or rule models stays in the `notes` of a node of one
// type, and a schema that no such node can stand for is opaque. So unions, nullable nodes and names
// carry only prose, and a fold may look through them.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord, MAX_DEPTH, tooDeep, typeOf } from "../base/json.js";
import { FORMATS } from "./formats.js";
import { constrains, KEYWORDS_OF_TYPE, subschemasOf } from "./keywords.js";
import { referenceTo } from "./json-schema.js";
import type { Literal, NamedNode, Node } from "./node.js";
import { RULES, type Matcher, type Rule } from "./rules.js";

/** Past this many alternatives for one value, a definition is opaque. */
const MAX_ALTERNATIVES = 10_000;
/** Merging an `allOf` copies definitions, so it stops at this nesting, or after this much work. */
const MAX_NESTED_MERGES = 3;
const MAX_READS = 100_000;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function toKeywords(schema: unknown): JsonSchema {
  if (!isRecord(schema)) return schema === false ? { not: {} } : {};
  const { $schema: _, $id: _id, $defs: _defs, definitions: _definitions, ...keywords } = schema;
  return keywords;
}

/** Removes a keyword, once a node says it. */
function take(keywords: JsonSchema, name: string): unknown {
  const value = keywords[name];
  delete keywords[name];
  return value;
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
  return typeof value === "number" ? value : undefined;
}

function takeRules(keywords: JsonSchema, type: string): Rule[] {
  const rules: Rule[] = type === "integer" ? [{ name: type, value: true }] : [];
  for (const name of KEYWORDS_OF_TYPE[type]!) {
    // The formats that have a rule are all of strings.
    const isRule = name in RULES && (name !== "format" || type === "string");
    const value = isRule ? toBound(name, keywords[name]) : undefined;
    if (value === undefined) continue;
    rules.push({ name, value } as Rule);
    delete keywords[name];
  }
  return rules;
}

/** Adds a part of an `allOf` to the sum of the others, unless that would change what either means. */
function addPart(sum: JsonSchema, part: JsonSchema): boolean {
  const isSimple = (name: string): boolean =>
    name in RULES || ["type", "required", "properties"].includes(name) || !constrains(name);
  const sides = [sum, part].map((side) => Object.keys(side).every(isSimple));
  if (!sides.includes(true)) return false;
  // Keywords such as `additionalProperties` depend on the `properties` beside them.
  if (sides.includes(false) && (sides[0] ? sum : part).properties) return false;
  for (const [name, value] of Object.entries(part)) {
    if (!(name in sum)) {
      sum[name] = value;
    } else if (name === "required") {
      sum[name] = [...listOf(sum[name]), ...listOf(value)];
    } else if (name === "properties") {
      const fields = new Map(Object.entries(sum[name] ?? {}));
      for (const [key, field] of Object.entries(value ?? {}))
        fields.set(key, fields.has(key) ? { allOf: [fields.get(key), field] } : field);
      sum[name] = Object.fromEntries(fields);
    } else if (constrains(name) && sum[name] !== value) {
      return false;
    }
  }
  return true;
}

/** Throws a `RangeError` for a schema that is nested too deeply. */
export function fromJsonSchema(document: JsonSchema): Node {
  const definitions = new Map<unknown, NamedNode>();
  const targets = new Map<unknown, Node>();
  const names = new Map<string, number>();
  const widths = new Map<unknown, number>();
  let depth = 0;
  let merges = 0;
  let reads = 0;

  /** The steps of a reference into this document. No other is followed. */
  function stepsOf(reference: unknown): string[] | undefined {
    if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
    const steps = reference.split("/").slice(1);
    return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  }

  function targetOf(reference: unknown): unknown {
    return stepsOf(reference)?.reduce<unknown>((holder, step) => {
      const decoded = step.replace(/%[2-7][\dA-F]/gi, decodeURIComponent);
      const key = [step, decoded].find((each) => Object.hasOwn(Object(holder), each));
      return key === undefined ? undefined : (holder as JsonSchema)[key];
    }, document);
  }

  function named(reference: unknown): NamedNode | undefined {
    const target = targetOf(reference);
    if (target === undefined) return undefined;
    if (!definitions.has(target)) {
      const wanted = stepsOf(reference)!.at(-1) ?? "Root";
      let name = wanted;
      while (names.has(name)) {
        names.set(wanted, names.get(wanted)! + 1);
        name = wanted + names.get(wanted);
      }
      names.set(name, 1);
      const order = definitions.size;
      definitions.set(target, { kind: "named", name, order, target: () => targets.get(target)! });
    }
    return definitions.get(target);
  }

  /** The schemas that apply to the same value as this one. */
  function partsOf(schema: unknown): unknown[] {
    const { $ref, anyOf, oneOf, allOf } = Object(schema) as JsonSchema;
    return [[targetOf($ref) ?? []].flat(), anyOf, oneOf, allOf].flatMap(listOf);
  }

  /** How many schemas a fold meets before it goes into the value. Infinite for a cycle. */
  function widthOf(schema: unknown, level = 0): number {
    if (!widths.has(schema)) {
      widths.set(schema, Infinity);
      if (level > MAX_DEPTH) return Infinity;
      const below = partsOf(schema).map((part) => widthOf(part, level + 1));
      const width = below.reduce((sum, each) => sum + each, 1);
      widths.set(schema, width);
    }
    return widths.get(schema)!;
  }

  function impliesType(schema: unknown, type: unknown): boolean {
    const parts = partsOf(schema);
    const holds = (part: unknown): boolean =>
      (Object(part) as JsonSchema).type === type || impliesType(part, type);
    return parts.length > 0 && parts.every(holds);
  }

  /** A copy of what is not modelled, whose references go by the names that are given here. */
  function kept(keywords: JsonSchema): [JsonSchema, Pick<Node, "refers">] {
    const json = JSON.parse(JSON.stringify(keywords)) as JsonSchema;
    const refers: NamedNode[] = [];
    const schemas = [json];
    for (const schema of schemas) {
      for (const [below] of subschemasOf(schema)) schemas.push(below);
      const definition = named(schema.$ref);
      if (!definition) continue;
      refers.push(definition);
      schema.$ref = referenceTo(definition.name);
    }
    return [json, refers.length > 0 ? { refers } : {}];
  }

  function opaque(keywords: JsonSchema): Node {
    const [json, refers] = kept(keywords);
    return { kind: "opaque", json, ...refers };
  }

  /** The node, with the keywords that were not taken. */
  function noted(node: Node, keywords: JsonSchema): Node {
    const left = Object.keys(keywords);
    if (left.length === 0) return node;
    const [notes, refers] = left.some(constrains) ? kept(keywords) : [keywords];
    return { ...node, ...refers, notes: { ...node.notes, ...notes } };
  }

  function object(keywords: JsonSchema): Node {
    const properties = take(keywords, "properties");
    const additional = take(keywords, "additionalProperties") ?? (properties ? undefined : true);
    const required = new Set(listOf(keywords.required) as string[]);
    const fields = new Map<string, Node>();
    for (const [key, schema] of Object.entries(properties ?? {})) {
      const inner = read(schema);
      fields.set(key, required.delete(key) ? inner : { kind: "optional", inner });
    }
    // A required key that is not named is still bound by `additionalProperties`.
    if (required.size === 0 || additional === undefined || additional === true) {
      for (const key of required) fields.set(key, { kind: "unknown" });
      delete keywords.required;
    }
    const patterns = Object.entries(take(keywords, "patternProperties") ?? {}).map(
      ([source, schema]) => [toMatcher(source) ?? { source, test: () => true }, read(schema)],
    );
    // In a tree, `keys` does not apply to the keys that are named.
    const keys = fields.size === 0 ? take(keywords, "propertyNames") : undefined;
    return {
      kind: "object",
      fields,
      rest: additional === undefined ? undefined : read(additional),
      patterns: patterns.length > 0 ? (patterns as [Matcher, Node][]) : undefined,
      keys: keys === undefined ? undefined : read(keys),
    };
  }

  function list(keywords: JsonSchema): Node {
    const isDraft7 = Array.isArray(keywords.items);
    const head = listOf(take(keywords, isDraft7 ? "items" : "prefixItems")).map(read);
    const items = take(keywords, isDraft7 ? "additionalItems" : "items");
    const { minItems = 0, maxItems = Infinity } = keywords as Record<string, number>;
    const isClosed = items === false || (head.length > 0 && maxItems <= head.length);
    if (head.length > 0 && minItems <= head.length) delete keywords.minItems;
    if (isClosed && maxItems >= head.length) delete keywords.maxItems;
    return {
      kind: "list",
      head: head.map((inner, at) => (at < minItems ? inner : { kind: "optional", inner })),
      rest: isClosed ? undefined : read(items),
      tail: [],
    };
  }

  function ofType(keywords: JsonSchema, type: string): Node {
    const kind = (type === "integer" ? "number" : type) as "number";
    const node =
      type === "object" ? object(keywords) : type === "array" ? list(keywords) : { kind };
    const rules = takeRules(keywords, type);
    return noted(rules.length > 0 ? { ...node, rules } : node, keywords);
  }

  /** Each member gets the constraints that bear on its type, and the union gets the prose. */
  function ofTypes(keywords: JsonSchema, types: string[]): Node {
    const constraints = Object.keys(keywords).filter(constrains);
    const taken = constraints.map((name) => [name, take(keywords, name)] as const);
    const typed = Object.values(KEYWORDS_OF_TYPE).flat();
    const members = types.map((type) => {
      const own = taken.filter(
        ([name]) => KEYWORDS_OF_TYPE[type]!.includes(name) || !typed.includes(name),
      );
      return ofType(Object.fromEntries(own), type);
    });
    return noted(unionOf(members), keywords);
  }

  function merged(schema: JsonSchema): Node | undefined {
    if (merges === MAX_NESTED_MERGES || reads > MAX_READS) return undefined;
    const sum: JsonSchema = {};
    const parts: unknown[] = [schema];
    for (const part of parts) {
      const { $ref, allOf, ...own } = toKeywords(part);
      reads += Object.keys(own.properties ?? sum).length;
      if ($ref !== undefined) parts.push(targetOf($ref));
      for (const each of listOf(allOf)) parts.push(each);
      if (part === undefined || !addPart(sum, own)) return undefined;
    }
    merges++;
    const node = read(sum);
    merges--;
    return node;
  }

  /** A schema that is made of others, unless what stands beside them rules that out. */
  function composed(schema: JsonSchema): Node | undefined {
    const keywords = { ...schema };
    if (impliesType(schema, schema.type)) delete keywords.type;
    const [only, other] = Object.keys(keywords).filter(constrains);
    const value = take(keywords, only!);
    const parts = listOf(value);
    let node: Node | undefined;
    if (other !== undefined || (only === "allOf" && parts.length > 1))
      return "$ref" in schema || "allOf" in schema ? merged(schema) : undefined;
    if (only === "$ref") node = named(value);
    else if (parts.length === 1) node = read(parts[0]);
    else if (only === "anyOf") node = unionOf(parts.map(read));
    else node = { kind: "union", members: parts.map(read), isExclusive: true };
    return node && noted(node, keywords);
  }

  function toNode(schema: JsonSchema): Node {
    const constraints = Object.keys(schema).filter(constrains);
    if (constraints.length === 0) return noted({ kind: "unknown" }, schema);
    if (JSON.stringify(schema.not) === "{}") return { kind: "never", notes: { not: {} } };
    // These look into the keywords beside them, or depend on where the schema stands.
    if (constraints.some((name) => /^(unevaluated|\$dynamic|\$recursive)/.test(name)))
      return opaque(schema);
    if (partsOf(schema).length > 0) {
      if (widthOf(schema) > MAX_ALTERNATIVES) return opaque(schema);
      const node = composed(schema);
      if (node) return node;
    }

    const { type, ...keywords } = schema;
    // OpenAPI's way to allow null.
    const given = [type ?? [], type && take(keywords, "nullable") ? "null" : []].flat();
    const types = [...new Set(given as string[])];
    if (types.some((each) => !Object.hasOwn(KEYWORDS_OF_TYPE, each))) return opaque(schema);
    const listing = "const" in schema ? "const" : "enum";
    const values = listing === "const" ? [schema.const] : listOf(schema.enum);
    const fits = (value: unknown): boolean =>
      types.length === 0 ||
      types.includes(typeOf(value)) ||
      (types.includes("integer") && Number.isInteger(value));
    if (values.some(fits) && values.every((value) => value !== Object(value))) {
      delete keywords[listing];
      const allowed = new Set(values.filter(fits) as Literal[]);
      const rules = type === "integer" ? { rules: takeRules({}, type) } : {};
      return noted({ kind: "literal", values: allowed, ...rules }, keywords);
    }
    if (types.length === 0) return opaque(schema);
    return types.length === 1 ? ofType(keywords, types[0]!) : ofTypes(keywords, types);
  }

  function read(schema: unknown): Node {
    if (++depth > 2 * MAX_DEPTH) throw tooDeep("The schema");
    reads++;
    const node = toNode(toKeywords(schema));
    depth--;
    return node;
  }

  const root = read(document);
  // Reading one definition may add others to the map.
  for (const target of definitions.keys()) targets.set(target, read(target));
  return root;
}

/** As emitted code would say it: a plain `null` at the end makes the others nullable. */
function unionOf(members: Node[]): Node {
  const last = members.at(-1)!;
  if (members.length === 1) return last;
  if (last.kind !== "null" || last.notes) return { kind: "union", members };
  return { kind: "nullable", inner: unionOf(members.slice(0, -1)) };
}
