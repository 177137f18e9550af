// Reads the JSON Schema that a schema library wrote. The tree only describes: the verdict stays
// with the library. A node takes the keywords that it models out of a copy of its schema, and the
// others become its notes, so nothing is lost. For anyone else's schema, see reading/any-schema.ts.

import type { JsonSchema } from "../base/descriptor.js";
import { typeOf } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { distributed, MAX_NESTED_MERGES, merged, flattened } from "./all-of.js";
import { FORMATS } from "./formats.js";
import type { Literal, NamedNode, Node } from "./node.js";
import { requiredIf } from "./rewrite.js";
import { RULES, type Matcher, type Rule } from "./rules.js";
import { keywordsOf, listOf, stepsOf, targetOf } from "./subschemas.js";

export type Read = (schema: unknown) => Node;
/** Adds keywords to a node's notes. */
export type Noted = (node: Node, keywords: JsonSchema) => Node;

const SCALAR = /^(string|number|boolean|null)$/;

/** With `extend`, each schema of the document is read by the function that it gives. */
export function fromJsonSchema(
  document: JsonSchema,
  extend?: (readPlainly: Read, noted: Noted) => Read,
): Node {
  const read = extend?.(readPlainly, noted) ?? readPlainly;
  const definitions = new Map<unknown, NamedNode>();
  let merges = 0;

  function definitionAt(reference: unknown): NamedNode | undefined {
    const target = targetOf(document, reference);
    if (target !== undefined && !definitions.has(target)) {
      const name = stepsOf(reference as string).pop() ?? "Root";
      definitions.set(target, { kind: "named", name, order: 0, target: lazy(() => read(target)) });
    }
    return definitions.get(target);
  }

  function noted(node: Node, keywords: JsonSchema): Node {
    if (isEmpty(keywords)) return node;
    return { ...node, notes: { ...node.notes, ...keywords }, definitionAt };
  }

  const readIfAny = (schema: unknown): Node | undefined =>
    schema === undefined ? undefined : read(schema);

  function object(keywords: JsonSchema): Node {
    const properties = take(keywords, "properties");
    const patterns = take(keywords, "patternProperties") as JsonSchema | undefined;
    const required = new Set(listOf(keywords.required));
    const fields = new Map<string, Node>();
    for (const [key, schema] of Object.entries(properties ?? {}))
      fields.set(key, requiredIf(required.delete(key), read(schema)));
    if (required.size === 0) delete keywords.required;
    return {
      kind: "object",
      fields,
      rest: readIfAny(take(keywords, "additionalProperties") ?? (properties ? undefined : true)),
      patterns:
        patterns &&
        Object.entries(patterns).map(([source, schema]) => [
          toMatcher(source) ?? { source, test: () => true },
          read(schema),
        ]),
      // In a tree, `keys` does not apply to the keys that are named.
      keys: fields.size === 0 ? readIfAny(take(keywords, "propertyNames")) : undefined,
    };
  }

  function list(keywords: JsonSchema): Node {
    const { minItems = 0, maxItems = Infinity } = keywords as Record<string, number>;
    const prefix = listOf(take(keywords, "prefixItems"));
    const items = take(keywords, "items");
    const { length } = prefix;
    const isClosed = items === false || (length > 0 && maxItems <= length);
    if (length > 0 && minItems <= length) delete keywords.minItems;
    if (isClosed && maxItems >= length) delete keywords.maxItems;
    return {
      kind: "list",
      head: prefix.map((schema, at) => requiredIf(at < minItems, read(schema))),
      rest: isClosed ? undefined : read(items),
      tail: [],
    };
  }

  /** As emitted code would say it: a plain `null` at the end makes the others nullable. */
  function union(members: Node[]): Node {
    const last = members.at(-1);
    if (members.length === 1) return last!;
    if (last?.kind !== "null" || last.notes) return { kind: "union", members };
    return { kind: "nullable", inner: union(members.slice(0, -1)) };
  }

  /** Takes what says which kind of value this is. Undefined if nothing does. */
  function takeKind(keywords: JsonSchema): Node | undefined {
    if (JSON.stringify(keywords.not) === "{}") return { kind: "never" };
    if (keywords.$ref) return definitionAt(take(keywords, "$ref"));
    const written = take(keywords, "type");
    const type = written === "integer" ? "number" : written;
    const listing = "const" in keywords ? "const" : "enum";
    const values = listing === "const" ? [keywords.const] : listOf(keywords.enum);
    const isLiteral = (value: unknown): boolean =>
      value !== Object(value) && (!type || type === typeOf(value));
    if (values.length > 0 && values.every(isLiteral)) {
      delete keywords[listing];
      return { kind: "literal", values: new Set(values as Literal[]) };
    }
    if (Array.isArray(type))
      return keywords.anyOf ? undefined : union(type.map((each: unknown) => read({ type: each })));
    if (type === "object") return object(keywords);
    // A list in `items` is a tuple of draft 7.
    if (type === "array" && !Array.isArray(keywords.items)) return list(keywords);
    if (type) return SCALAR.test(type as string) ? { kind: type as "string" } : undefined;
    const members = (name: string): Node[] => listOf(take(keywords, name)).map(read);
    if (keywords.anyOf) return union(members("anyOf"));
    if (keywords.oneOf) return { kind: "union", members: members("oneOf"), isExclusive: true };
    return listOf(keywords.allOf).length === 1 ? members("allOf")[0] : undefined;
  }

  function intersection(keywords: JsonSchema): Node | undefined {
    const { $ref, allOf, properties, required } = keywords;
    // A lone part stays as it is, with its name, unless keys are added to it.
    const hasParts = listOf(allOf).length > 1 || ((properties ?? required) && ($ref ?? allOf));
    if (!hasParts || merges === MAX_NESTED_MERGES) return undefined;
    const sum = merged(flattened(keywords, document));
    merges++;
    const node = sum && read(distributed(sum));
    merges--;
    return node;
  }

  function readPlainly(schema: unknown): Node {
    const keywords = keywordsOf(schema);
    const sum = intersection(keywords);
    if (sum) return sum;
    const rules: Rule[] = keywords.type === "integer" ? [{ name: "integer", value: true }] : [];
    const node = takeKind(keywords);
    if (!node) return noted({ kind: "unknown" }, keywordsOf(schema));
    rules.push(...(node.rules ?? []), ...takeRules(keywords));
    return noted(rules.length > 0 ? { ...node, rules } : node, keywords);
  }

  return read(document);
}

const isEmpty = (keywords: JsonSchema): boolean => Object.keys(keywords).length === 0;

/** Removes a keyword, once a node says it. */
export function take(keywords: JsonSchema, name: string): unknown {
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
  return Object.hasOwn(RULES, name) && typeof value === "number" ? value : undefined;
}

function takeRules(keywords: JsonSchema): Rule[] {
  const rules: Rule[] = [];
  for (const name in keywords) {
    const value = toBound(name, keywords[name]);
    if (value === undefined) continue;
    rules.push({ name, value } as Rule);
    delete keywords[name];
  }
  if (!keywords.allOf) return rules;
  // A second pattern or bound stands in an `allOf`.
  const parts = listOf(keywords.allOf).map(keywordsOf);
  const repeated = parts.flatMap(takeRules);
  if (!parts.every(isEmpty)) return rules;
  delete keywords.allOf;
  return [...rules, ...repeated];
}
