// The one reader of JSON Schema. Its tree only describes: the verdict stays with the schema's owner.
//
// Nothing is lost. A keyword that no node or rule models stays in the `notes` of a node of one
// type, and a schema that no such node can stand for is opaque. So unions, nullable nodes and names
// carry only prose, and a fold may look through them.

import type { JsonSchema } from "../base/descriptor.js";
import { MAX_DEPTH, tooDeep, typeOf } from "../base/json.js";
import { createNamer, referenceTo } from "./json-schema.js";
import { constrains, KEYWORDS_OF_TYPE, TYPED_KEYWORDS, withReferences } from "./keywords.js";
import type { Literal, NamedNode, Node } from "./node.js";
import { intersected } from "./reading/intersect.js";
import { createLinks, stepsOf } from "./reading/links.js";
import { listOf, take, takeConstraints, takeRules, toKeywords, toMatcher } from "./reading/take.js";
import type { Matcher } from "./rules.js";

/** Past this many alternatives for one value, a schema is opaque. */
const MAX_ALTERNATIVES = 10_000;
/** A recursive type can be merged without end, so merging stops at this nesting. */
const MAX_NESTED_MERGES = 3;

/** Throws a `RangeError` for a schema that is nested too deeply. */
export function fromJsonSchema(document: JsonSchema): Node {
  const definitions = new Map<unknown, NamedNode>();
  const targets = new Map<unknown, Node>();
  const nameFor = createNamer();
  const links = createLinks(document);
  let depth = 0;
  let merges = 0;

  function named(reference: unknown): NamedNode | undefined {
    const target = links.targetOf(reference);
    if (target === undefined) return undefined;
    if (!definitions.has(target)) {
      const name = nameFor(stepsOf(reference)!.at(-1) ?? "Root");
      const order = definitions.size;
      definitions.set(target, { kind: "named", name, order, target: () => targets.get(target)! });
    }
    return definitions.get(target);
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
    if (
      required.size === 0 ||
      (!keywords.patternProperties && links.mayCopy(additional, required.size))
    ) {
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
    const members = types.map((type) => {
      const own = taken.filter(
        ([name]) => KEYWORDS_OF_TYPE[type]!.includes(name) || !TYPED_KEYWORDS.has(name),
      );
      return ofType(Object.fromEntries(own), type);
    });
    return noted(unionOf(members), keywords);
  }

  function intersection(schema: JsonSchema): Node | undefined {
    const simpler = merges < MAX_NESTED_MERGES ? intersected(schema, links) : undefined;
    merges++;
    const node = simpler && read(simpler);
    merges--;
    return node;
  }

  /** A schema that is made of others, unless what stands beside them rules that out. */
  function composed(schema: JsonSchema): Node | undefined {
    const prose = { ...schema };
    const { $ref, ...others } = takeConstraints(prose);
    if (others.type && links.impliesType(schema, others.type)) delete others.type;
    const [keyword, another] = Object.keys(others);
    if (keyword === undefined || links.repeatsTarget(schema)) {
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
    const width = links.widthOf(schema);
    if (width > MAX_ALTERNATIVES) return opaque(schema);
    const node = width > 1 ? composed(schema) : undefined;
    if (node) return node;

    const { type, ...keywords } = schema;
    const types = [...new Set(typeof type === "string" ? [type] : (listOf(type) as string[]))];
    // OpenAPI's way to allow null.
    if (type && take(keywords, "nullable") && !types.includes("null")) types.push("null");
    if (types.some((each) => !Object.hasOwn(KEYWORDS_OF_TYPE, each))) return opaque(schema);
    const literal = takeLiteral(keywords, types);
    if (literal) return noted(literal, keywords);
    if (types.length === 0) return opaque(schema);
    return types.length === 1 ? ofType(keywords, types[0]!) : ofTypes(keywords, types);
  }

  function read(schema: unknown): Node {
    if (++depth > 2 * MAX_DEPTH) throw tooDeep("The schema");
    const node = toNode(toKeywords(schema));
    depth--;
    return node;
  }

  const root = read(document);
  // Reading one definition may add others to the map.
  for (const target of definitions.keys()) targets.set(target, read(target));
  return root;
}

/** The listed values that are of these types, unless some are objects or lists. */
function takeLiteral(keywords: JsonSchema, types: string[]): Node | undefined {
  const keyword = "const" in keywords ? "const" : "enum";
  const listed = keyword === "const" ? [keywords.const] : listOf(keywords.enum);
  const values = listed.filter(
    (value) =>
      types.length === 0 ||
      types.includes(typeOf(value)) ||
      (types.includes("integer") && Number.isInteger(value)),
  );
  if (values.length === 0 || values.some((value) => value === Object(value))) return undefined;
  delete keywords[keyword];
  const node: Node = { kind: "literal", values: new Set(values as Literal[]) };
  return types.join() === "integer" ? { ...node, rules: [{ name: "integer", value: true }] } : node;
}

/** As emitted code would say it: a plain `null` at the end makes the others nullable. */
function unionOf(members: Node[]): Node {
  const either = (nodes: Node[]): Node =>
    nodes.length === 1 ? nodes[0]! : { kind: "union", members: nodes };
  const last = members.at(-1)!;
  if (members.length === 1 || last.kind !== "null" || last.notes) return either(members);
  return { kind: "nullable", inner: either(members.slice(0, -1)) };
}
