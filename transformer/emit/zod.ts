// A finished shape as Zod source text.

import { mapEach } from "../model/map-each.js";
import {
  alternativesOf,
  core,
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

const METHODS: Partial<Record<keyof Rules, string>> = {
  minimum: "min",
  maximum: "max",
  exclusiveMinimum: "gt",
  exclusiveMaximum: "lt",
  minLength: "min",
  maxLength: "max",
  minItems: "min",
  maxItems: "max",
};

function rulesText(rules: Rules): string {
  let text = rules.integer ? ".int()" : "";
  for (const [name, value] of Object.entries(rules)) {
    const method = METHODS[name as keyof Rules];
    if (method) text += `.${method}(${valueText(value as number)})`;
  }
  for (const step of rules.multipleOf ?? []) text += `.multipleOf(${valueText(step)})`;
  const [first, ...others] = rules.pattern ?? [];
  if (first === undefined) return text;
  text += `.regex(${patternText(first)})`;
  // A regular expression adds escapes to its source, and the author's text is what to publish.
  if (patternText(first) !== `/${first}/u`) text += `.meta(${valueText({ pattern: first })})`;
  return text + others.map((source) => `.regex(${patternText(source)})`).join("");
}

function notesText({ description, ...others }: Notes): string {
  const described = description === undefined ? "" : `.describe(${valueText(description)})`;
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

export function toZod(shape: Shape, direction: "input" | "output", dialect: Dialect): ZodSource {
  const { root, uses, defined } = planSharing(shape);
  const isRepeated = (each: Shape): boolean => (uses.get(each) ?? 1) > 1;
  const constants = new Map<Shape, string>();
  const takenNames = new Set<string>();
  const deferred: string[] = [];
  const eager: string[] = [];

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

  function fieldText({ name, isOptional, shape: value }: Field): string {
    // Described last, as by hand, so that the field's own schema has the description.
    if (isOptional && value.kind === "noted" && !isRepeated(value)) {
      return `${keyText(name)}: ${text(value.inner, name)}.optional()${notesText(value.notes)}`;
    }
    return `${keyText(name)}: ${text(value, name)}${isOptional ? ".optional()" : ""}`;
  }

  function objectText({ fields, patterns, rest, hidden }: ObjectShape, hint: string): string {
    const named = dialect.group("{", mapEach(fields, fieldText), "}");
    const restText = rest && text(rest, `${hint} value`);
    if (
      patterns.length === 0 &&
      hidden.length === 0 &&
      !fields.some(({ name }) => name in Object.prototype)
    ) {
      return `z.object(${named})${restText ? `.catchall(${restText})` : ""}`;
    }
    const pairs = patterns.map(({ pattern, value }): [string, string] => [
      patternText(pattern),
      text(value, `${hint} value`),
    ]);
    return dialect.exactObject(named, { rest: restText, patterns: pairs, hidden });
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
          rulesText(each.rules)
        );
      case "number":
        return `z.number()${rulesText(each.rules)}`;
      case "boolean":
      case "null":
      case "unknown":
      case "never":
        return `z.${each.kind}()`;
      case "date":
        return dialect.date(direction);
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
      deferred.push(`const ${name}Schema = ${dialect.named(name, ownText(each, hint))};`);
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
  return { statements: [...deferred, ...eager], expression };
}
