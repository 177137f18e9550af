// The one reader of JSON Schema. Its tree only describes: the verdict stays with the schema's owner.
//
// Nothing is lost. A keyword that no node or rule models stays in the `notes` of a node of one
// type, and a schema that no such node can stand for is opaque. So unions, nullable nodes and names
// carry only prose, and a fold may look through them.

import type { JsonSchema } from "../base/descriptor.js";
import { isRecord, MAX_DEPTH, tooDeep, typeOf } from "../base/json.js";
import { FORMATS } from "./formats.js";
import { constrains, KEYWORDS_OF_TYPE, withReferences } from "./keywords.js";
import { createNamer, referenceTo } from "./json-schema.js";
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

/** Leaves only the prose. */
function takeConstraints(keywords: JsonSchema): JsonSchema {
  const names = Object.keys(keywords).filter(constrains);
  return Object.fromEntries(names.map((name) => [name, take(keywords, name)]));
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

function toRule(type: string, [name, bound]: [string, unknown]): Rule | undefined {
  // The formats that have a rule are all of strings.
  const applies = name === "format" ? type === "string" : KEYWORDS_OF_TYPE[type]!.includes(name);
  const value = applies && name in RULES ? toBound(name, bound) : undefined;
  return value === undefined ? undefined : ({ name, value } as Rule);
}

function takeRules(keywords: JsonSchema, type: string): Rule[] {
  const rules: Rule[] = type === "integer" ? [{ name: type, value: true }] : [];
  // A second pattern or bound stands in an `allOf`.
  const repeated = listOf(keywords.allOf)
    .flatMap((part) => Object.entries(toKeywords(part)))
    .map((entry) => toRule(type, entry));
  if (repeated.includes(undefined)) repeated.length = 0;
  else delete keywords.allOf;
  for (const entry of Object.entries(keywords)) {
    const rule = toRule(type, entry);
    if (!rule) continue;
    rules.push(rule);
    delete keywords[rule.name];
  }
  return [...rules, ...(repeated as Rule[])];
}

const both = (a: unknown, b: unknown): unknown =>
  a === undefined || b === undefined ? (a ?? b) : { allOf: [a, b] };

/** Keywords whose meaning depends on others beside them, in ways that `addPart` does not follow. */
const UNMERGEABLE = /^(nullable|patternProperties|unevaluated.*|if|then|else|m..Contains)$/;

/** Adds a part of an `allOf` to the sum of the others, unless that would change what either means. */
function addPart(sum: JsonSchema, part: JsonSchema): boolean {
  const { properties, additionalProperties, required, ...others } = part;
  if (
    (sum.items ?? sum.prefixItems) !== undefined &&
    (part.items ?? part.prefixItems) !== undefined
  )
    return false;
  for (const [name, value] of Object.entries(others)) {
    if (UNMERGEABLE.test(name)) return false;
    if (!(name in sum)) sum[name] = value;
    else if (constrains(name) && sum[name] !== value) return false;
  }
  if (required) sum.required = [...listOf(sum.required), ...listOf(required)];
  if (sum.properties ?? properties) {
    const ours = new Map(Object.entries(sum.properties ?? {}));
    const theirs = new Map(Object.entries(properties ?? {}));
    const fields = [...ours.keys(), ...theirs.keys()].map((key) => [
      key,
      both(ours.get(key) ?? sum.additionalProperties, theirs.get(key) ?? additionalProperties),
    ]);
    sum.properties = Object.fromEntries(fields);
  }
  if (additionalProperties !== undefined)
    sum.additionalProperties = both(sum.additionalProperties, additionalProperties);
  return true;
}

/** Throws a `RangeError` for a schema that is nested too deeply. */
export function fromJsonSchema(document: JsonSchema): Node {
  const definitions = new Map<unknown, NamedNode>();
  const targets = new Map<unknown, Node>();
  const nameFor = createNamer();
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
      const name = nameFor(stepsOf(reference)!.at(-1) ?? "Root");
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
    const refers: NamedNode[] = [];
    const json = withReferences(keywords, (reference) => {
      const definition = named(reference);
      if (definition) refers.push(definition);
      return definition && referenceTo(definition.name);
    });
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
    // A required key that is not named is bound by `additionalProperties`, or by some pattern.
    if (required.size === 0 || (!keywords.patternProperties && reads < MAX_READS)) {
      for (const key of required) fields.set(key, read(additional));
      delete keywords.required;
    }
    const patterns = Object.entries(take(keywords, "patternProperties") ?? {}).map(
      ([source, schema]) => [toMatcher(source) ?? { source, test: () => true }, read(schema)],
    );
    // In a tree, `keys` does not apply to the keys that are named.
    const allowsAnyKey = JSON.stringify(keywords.propertyNames) === '{"type":"string"}';
    const keys = fields.size === 0 || allowsAnyKey ? take(keywords, "propertyNames") : undefined;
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
    const taken = Object.entries(takeConstraints(keywords));
    const typed = Object.values(KEYWORDS_OF_TYPE).flat();
    const members = types.map((type) => {
      const own = taken.filter(
        ([name]) => KEYWORDS_OF_TYPE[type]!.includes(name) || !typed.includes(name),
      );
      return ofType(Object.fromEntries(own), type);
    });
    return noted(unionOf(members), keywords);
  }

  /** One schema that says what the parts of an `allOf`, a `$ref` and the rest say together. */
  function merged(schema: JsonSchema): JsonSchema | undefined {
    const sum: JsonSchema = {};
    const parts: unknown[] = [schema];
    for (const part of parts) {
      const { $ref, allOf, ...own } = toKeywords(part);
      if ($ref !== undefined) parts.push(targetOf($ref));
      for (const each of listOf(allOf)) parts.push(each);
      reads += 1 + Object.keys(sum.properties ?? {}).length;
      if (part === undefined || reads > MAX_READS || !addPart(sum, own)) return undefined;
    }
    return sum;
  }

  /** A union whose members each hold the constraints that stood beside it. */
  function distributed(schema: JsonSchema): JsonSchema | undefined {
    const keyword = "anyOf" in schema ? "anyOf" : "oneOf";
    const prose = { ...schema };
    const members = listOf(take(prose, keyword));
    const shared = takeConstraints(prose);
    const sums = members.map((member) => merged({ allOf: [shared, member] }));
    return sums.includes(undefined) ? undefined : { ...prose, [keyword]: sums };
  }

  function intersection(schema: JsonSchema): Node | undefined {
    if (merges === MAX_NESTED_MERGES) return undefined;
    const isUnion = !("$ref" in schema || "allOf" in schema);
    // An object stays one, where the alternatives only add to what it says of its keys.
    if (isUnion && schema.properties && !impliesType(schema, "object")) return undefined;
    const simpler = isUnion ? distributed(schema) : merged(schema);
    merges++;
    const node = simpler && read(simpler);
    merges--;
    return node;
  }

  /** A schema that is made of others, unless what stands beside them rules that out. */
  function composed(schema: JsonSchema): Node | undefined {
    const prose = { ...schema };
    const { $ref, ...others } = takeConstraints(prose);
    // Zod repeats a definition beside the reference to it, when that is refined.
    const isRepeated =
      $ref !== undefined &&
      JSON.stringify(others) === JSON.stringify(takeConstraints(toKeywords(targetOf($ref))));
    if (impliesType(schema, schema.type)) delete others.type;
    const [keyword, another] = isRepeated ? [] : Object.keys(others);
    if (keyword === undefined) {
      const definition = named($ref);
      return definition && noted(definition, prose);
    }
    const parts = listOf(others[keyword]);
    if ($ref ?? another) return intersection(schema);
    if (parts.length === 1) return noted(read(parts[0]), prose);
    if (keyword === "allOf") return intersection(schema);
    const members = parts.map(read);
    const isExclusive = keyword === "oneOf";
    return noted(isExclusive ? { kind: "union", members, isExclusive } : unionOf(members), prose);
  }

  function toNode(schema: JsonSchema): Node {
    const constraints = Object.keys(schema).filter(constrains);
    if (constraints.length === 0) return noted({ kind: "unknown" }, schema);
    if (JSON.stringify(schema.not) === "{}") {
      takeConstraints(schema);
      return { kind: "never", notes: { not: {}, ...schema } };
    }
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
