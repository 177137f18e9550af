// Rewrites a published schema into a provider's strict subset.
//
// Each step takes a list of schemas that must all hold, so `allOf`, and keywords beside `$ref` or
// `anyOf`, need no case of their own.

import type { JsonSchema } from "../base/descriptor.js";
import { typeOf } from "../base/json.js";
import type { StrictDialect } from "./dialects.js";
import { constraintsOn, restate, split, type Path, type Report } from "./keywords.js";
import { unusedName } from "./names.js";
import { allowsNothing, conjunctsOf, definitionName, isEmpty, rangeOf } from "./published.js";
import type { Given, Schema } from "./published.js";
import { ENCODING, NotStrict, NULL_IS_ABSENT, PATH } from "./wire.js";
import { takesNull, TARGET, type Wire } from "./wire.js";

interface Field {
  key: string;
  wire: Wire;
  isOptional?: boolean;
}

/** They can declare keys and items where this rewriter does not look. */
const UNREADABLE = /^(if|dependentSchemas|unevaluated\w+|\$dynamicRef)$/;
/** Intersections of unions multiply, and recursive ones never end. */
const [MAX_STEPS, MAX_NESTING] = [150_000, 250];

const never = (): Wire => ({ anyOf: [] });
const isNever = (wire: Wire): boolean => wire.anyOf?.length === 0;

class Rewriter {
  readonly #definitions = new Map<string, { name: string; wire?: Wire }>();
  readonly #names = new Set<string>();
  /** Work that must see through references, and so waits until every definition is written. */
  readonly #fills: (() => void)[] = [];
  #steps = 0;
  #nesting = 0;

  constructor(
    readonly published: JsonSchema,
    readonly dialect: StrictDialect,
    readonly report: Report,
  ) {}

  root(): Wire {
    const { $defs: _, ...schema } = this.published;
    const root = this.#convert([schema], []);
    if (root.type !== "object") throw new NotStrict("its root is not one object");
    for (const fill of this.#fills) fill();
    const definitions = [...this.#definitions.values()].map(({ name, wire }) => [name, wire]);
    return definitions.length > 0 ? { ...root, $defs: Object.fromEntries(definitions) } : root;
  }

  #convert(given: Given[], path: Path): Wire {
    const schemas = given.flatMap(conjunctsOf);
    this.#steps += schemas.length + 1;
    if (this.#steps > MAX_STEPS || ++this.#nesting > MAX_NESTING)
      throw new NotStrict("it is too large when written out", path.slice(0, 10));
    const unreadable = schemas.flatMap(Object.keys).find((keyword) => UNREADABLE.test(keyword));
    if (unreadable) throw new NotStrict(`"${unreadable}" has no strict form`, path);
    const parts = schemas.map(split);
    const rules = parts.map(({ structure, constraints }) => ({ ...structure, ...constraints }));
    const wire = this.#shape(rules, path);
    this.#nesting--;
    const outermostLast = parts.map(({ annotations }) => annotations).reverse();
    return this.#restate(wire, [Object.assign({}, ...outermostLast)], path);
  }

  #restate(wire: Wire, keywords: JsonSchema[], path: Path): Wire {
    const report = (message: string): void => this.report(path, message);
    return keywords.reduce<Wire>((sum, each) => restate(sum, each, this.dialect, report), wire);
  }

  #shape(rules: Schema[], path: Path): Wire {
    if (allowsNothing(rules)) return never();
    for (const rule of rules) {
      const keyword = (["$ref", "anyOf", "oneOf"] as const).find((each) => rule[each]);
      if (!keyword) continue;
      const { [keyword]: _, ...siblings } = rule;
      const others = [siblings, ...rules.filter((each) => each !== rule)];
      if (keyword === "oneOf") this.report(path, "oneOf is sent as anyOf, and still enforced.");
      if (keyword !== "$ref") {
        const members = rule[keyword]!.map((member) => this.#convert([member, ...others], path));
        return this.#union(members, path);
      }
      if (others.every(isEmpty)) return this.#reference(rule.$ref!, path);
      return this.#convert([this.#resolve(rule.$ref!, path).target, ...others], path);
    }

    const { types, values } = rangeOf(rules);
    if (!types) {
      const constraints = rules.map((rule) => split(rule).constraints);
      return this.#restate(this.#anyJson(path), constraints, path);
    }
    const members = types.map((type) => {
      const isContainer = type === "object" || type === "array";
      if (isContainer && values)
        throw new NotStrict("a literal object or list has no strict form", path);
      if (type === "array") return this.#list(rules, path);
      const wire = type === "object" ? this.#record(rules, path) : scalar(type, values);
      const constraints = rules.map((rule) => constraintsOn(type, rule));
      return this.#restate(wire, constraints, path);
    });
    return this.#union(members, path);
  }

  #union(given: Wire[], path: Path): Wire {
    const members = given
      .filter((member) => !isNever(member))
      .flatMap((member) => (Object.keys(member).join() === "anyOf" ? member.anyOf! : [member]));
    return members.length === 1 ? members[0]! : { anyOf: members, [PATH]: path };
  }

