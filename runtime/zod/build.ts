// A tree as a Zod schema, for `definition.input`. Where Zod's own parser would not be exact, the
// schema keeps Zod's structure, for other libraries to read, and the tree has the say.

import * as z from "zod";
import { $constructor, util, type $ZodRawIssue, type $ZodType } from "zod/v4/core";
import { lazy } from "../base/lazy.js";
import { conversionOf, CONVERSIONS, encodeAll } from "../schema/conversions.js";
import { FORMATS, type Format } from "../schema/formats.js";
import { toDocument } from "../schema/json-schema.js";
import { entryOf } from "../schema/maps.js";
import { discriminatorOf, overlaps, scalarsFirst } from "../schema/members.js";
import { leavesOf, minimumLength, perNode, resolve, withOptional } from "../schema/node.js";
import type { ConversionNode, Direction, ListNode, Node, ObjectNode } from "../schema/node.js";
import { createIdentify, RULES, type BoundOf } from "../schema/rules.js";
import { besideHidden, hiddenKeysOf, HIDES, hiding } from "./hidden.js";
import { addedChecks, byTree, MARK, markOf, treeOf, type Mark } from "./leaf.js";
import { after, parsersOf } from "./run.js";
import { defOf, withDef } from "./tree.js";

function format(name: Format): z.ZodType<string, string> {
  const error = ({ code }: $ZodRawIssue): string | undefined =>
    code === "invalid_format" ? RULES.format.issue(name, "").message : undefined;
  return z.stringFormat(name, FORMATS[name].test, { error });
}

// Each is named, because handing out Zod's namespace would keep all of it in a bundle.
const CHECKS: { [Name in keyof typeof RULES]: (bound: BoundOf<Name>) => unknown } = {
  integer: () => z.int(),
  minimum: z.gte,
  maximum: z.lte,
  exclusiveMinimum: z.gt,
  exclusiveMaximum: z.lt,
  multipleOf: z.multipleOf,
  minLength: z.minLength,
  maxLength: z.maxLength,
  minItems: z.minLength,
  maxItems: z.maxLength,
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
  const { node, direction, keywords } = Reflect.get(defOf(schema), MARK) as Mark;
  const { parse } = parsersOf(schema);
  const { processJSONSchema } = schema._zod;
  // These wait for first use, since a user may have added fields that lead back to the schema.
  const zods = lazy(() => hiding(parse, schema));
  const forward = lazy(() => {
    if (!markOf(schema)) return zods();
    return after(byTree(node, direction, "strip"), (payload) => {
      // The tree has reported the broken rules, so Zod's checks must not do so again.
      if (payload.issues.length > 0) payload.aborted = true;
      else if (direction === "output") payload.value = encodeAll(payload.value);
      return payload;
    });
  });
  parsersOf(schema).parse = (payload, context) =>
    (context.direction === "backward" ? zods() : forward())(payload, context);
  schema._zod.processJSONSchema = (context, json, params) => {
    processJSONSchema?.(context, json, params);
    if (markOf(schema)) Object.assign(json, keywords);
  };
}

type ZodClass = $constructor<z.ZodType>;
const subclasses = new Map<ZodClass, ZodClass>();

/** A subclass lasts through Zod's own copies, such as `.describe()`. */
function delegating(Base: ZodClass): ZodClass {
  return entryOf(subclasses, Base, () =>
    $constructor<z.ZodType>("ToolshapeExact", (schema, def) => {
      Base.init(schema, def);
      delegate(schema);
    }),
  );
}

/** Whether Zod's parser would do just what the tree's does, as far as this node itself goes. */
function isExact(node: Node): boolean {
  if ("wire" in node || node.viaToJson) return false;
  if (node.kind === "union") return !overlaps(node);
  // Zod checks no length before a rest element, and has no elements after one.
  if (node.kind === "list") return !node.rest || node.head.length + node.tail.length === 0;
  if (node.kind !== "object") return true;
  const inherits = [...node.fields.keys()].some((key) => key in Object.prototype);
  return !inherits && !node.hidden && !node.keys && !node.patterns?.length;
}

