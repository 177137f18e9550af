// A tree as a Zod schema, for `definition.input`. Where Zod's own parser would not be exact, the
// schema keeps Zod's structure, for other libraries to read, and the tree has the say.

import * as z from "zod";
import { $constructor, util, type $ZodRawIssue, type $ZodType } from "zod/v4/core";
import type { JsonSchema } from "../base/descriptor.js";
import { lazy } from "../base/lazy.js";
import { conversionOf, CONVERSIONS, encodeAll } from "../schema/conversions.js";
import { FORMATS, type Format } from "../schema/formats.js";
import { toJsonSchema } from "../schema/json-schema.js";
import { discriminatorOf, overlaps, scalarsFirst } from "../schema/members.js";
import {
  leavesOf,
  minimumLength,
  omitting,
  perNode,
  resolve,
  withOptional,
} from "../schema/node.js";
import type { ConversionNode, Direction, ListNode, Node, ObjectNode } from "../schema/node.js";
import { createIdentify, RULES, type BoundOf } from "../schema/rules.js";
import { after } from "./bounds.js";
import { addedChecks, answer, createLeafParser, MARK, markOf, treeOf, type Mark } from "./leaf.js";
import { defOf, isOpen } from "./tree.js";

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

/** Gives the tree the say over a schema that Zod has set up. */
function delegate(schema: z.ZodType): void {
  const { _zod: internals } = schema;
  const { parse, processJSONSchema } = internals;
  const def = defOf(schema);
  const { node, direction, keywords } = Reflect.get(def, MARK) as Mark;
  const parser = lazy(() => createLeafParser(node, direction, "strip"));
  const byTree = after(
    (payload) => answer(payload, parser()(payload.value)),
    (payload) => {
      if (direction === "output" && payload.issues.length === 0)
        payload.value = encodeAll(payload.value);
      return payload;
    },
  );
  internals.parse = (payload, context) => {
    if (context.direction !== "backward" && markOf(schema)) return byTree(payload, context);
    // In what `extend` and the like make, a key stays hidden unless the user has named it.
    const { hidden = [] } = resolve(node) as ObjectNode;
    const unnamed = hidden.filter((key) => !Object.hasOwn(def.shape!, key));
    if (isOpen(schema)) payload.value = omitting(payload.value, unnamed);
    return parse(payload, context);
  };
  internals.processJSONSchema = (context, json, params) => {
    processJSONSchema?.(context, json, params);
    if (markOf(schema)) Object.assign(json, keywords);
  };
}

type ZodClass = $constructor<z.ZodType>;
const subclasses = new Map<ZodClass, ZodClass>();

/** A subclass lasts through Zod's own copies, such as `.describe()`. */
function delegating(Base: ZodClass): ZodClass {
  if (!subclasses.has(Base)) {
    const Exact = $constructor<z.ZodType>("ToolshapeExact", (schema, def) => {
      Base.init(schema, def);
      delegate(schema);
    });
    subclasses.set(Base, Exact);
  }
  return subclasses.get(Base)!;
}

/** Where Zod's parser would not be exact for a node, the keywords that Zod's structure lacks. */
function inexactIn(node: Node): JsonSchema | undefined {
  if (node.kind === "object") {
    const { fields, rest, patterns = [], hidden, keys } = node;
    const inherits = [...fields.keys()].some((key) => key in Object.prototype);
    if (!inherits && !hidden && !keys && patterns.length === 0 && !node.viaToJson) return undefined;
    // Zod's converter knows only the catchall. Ours adds the rest, where that needs no `$defs`.
    const { schema, defs } = toJsonSchema({ ...node, fields: new Map() });
    const { type: _, properties: __, ...keywords } = schema;
    if (patterns.length > 0 && !rest) keywords.additionalProperties = true;
    if (fields.size > 0) delete keywords.propertyNames;
    return Object.keys(defs).length > 0 ? {} : keywords;
  }
  if (node.kind === "list" && node.rest) {
    // Before a rest element, Zod checks no length, and `unknown` would take a missing item.
    const takesMissing = node.head.flatMap(leavesOf).some(({ kind }) => kind === "unknown");
    const bounds = Object.fromEntries(node.rules?.map(({ name, value }) => [name, value]) ?? []);
    if (node.tail.length > 0 || takesMissing) return { minItems: minimumLength(node), ...bounds };
  }
  const isInexact = "wire" in node || node.viaToJson || (node.kind === "union" && overlaps(node));
  return isInexact ? {} : undefined;
}

