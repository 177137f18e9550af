// A finished shape as Zod source text.

import { mapEach } from "../model/map-each.js";
import {
  alternativesOf,
  core,
  type Direction,
  type Field,
  type Literal,
  type Notes,
  type ObjectShape,
  type Rules,
  type Shape,
  type TupleShape,
} from "../model/shape.js";
import { findDiscriminator } from "../model/unions.js";
import type { Dialect } from "./dialect.js";
import { planSharing } from "./share.js";
import { keyText, patternText, valueText } from "./text.js";

export interface ZodSource {
  /** Constants for what is repeated or recursive, in an order in which they can run. */
  statements: string[];
  expression: string;
}

/** Shorter text is repeated rather than named. */
const WORTH_A_NAME = 60;

/** A walk through many types that refer to each other goes deeper than the stack. */
const MAX_NESTING = 20;

const call = (method: string) => (value: number) => `.${method}(${valueText(value)})`;

/** How each rule is written after its schema. */
const RULE_TEXTS: { [Name in keyof Rules]-?: (value: NonNullable<Rules[Name]>) => string } = {
  integer: () => ".int()",
  minimum: call("min"),
  maximum: call("max"),
  exclusiveMinimum: call("gt"),
  exclusiveMaximum: call("lt"),
  multipleOf: (steps) => steps.map(call("multipleOf")).join(""),
  // A string's format is the schema itself.
  format: (format) => (format === "int32" ? `.meta(${valueText({ format })})` : ""),
  minLength: call("min"),
  maxLength: call("max"),
  pattern: (sources) =>
    sources
      .map((source, index) => {
        // A regular expression adds escapes to its source, and the author's text is what to publish.
        const isAltered = index === 0 && patternText(source) !== `/${source}/u`;
        const meta = isAltered ? `.meta(${valueText({ pattern: source })})` : "";
        return `.regex(${patternText(source)})${meta}`;
      })
      .join(""),
  minItems: call("min"),
  maxItems: call("max"),
  // Zod has no method for it; see `Dialect.items`.
  uniqueItems: () => "",
};

function rulesText(rules: Rules): string {
  let text = "";
  for (const name of Object.keys(rules) as (keyof Rules)[])
    text += RULE_TEXTS[name](rules[name] as never);
  return text;
}

function notesText({ description, legend, ...others }: Notes): string {
  const prose = legend && description ? `${description}\n${legend}` : (legend ?? description);
  const described = prose === undefined ? "" : `.describe(${valueText(prose)})`;
  return Object.keys(others).length > 0 ? `${described}.meta(${valueText(others)})` : described;
}

function literalText(values: Literal[]): string {
  if (values.length === 1) return `z.literal(${valueText(values[0] as Literal)})`;
  // `z.enum` keeps its values as an object's keys, which would reorder numeric ones.
  const isEnum = values.every((value) => typeof value === "string" && !/^\d+$/.test(value));
  return `z.${isEnum ? "enum" : "literal"}(${valueText(values)})`;
}

function identifierFrom(hint: string): string {
  const words = hint.match(/[A-Za-z\d]+/g) ?? [];
  const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `Type${name}`;
}