/** What Zod's converter to JSON Schema cannot see in the structure of a node that is not exact. */
function keywordsOf(node: Node): object {
  if (node.kind === "list") {
    const bounds = node.rules?.flatMap(({ name, value }) => (name === "minItems" ? value : []));
    return { minItems: Math.max(minimumLength(node), ...(bounds ?? [])) || undefined };
  }
  if (node.kind !== "object") return {};
  // It knows only the catchall. Ours adds the rest, where that needs no `$defs`.
  const { properties: _, ...keywords } = toDocument({ ...node, fields: new Map() });
  if (node.patterns?.length) keywords.additionalProperties ??= true;
  if (node.fields.size > 0) delete keywords.propertyNames;
  return keywords.$defs ? {} : keywords;
}

/** Zod takes the first member that fits, and in `z.encode` an object would take a `Date`. */
function inOrderOfTrial(members: readonly Node[]): Node[] {
  const isObject = (member: Node): boolean =>
    leavesOf(member).every(({ kind }) => kind === "object");
  return scalarsFirst(members).toSorted((a, b) => Number(isObject(a)) - Number(isObject(b)));
}

export function toZod(root: Node, direction: Direction): z.ZodType {
  const union = (nodes: readonly Node[]): z.ZodType =>
    nodes.length === 1 ? convert(nodes[0]!) : z.union(nodes.map(convert));

  function object({ fields, rest, patterns = [], hidden }: ObjectNode): z.ZodType {
    const shape = [...fields].map(([key, field]) => [key, besideHidden(convert(field), hidden)]);
    const named = z.object(Object.fromEntries(shape));
    const values = [...patterns.map(([, value]) => value), ...(rest ? [rest] : [])];
    return values.length > 0 ? named.catchall(besideHidden(union(values), hidden)) : named;
  }

  function list({ head, rest, tail }: ListNode): z.ZodType {
    const items = head.map(convert) as [z.ZodType];
    if (!rest) return z.tuple(items);
    const others = union([rest, ...tail]);
    return head.length > 0 ? z.tuple(items, others) : z.array(others);
  }

  function codec({ name, wire }: ConversionNode): z.ZodType {
    const value = name === "date" ? z.date() : z.custom((each) => conversionOf(each) === name);
    const decoding = z.codec(convert(wire), value, {
      decode: CONVERSIONS[name].decode as never,
      encode: (each) => CONVERSIONS[name].encode(each as never, wire),
    });
    return direction === "input" ? decoding : z.invertCodec(decoding);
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
        if (key === undefined) return z.union(inOrderOfTrial(node.members).map(convert));
        return z.discriminatedUnion(key, node.members.map(convert) as [z.ZodObject]);
      }
    }
  }

  /** The schema of `node`, which stands for `tree`. They differ for a root that has a name. */
  function build(node: Node, tree: Node): z.ZodType {
    const { constr, def: structure } = structureOf(node)._zod;
    const keywords = isExact(node) ? undefined : keywordsOf(node);
    const { rules = [], hidden } = node as ObjectNode;
    const checks = rules.map(({ name, value }) => CHECKS[name](value as never));
    const def = util.mergeDefs(structure, { checks, [HIDES]: hidden });
    def[MARK] = { node: tree, direction, def, keywords } satisfies Mark;
    // `z.compile` goes by a schema's type, but leaves alone one that says that it coerces.
    if (keywords) def.coerce = true;
    const Class = keywords ? delegating(constr as ZodClass) : (constr as ZodClass);
    const schema = new Class(def);
    // Zod's converter knows nothing of a refinement.
    const isUnique = rules.some(({ name }) => name === "uniqueItems");
    const notes = { ...(isUnique && { uniqueItems: true }), ...node.notes, ...tree.notes };
    return Object.keys(notes).length > 0 ? schema.register(z.globalRegistry, notes) : schema;
  }

  const convert: (node: Node) => z.ZodType = perNode((node: Node) => build(node, node));
  return build(resolve(root), root);
}

/** As `partial` for these keys of an object, but it keeps the refinements. */
export function withOptionalFields(schema: $ZodType, keys: readonly string[]): $ZodType {
  const mark = markOf(schema);
  if (mark) {
    const relaxed = toZod(withOptional(treeOf(schema) ?? mark.node, keys), mark.direction);
    return relaxed.check(...(addedChecks(schema) as never[]));
  }
  if (!defOf(schema).shape) return schema;
  const shape = { ...defOf(schema).shape };
  for (const key of keys) if (Object.hasOwn(shape, key)) shape[key] = z.optional(z.unknown());
  return withDef(schema, { shape, [HIDES]: hiddenKeysOf(schema) });
}