  #resolve(reference: string, path: Path): { name: string; target: Given } {
    const name = definitionName(this.published, reference);
    if (name === undefined) throw new NotStrict(`${reference} is not in $defs`, path);
    return { name, target: (this.published.$defs as Record<string, Given>)[name] };
  }

  #reference(reference: string, path: Path): Wire {
    let definition = this.#definitions.get(reference);
    if (!definition) {
      const { name, target } = this.#resolve(reference, path);
      definition = { name: unusedName(name.replace(/[^\w.-]/g, "_"), this.#names) };
      this.#names.add(definition.name);
      this.#definitions.set(reference, definition);
      definition.wire = this.#convert([target], path);
      if (isNever(definition.wire)) throw new NotStrict("it allows no value", path);
    }
    return { $ref: `#/$defs/${definition.name}`, [TARGET]: () => definition.wire! };
  }

  /** Scalars go as they are, so that a string is never quoted twice. */
  #anyJson(path: Path): Wire {
    this.report(path, "It takes any JSON, so an object or a list is sent as JSON text.");
    const json = { type: "string", description: "An object or a list, as JSON text." };
    const text: Wire = { ...this.#object([{ key: "json", wire: json }], path), [ENCODING]: "json" };
    return { anyOf: [...["string", "number", "boolean", "null"].map((type) => ({ type })), text] };
  }

  #object(given: Field[], path: Path): Wire {
    if (given.some(({ wire, isOptional }) => isNever(wire) && !isOptional)) return never();
    const fields = given.filter(({ wire }) => !isNever(wire));
    const properties = Object.fromEntries(fields.map(({ key, wire }) => [key, wire]));
    const optional = fields.filter(({ isOptional }) => isOptional).map(({ key }) => key);
    const filled = new Set(this.dialect.requiresAll ? optional : []);
    for (const key of filled)
      this.#fills.push(() => (properties[key] = this.#orAbsent(properties[key]!, [...path, key])));
    return {
      type: "object",
      properties,
      required: fields.flatMap(({ key, isOptional }) =>
        isOptional && !filled.has(key) ? [] : key,
      ),
      additionalProperties: false,
      [NULL_IS_ABSENT]: filled,
    };
  }

  /** Models send `null` for whatever they do not care about, so it is never read as a value. */
  #orAbsent({ description, ...wire }: Wire, path: Path): Wire {
    let other: Wire = { type: "null" };
    if (takesNull(wire)) {
      this.report(path, 'null leaves this key out, so the value null is sent as {"isNull":true}.');
      other = {
        ...this.#object([{ key: "isNull", wire: { type: "boolean", const: true } }], path),
        description: "Sets this to null. A plain null leaves it out.",
        [ENCODING]: "null",
      };
    }
    return this.#restate(this.#union([wire, other], path), [{ description }], path);
  }

  /** An object: its named keys, and a list of entries for any others that it takes. */
  #record(rules: Schema[], path: Path): Wire {
    const required = new Set(rules.flatMap((rule) => rule.required ?? []));
    const named = rules.flatMap((rule) => Object.keys(rule.properties ?? {}));
    const keys = new Set([...named, ...required]);
    const fields = [...keys].map((key): Field => {
      const given = rules.map(({ properties, additionalProperties }) =>
        properties && Object.hasOwn(properties, key)
          ? properties[key]
          : additionalProperties || true,
      );
      return { key, wire: this.#convert(given, [...path, key]), isOptional: !required.has(key) };
    });

    const names: Given[] = [{ type: "string" }, ...rules.map((rule) => rule.propertyNames)];
    const entry = (key: Given, values: Given[]): Wire => {
      const value = { key: "value", wire: this.#convert(values, [...path, "*"]) };
      const name = { key: "key", wire: this.#convert([...names, key], path) };
      return this.#object([name, value], path);
    };
    const entries = rules
      .flatMap((rule) => Object.entries(rule.patternProperties ?? {}))
      .map(([pattern, value]) => entry({ pattern }, [value]));
    // An object that names its keys and is silent about others has them stripped.
    const rests = rules.map((rule) => rule.additionalProperties).filter((r) => r !== undefined);
    const isSilent = rests.length === 0 && rules.some((r) => r.properties ?? r.patternProperties);
    const namesAll = rangeOf(names.flatMap(conjunctsOf)).values?.every((key) =>
      keys.has(key as string),
    );
    if (!isSilent && !namesAll) entries.push(entry(true, rests));

    const items = this.#union(entries, path);
    if (isNever(items)) return this.#object(fields, path);
    const key = unusedName("entries", keys);
    this.report(path, `Its keys are open, so they are sent as a list in "${key}".`);
    const description = `${keys.size > 0 ? "Any other keys" : "The keys"} of this object, each once.`;
    const wire: Wire = { type: "array", items, description, [ENCODING]: "entries" };
    return this.#object([...fields, { key, wire }], path);
  }

  /** A list, or for a tuple of several types an object with a key for each position. */
  #list(rules: Schema[], path: Path): Wire {
    const itemAt = (index: number): Given[] =>
      rules.map((rule) => rule.prefixItems?.[index] ?? rule.items);
    const head = Math.max(0, ...rules.map((rule) => rule.prefixItems?.length ?? 0));
    const least = Math.max(...rules.map((rule) => rule.minItems ?? 0));
    const isClosed = allowsNothing(itemAt(head).flatMap(conjunctsOf));
    const most = Math.min(isClosed ? head : Infinity, ...rules.flatMap((r) => r.maxItems ?? []));
    const positions = Array.from({ length: Math.min(head + 1, most) }, (_, index) => itemAt(index));
    const others = rules.map(({ minItems: _, maxItems: __, ...rule }) =>
      constraintsOn("array", rule),
    );

    const listFrom = (start: number): Wire => {
      const items = most > start ? this.#convert(itemAt(start), path) : never();
      if (isNever(items) && least > start) return never();
      if (isNever(items))
        return this.#restate({ type: "array", items: { type: "null" } }, [{ maxItems: 0 }], path);
      const bounds = {
        ...(least > start && { minItems: least - start }),
        ...(most < Infinity && { maxItems: most - start }),
      };
      return this.#restate({ type: "array", items }, [bounds], path);
    };
    if (new Set(positions.map((each) => JSON.stringify(each))).size <= 1)
      return this.#restate(listFrom(0), others, path);

    this.report(path, "It is a tuple, so it is sent as an object with a key for each position.");
    const fields = positions.map((given, index): Field => {
      if (index === head) return { key: "rest", wire: listFrom(head) };
      const key = String(index);
      return { key, wire: this.#convert(given, [...path, key]), isOptional: index >= least };
    });
    if (fields.some(({ wire }) => isNever(wire)))
      throw new NotStrict("an item allows no value", path);
    const description = "A list, with each item under its position.";
    const wire: Wire = { ...this.#object(fields, path), description, [ENCODING]: "tuple" };
    return this.#restate(wire, others, path);
  }
}

function scalar(type: string, values: unknown[] | undefined): Wire {
  const own = values?.filter((value) => typeOf(value) === (type === "integer" ? "number" : type));
  if (own?.length === 0) return never();
  if (!own || type === "null") return { type };
  return own.length === 1 ? { type, const: own[0] } : { type, enum: own };
}

/** Throws `NotStrict` where no strict schema could carry every value. */
export function toStrict(published: JsonSchema, dialect: StrictDialect, report: Report): Wire {
  return new Rewriter(published, dialect, report).root();
}
