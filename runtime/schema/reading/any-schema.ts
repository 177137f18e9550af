// Reads anyone's JSON Schema: another draft's, OpenAPI's, or a hostile one. Each schema is put in
// the plain form that from-json-schema.ts reads, or else is opaque.
//
// In these trees a constraint stands only on a node of one type. Unions, nullable nodes, names and
// `unknown` carry nothing but prose, so a fold may look through them.

import type { JsonSchema } from "../../base/descriptor.js";
import { MAX_DEPTH, tooDeep, typeOf } from "../../base/json.js";
import { MAX_NESTED_MERGES } from "../all-of.js";
import { fromJsonSchema, type DefinitionAt, type Read } from "../from-json-schema.js";
import { KEYWORDS_OF_TYPE, take, takeConstraints, TYPED_KEYWORDS } from "../keywords.js";
import type { Node, ObjectNode } from "../node.js";
import { requiredIf } from "../rewrite.js";
import { RULES } from "../rules.js";
import { keywordsOf, listOf } from "../subschemas.js";
import { intersected } from "./intersect.js";
import { createLinks, type Links } from "./links.js";

/** Past this many alternatives for one value, a schema is opaque. */
const MAX_ALTERNATIVES = 10_000;
/** These look into the keywords beside them, or depend on where the schema stands. */
const NOT_LOCAL = /^(unevaluated|\$dynamic|\$recursive)/;

/** Makes an object's fields from their schemas. It may put off reading them. */
export type ToFields = (
  schemas: JsonSchema,
  readField: (key: string) => Node,
  required: ReadonlySet<string>,
) => ReadonlyMap<string, Node>;

const allFields: ToFields = (schemas, readField) =>
  new Map(Object.keys(schemas).map((key) => [key, readField(key)]));

/** How many schemas, and how many merged ones, stand around the one that is being read. */
interface Nesting {
  readonly depth: number;
  readonly merges: number;
}

class Reader {
  readonly #links: Links;
  #nesting: Nesting = { depth: 0, merges: 0 };

  constructor(
    readonly document: JsonSchema,
    readonly toFields: ToFields,
    readonly readPlainly: Read,
    readonly definitionAt: DefinitionAt,
  ) {
    this.#links = createLinks(document);
  }

  read(schema: unknown, { depth, merges } = this.#nesting): Node {
    if (depth >= 2 * MAX_DEPTH) throw tooDeep("The schema");
    const prose = keywordsOf(schema);
    const constraints = takeConstraints(prose);
    const outer = this.#nesting;
    this.#nesting = { depth: depth + 1, merges };
    try {
      return this.#noted(this.#modelled(constraints) ?? this.#opaque(constraints), prose);
    } finally {
      this.#nesting = outer;
    }
  }