export function toZod(root: Node, direction: Direction): z.ZodType {
  const union = (nodes: readonly Node[]): z.ZodType =>
    nodes.length === 1 ? convert(nodes[0]!) : z.union(nodes.map(convert));

  function object({ fields, rest, patterns = [] }: ObjectNode): z.ZodType {
    const named = z.object(Object.fromEntries([...fields].map(([key, at]) => [key, convert(at)])));
    const values = [...patterns.map(([, value]) => value), ...(rest ? [rest] : [])];
    return values.length > 0 ? named.catchall(union(values)) : named;
  }

  function list({ head, rest, tail }: ListNode): z.ZodType {
    const items = head.map(convert) as [z.ZodType];
    if (!rest) return z.tuple(items);
    const others = union([rest, ...tail]);
    return head.length > 0 ? z.tuple(items, others) : z.array(others);
  }

  function codec({ name, wire }: ConversionNode): z.ZodType {
    const value = name === "date" ? z.date() : z.custom((each) => conversionOf(each) === name);
    const decode = (json: unknown): never => CONVERSIONS[name].decode(json as never) as never;
    const encode = (each: unknown): never => CONVERSIONS[name].encode(each as never, wire) as never;
    return direction === "input"
      ? z.codec(convert(wire), value, { decode, encode })
      : z.codec(value, convert(wire), { decode: encode, encode: decode });
  }

  function structureOf(node: Node): z.ZodType {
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
      case "opaque":
        return z.unknown();
      case "never":
        return z.never();
      case "foreign":
        return z.lazy(() => convert(node.wire));
      case "conversion":
        return codec(node);
      case "literal": {
        const values = [...node.values];
        // `z.enum` keeps its values as an object's keys, which would reorder numeric ones.
        const isEnum = values.every((value) => typeof value === "string" && !/^\d+$/.test(value));
        return isEnum && values.length > 1 ? z.enum(values as string[]) : z.literal(values);
      }
      case "optional":
      case "nullable": {
        const schema = convert(node.inner)[node.kind]();
        return node.fallback === undefined ? schema : schema.prefault(node.fallback);
      }
      case "named":
        return z.lazy(() => convert(node.target()));
      case "object":
        return object(node);
      case "list":
        return list(node);
      case "union": {
        const isTagged = node.members.every(({ kind }) => kind === "object");
        const key = isTagged ? discriminatorOf(node.members) : undefined;
        if (key === undefined) return z.union(scalarsFirst(node.members).map(convert));
        return z.discriminatedUnion(key, node.members.map(convert) as [z.ZodObject]);
      }
    }
  }

  /** The schema of `node`, which stands for `tree`. They differ for a root that has a name. */
  function build(node: Node, tree: Node): z.ZodType {
    const { constr, def: structure } = structureOf(node)._zod;
    const keywords = inexactIn(node);
    const rules = keywords ? [] : (node.rules ?? []);
    const checks = rules.map(({ name, value }) => CHECKS[name](value as never));
    // `z.compile` goes by a schema's type, but leaves alone one that says that it coerces.
    const def = util.mergeDefs(structure, keywords ? { coerce: true } : { checks });
    def[MARK] = { node: tree, direction, def, keywords } satisfies Mark;
    const Class = keywords ? delegating(constr as ZodClass) : (constr as ZodClass);
    const schema = new Class(def);

    const isUnique = rules.some(({ name }) => name === "uniqueItems");
    const notes = { ...(isUnique && { uniqueItems: true }), ...node.notes, ...tree.notes };
    if (Object.keys(notes).length > 0) z.globalRegistry.add(schema, notes);
    return schema;
  }

  const convert: (node: Node) => z.ZodType = perNode((node: Node) => build(node, node));
  return build(resolve(root), root);
}

/** As `partial` for these keys of an object, but it keeps the refinements. */
export function withOptionalFields(schema: $ZodType, keys: readonly string[]): $ZodType {
  const mark = markOf(schema);
  if (mark) {
    const relaxed = toZod(withOptional(treeOf(schema) ?? mark.node, keys), mark.direction);
    return relaxed.check(...(addedChecks(schema, mark) as never[]));
  }
  const def = defOf(schema);
  if (!def.shape) return schema;
  const shape = { ...def.shape };
  for (const key of keys) if (Object.hasOwn(shape, key)) shape[key] = z.optional(z.unknown());
  const relaxed = util.clone(schema, util.mergeDefs(def, { shape }));
  const { id: _, ...notes } = z.globalRegistry.get(schema) ?? {};
  z.globalRegistry.add(relaxed, notes);
  return relaxed;
}