export function toZod(shape: Shape, direction: Direction, dialect: Dialect): ZodSource {
  const { root, uses, defined } = planSharing(shape);
  const isRepeated = (each: Shape): boolean => (uses.get(each) ?? 1) > 1;
  const constants = new Map<Shape, string>();
  const takenNames = new Set<string>();
  const deferred: string[] = [];
  const eager: string[] = [];
  const postponed: (() => void)[] = [];
  let nesting = 0;

  function nameFor(each: Shape, hint: string): string {
    const inner = core(each);
    const base = identifierFrom(("name" in inner && inner.name) || hint);
    let name = base;
    for (let suffix = 2; takenNames.has(name); suffix++) name = `${base}${suffix}`;
    takenNames.add(name);
    constants.set(each, `${name}Schema`);
    return name;
  }

  const list = (entries: string[]): string => dialect.group("[", entries, "]");

  function fieldText({ name, isOptional, initial, shape: value }: Field): string {
    const absence =
      (isOptional ? ".optional()" : "") +
      (initial === undefined ? "" : dialect.initial(valueText(initial)));
    // Described last, as by hand, so that the field's own schema has the description.
    if (isOptional && value.kind === "noted" && !isRepeated(value)) {
      return `${keyText(name)}: ${text(value.inner, name)}${absence}${notesText(value.notes)}`;
    }
    return `${keyText(name)}: ${text(value, name)}${absence}`;
  }

  function objectText({ fields, patterns, rest, keys, hidden }: ObjectShape, hint: string): string {
    const named = dialect.group("{", mapEach(fields, fieldText), "}");
    const restText = rest && text(rest, `${hint} value`);
    if (
      patterns.length === 0 &&
      hidden.length === 0 &&
      !keys &&
      !fields.some(({ name }) => name in Object.prototype)
    ) {
      return `z.object(${named})${restText ? `.catchall(${restText})` : ""}`;
    }
    const pairs = patterns.map(({ pattern, value }): [string, string] => [
      typeof pattern === "string" ? patternText(pattern) : dialect.template(pattern),
      text(value, `${hint} value`),
    ]);
    return dialect.exactObject(named, {
      rest: restText,
      patterns: pairs,
      hidden,
      keys: keys && text(keys, `${hint} key`),
    });
  }

  function tupleText({ items, required, rest, tail }: TupleShape, hint: string): string {
    const head = list(
      items.map((item, index) => text(item, hint) + (index < required ? "" : ".optional()")),
    );
    if (!rest) return `z.tuple(${head})`;
    // Before a rest element, Zod checks no length, and `unknown` would take a missing item.
    const takesMissing = items
      .slice(0, required)
      .some((item) => alternativesOf(item).some(({ kind }) => kind === "unknown"));
    if (tail.length === 0 && !takesMissing) return `z.tuple(${head}, ${text(rest, hint)})`;
    return dialect.spreadTuple(
      head,
      text(rest, hint),
      tail.map((item) => text(item, hint)),
    );
  }

  /** Zod's own unions lose nothing where at most one member can take any given value. */
  function unionText(members: Shape[], hint: string): string {
    const distinct = [...new Set(members)];
    if (distinct.length === 1) return text(distinct[0] as Shape, hint);
    const texts = (some: Shape[]): string[] => mapEach(some, (member) => text(member, hint));
    const objects = distinct.filter((member) => core(member).kind === "object");
    const lists = distinct.filter((member) => ["array", "tuple"].includes(core(member).kind));
    if (objects.length < 2 && lists.length < 2) return `z.union(${list(texts(distinct))})`;

    const key = findDiscriminator(objects.map(core) as ObjectShape[], (tag) => !defined.has(tag));
    if (key === undefined || lists.length > 1) return dialect.losslessUnion(list(texts(distinct)));
    const tagged = `z.discriminatedUnion(${valueText(key)}, ${list(texts(objects))})`;
    if (objects.length === distinct.length) return tagged;
    const parts = distinct.flatMap((member) => {
      if (!objects.includes(member)) return text(member, hint);
      return member === objects[0] ? tagged : [];
    });
    return `z.union(${list(parts)})`;
  }

  function ownText(each: Shape, hint: string): string {
    switch (each.kind) {
      case "string":
        return (
          (each.rules.format ? dialect.format(each.rules.format) : "z.string()") +
          rulesText(each.rules) +
          mapEach(each.templates ?? [], (template) => `.regex(${dialect.template(template)})`).join(
            "",
          )
        );
      case "number":
        return `z.number()${rulesText(each.rules)}`;
      case "boolean":
      case "null":
      case "unknown":
      case "never":
        return `z.${each.kind}()`;
      case "date":
      case "bigint":
      case "url":
      case "bytes":
        return dialect.conversion(each.kind, direction);
      case "set":
      case "map":
        return dialect.collection(
          each.kind,
          text(each.inner, hint),
          core(each).kind === "object",
          direction,
        );
      case "toJson":
        return dialect.viaToJson(text(each.inner, hint));
      case "listed":
        return dialect.listed(each.index, each.asType && text(each.asType, hint));
      case "literal":
        return literalText(each.values);
      case "array":
        return `z.array(${text(each.element, `${hint} item`)})`;
      case "tuple":
        return tupleText(each, `${hint} item`);
      case "object":
        return objectText(each, hint);
      case "union":
        return unionText(each.members, hint);
      case "nullable":
      case "optional":
        return `${text(each.inner, hint)}.${each.kind}()`;
      case "noted":
        return text(each.inner, hint) + notesText(each.notes);
      case "limited": {
        const hasMethods =
          each.inner.kind === "array" && !defined.has(each.inner) && !each.rules.uniqueItems;
        const inner = text(each.inner, hint);
        return hasMethods ? inner + rulesText(each.rules) : dialect.items(inner, each.rules);
      }
      default:
        throw new Error(`toolshape: a draft shape (${each.kind}) cannot be emitted.`);
    }
  }

  function text(each: Shape, hint: string): string {
    const known = constants.get(each);
    if (known) return known;
    if (defined.has(each)) {
      const name = nameFor(each, hint);
      const define = (): void => {
        nesting++;
        deferred.push(`const ${name}Schema = ${dialect.named(name, ownText(each, hint))};`);
        nesting--;
      };
      if (nesting < MAX_NESTING) define();
      else postponed.push(define);
      return `${name}Schema`;
    }
    const own = ownText(each, hint);
    // Through a cycle, this shape may have been named while its own text was being made.
    if (constants.has(each) || !isRepeated(each) || own.length < WORTH_A_NAME)
      return constants.get(each) ?? own;
    const name = nameFor(each, hint);
    eager.push(`const ${name}Schema = ${own};`);
    return `${name}Schema`;
  }

  const expression = text(root, direction);
  for (const define of postponed) define();
  return { statements: [...deferred, ...eager], expression };
}