  #noted(node: Node, keywords: JsonSchema): Node {
    if (Object.keys(keywords).length === 0) return node;
    return { ...node, notes: { ...node.notes, ...keywords }, definitionAt: this.definitionAt };
  }

  #opaque(json: JsonSchema): Node {
    return { kind: "opaque", json, definitionAt: this.definitionAt };
  }

  #modelled(schema: JsonSchema): Node | undefined {
    const names = Object.keys(schema);
    if (names.length === 0) return { kind: "unknown" };
    if (JSON.stringify(schema.not) === "{}") return this.readPlainly(false);
    if (names.some((name) => NOT_LOCAL.test(name))) return undefined;
    const width = this.#links.widthOf(schema);
    if (width > MAX_ALTERNATIVES) return undefined;
    return (width > 1 ? this.#composed(schema) : undefined) ?? this.#typed(schema);
  }

  /** A schema that is made of others, unless what stands beside them rules that out. */
  #composed(schema: JsonSchema): Node | undefined {
    const { $ref, ...others } = schema;
    if (others.type && this.#links.impliesType(schema, others.type)) delete others.type;
    const [keyword, another] = Object.keys(others);
    if (keyword === undefined || this.#links.repeatsTarget(schema)) return this.definitionAt($ref);
    if ($ref ?? another) return this.#intersection(schema);
    const parts = listOf(others[keyword]);
    if (parts.length === 1) return this.read(parts[0]);
    return keyword === "allOf" ? this.#intersection(schema) : this.readPlainly(others);
  }

  #intersection(schema: JsonSchema): Node | undefined {
    const { depth, merges } = this.#nesting;
    if (merges === MAX_NESTED_MERGES) return undefined;
    const simpler = intersected(schema, this.document, this.#links);
    return simpler && this.read(simpler, { depth, merges: merges + 1 });
  }

  #typed({ type, ...keywords }: JsonSchema): Node | undefined {
    const types = [...new Set(typeof type === "string" ? [type] : (listOf(type) as string[]))];
    // OpenAPI's way to allow null.
    if (type && take(keywords, "nullable") && !types.includes("null")) types.push("null");
    if (types.some((each) => !Object.hasOwn(KEYWORDS_OF_TYPE, each))) return undefined;
    const literal = this.#takeLiteral(keywords, types);
    if (literal) return this.#noted(literal, keywords);
    if (types.length < 2) return types[0] ? this.#ofType(keywords, types[0]) : undefined;
    const anyOf = types.map((each) => ({ ...withoutOtherTypes(keywords, each), type: each }));
    return this.readPlainly({ anyOf });
  }

  /** The listed values that are of these types, unless some are objects or lists. */
  #takeLiteral(keywords: JsonSchema, types: string[]): Node | undefined {
    const listing = "const" in keywords ? "const" : "enum";
    const listed = listing === "const" ? [keywords.const] : listOf(keywords.enum);
    const values = listed.filter(
      (value) =>
        types.length === 0 ||
        types.includes(typeOf(value)) ||
        (types.includes("integer") && Number.isInteger(value)),
    );
    if (values.length === 0 || values.some((value) => value === Object(value))) return undefined;
    delete keywords[listing];
    return this.readPlainly({
      enum: values,
      ...(types.join() === "integer" && { type: "integer" }),
    });
  }

  /** Only what is about this type can become a part of the node. The rest is noted. */
  #ofType(keywords: JsonSchema, type: string): Node {
    // The formats that have a rule are all of strings.
    const isOwn = (name: string): boolean =>
      name === "format" ? type === "string" : KEYWORDS_OF_TYPE[type]!.includes(name);
    const own: JsonSchema = { type };
    for (const name of Object.keys(keywords).filter(isOwn)) own[name] = take(keywords, name);
    if (type === "object") return this.#noted(this.#object(own), keywords);
    const repeated = listOf(keywords.allOf).flatMap((part) => Object.keys(keywordsOf(part)));
    if (keywords.allOf && repeated.every((name) => isOwn(name) && name in RULES))
      own.allOf = take(keywords, "allOf");
    if (Array.isArray(own.items)) {
      // A tuple of draft 7.
      own.prefixItems = own.items;
      own.items = take(own, "additionalItems");
    }
    return this.#noted(this.readPlainly(own), keywords);
  }

  #object({ properties, ...keywords }: JsonSchema): Node {
    const rest = keywords.additionalProperties ?? true;
    const required = new Set(listOf(keywords.required) as string[]);
    let schemas = (properties ?? {}) as JsonSchema;
    // A required key that is not named is bound by `additionalProperties`, or by some pattern.
    const unnamed = [...required].filter((key) => !Object.hasOwn(schemas, key));
    if (unnamed.length === 0) {
      delete keywords.required;
    } else if (!keywords.patternProperties && this.#links.mayCopy(rest, unnamed.length)) {
      schemas = { ...schemas, ...Object.fromEntries(unnamed.map((key) => [key, rest])) };
      delete keywords.required;
    }

    // In a tree, `keys` does not apply to the keys that are named.
    const { propertyNames = { type: "string" } } = keywords;
    const notes: JsonSchema = {};
    if (JSON.stringify(propertyNames) !== '{"type":"string"}' && Object.keys(schemas).length > 0)
      notes.propertyNames = take(keywords, "propertyNames");

    const nesting = this.#nesting;
    const readField = (key: string): Node =>
      requiredIf(required.has(key), this.read(schemas[key], nesting));
    const fields = this.toFields(schemas, readField, required);
    const shell = this.readPlainly({ ...keywords, properties: properties && {} }) as ObjectNode;
    return this.#noted({ ...shell, fields }, notes);
  }
}

function withoutOtherTypes(keywords: JsonSchema, type: string): JsonSchema {
  const applies = ([name]: [string, unknown]): boolean =>
    KEYWORDS_OF_TYPE[type]!.includes(name) || !TYPED_KEYWORDS.has(name);
  return Object.fromEntries(Object.entries(keywords).filter(applies));
}

/** Throws a `RangeError` where a schema is nested too deeply. */
export function fromAnySchema(document: JsonSchema, toFields = allFields): Node {
  return fromJsonSchema(document, {
    extend(readPlainly, definitionAt) {
      const reader = new Reader(document, toFields, readPlainly, definitionAt);
      return (schema) => reader.read(schema);
    },
  });
}
