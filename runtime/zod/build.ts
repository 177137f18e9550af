// A tree as a Zod schema, for `definition.input`. Where Zod's own parser would not be exact, the
// schema keeps Zod's structure, for other libraries to read, and `Parse` has the say.

import * as z from "zod";
import { $constructor, type $ZodRawIssue } from "zod/v4/core";
import { faultsOf } from "./feedback.js";
import { Refusal } from "../base/issues.js";
import { FORMATS, toDate, type Format } from "../schema/formats.js";
import { toJsonSchema } from "../schema/json-schema.js";
import { discriminatorOf, overlaps } from "../schema/members.js";
import { leavesOf, minimumLength, perNode, resolve } from "../schema/node.js";
import type { Direction, ListNode, Node, ObjectNode } from "../schema/node.js";
import { Parse } from "../schema/parse.js";
import { createIdentify, RULES, type BoundOf } from "../schema/rules.js";

function format(name: Format): z.ZodType<string, string> {
  const error = ({ code }: $ZodRawIssue): string | undefined =>
    code === "invalid_format" ? RULES.format.issue(name, "").message : undefined;
  return z.stringFormat(name, FORMATS[name].test, { error });
}

// Each is named, because handing out Zod's namespace would keep all of it in a bundle.
const CHECKS: { [Name in keyof typeof RULES]: (bound: BoundOf<Name>) => unknown } = {
  integer: () => z.int(),
  minimum: (bound) => z.gte(bound),
  maximum: (bound) => z.lte(bound),
  exclusiveMinimum: (bound) => z.gt(bound),
  exclusiveMaximum: (bound) => z.lt(bound),
  multipleOf: (step) => z.multipleOf(step),
  minLength: (bound) => z.minLength(bound),
  maxLength: (bound) => z.maxLength(bound),
  minItems: (bound) => z.minLength(bound),
  maxItems: (bound) => z.maxLength(bound),
  pattern: (pattern) => z.regex(pattern as RegExp, RULES.pattern.issue(pattern, "").message),
  format,
  uniqueItems: () =>
    z.refine<unknown[]>(
      (items) => RULES.uniqueItems.holds(items, true, createIdentify()),
      RULES.uniqueItems.issue(true, []).message,
    ),
};

/** A subclass, so that it lasts through Zod's own copies, such as `.describe()`. */
function delegating(schema: z.ZodType, node: Node, direction: Direction): z.ZodType {
  const Base: $constructor<z.ZodType> = schema._zod.constr as never;
  const Exact = $constructor<z.ZodType>("ToolshapeExact", (inst, def) => {
    Base.init(inst, def);
    // A schema that was extended or picked from is the user's own.
    if (Reflect.get(def, "shape") && !hasSameShape(def, schema.def)) return;
    inst._zod.parse = (payload) => {
      const result = new Parse(direction).value(node, payload.value);
      if (!(result instanceof Refusal)) payload.value = result;
      else payload.issues.push(...(faultsOf(result.issues) as unknown as $ZodRawIssue[]));
      return payload;
    };
  });
  // `z.compile` goes by a schema's type, and leaves alone one that has this check.
  return new Exact({ ...schema.def, checks: [z.refine(() => true, { when: () => false })] });
}

function hasSameShape(...defs: object[]): boolean {
  const [a = [], b = []] = defs.map((def) => Object.values((def as z.ZodObject["def"]).shape));
  return a.length === b.length && a.every((field, index) => field === b[index]);
}

export function toZod(root: Node, direction: Direction): z.ZodType {
  const exact = (schema: z.ZodType, node: Node): z.ZodType =>
    delegating(schema, { ...node, rules: undefined }, direction);
  const union = (nodes: readonly Node[]): z.ZodType =>
    nodes.length === 1 ? convert(nodes[0]!) : z.union(nodes.map(convert));

  function object(node: ObjectNode): z.ZodType {
    const { fields, rest, patterns = [], hidden, keys } = node;
    const named = z.object(Object.fromEntries([...fields].map(([key, at]) => [key, convert(at)])));
    const values = [...patterns.map(([, value]) => value), ...(rest ? [rest] : [])];
    const schema = values.length > 0 ? named.catchall(union(values)) : named;
    const inherits = [...fields.keys()].some((key) => key in Object.prototype);
    if (!inherits && !hidden && !keys && patterns.length === 0) return schema;
    // Zod's converter knows only the catchall. Ours adds the rest, where that needs no `$defs`.
    const { schema: json, defs } = toJsonSchema({ ...node, fields: new Map() });
    const { type: _, properties: __, ...extras } = json;
    if (patterns.length > 0 && !rest) extras.additionalProperties = true;
    if (fields.size > 0) delete extras.propertyNames;
    return Object.keys(defs).length > 0 ? exact(schema, node) : exact(schema, node).meta(extras);
  }

  function list(node: ListNode): z.ZodType {
    const { head, rest, tail } = node;
    const items = head.map(convert) as [z.ZodType];
    if (!rest) return z.tuple(items);
    const others = union([rest, ...tail]);
    const schema = head.length > 0 ? z.tuple(items, others) : z.array(others);
    // Before a rest element, Zod checks no length, and `unknown` would take a missing item.
    const takesMissing = head.flatMap(leavesOf).some(({ kind }) => kind === "unknown");
    if (tail.length === 0 && !takesMissing) return schema;
    return exact(schema, node).meta({ minItems: minimumLength(node) });
  }

  function own(node: Node): z.ZodType {
    switch (node.kind) {
      case "string":
        return z.string();
      case "number":
        return z.number();
      case "boolean":
        return z.boolean();
      case "null":
        return z.null();
      case "unknown":
        return z.unknown();
      case "never":
        return z.never();
      case "foreign":
      case "opaque":
        return exact(z.unknown(), node);
      case "conversion": {
        const toText = (date: Date): string => date.toISOString();
        return direction === "input"
          ? z.codec(format("date-time"), z.date(), { decode: toDate, encode: toText })
          : z.codec(z.date(), format("date-time"), { decode: toText, encode: toDate });
      }
      case "literal": {
        const values = [...node.values];
        // `z.enum` keeps its values as an object's keys, which would reorder numeric ones.
        const isEnum = values.every((value) => typeof value === "string" && !/^\d+$/.test(value));
        return isEnum && values.length > 1 ? z.enum(values as string[]) : z.literal(values);
      }
      case "optional":
      case "nullable":
        return convert(node.inner)[node.kind]();
      case "named":
        return z.lazy(() => convert(node.target()));
      case "object":
        return object(node);
      case "list":
        return list(node);
      case "union": {
        if (overlaps(node)) return exact(union(node.members), node);
        const isTagged = node.members.every(({ kind }) => kind === "object");
        const key = isTagged ? discriminatorOf(node.members) : undefined;
        if (key === undefined) return union(node.members);
        return z.discriminatedUnion(key, node.members.map(convert) as [z.ZodObject]);
      }
    }
  }

  const convert: (node: Node) => z.ZodType = perNode((node) => {
    const { rules = [], notes } = node;
    const checks = rules.map(({ name, value }) => CHECKS[name](value as never));
    const schema = checks.length > 0 ? own(node).check(...(checks as never[])) : own(node);
    const isUnique = rules.some(({ name }) => name === "uniqueItems");
    return notes || isUnique
      ? schema.meta({ ...(isUnique && { uniqueItems: true }), ...notes })
      : schema;
  });
  return convert(resolve(root));
}
