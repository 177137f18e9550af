// An inferred schema in its Zod form keeps its tree, through all of Zod's copies. Wherever it
// stands in a user's schema it is a leaf, which is parsed and published by that tree.

import { globalRegistry, type $ZodCheck, type $ZodType, type ParsePayload } from "zod/v4/core";
import type { JsonSchema } from "../base/descriptor.js";
import type { Eventually } from "../base/eventually.js";
import { Refusal } from "../base/issues.js";
import type { Direction, Node } from "../schema/node.js";
import { Parse } from "../schema/parse.js";
import type { Strays } from "../schema/strays.js";
import { parseTree } from "../schema/waiting.js";
import { createWriter } from "../schema/write.js";
import { faultsOf } from "./feedback.js";
import { defOf, isZodSchema, type AnyDef } from "./tree.js";

/** A key of a schema's definition, which is all that Zod's copies keep. */
export const MARK = Symbol.for("toolshape.tree");

export interface Mark {
  readonly node: Node;
  readonly direction: Direction;
  /** The definition as it was made, to tell what a user has changed since. */
  readonly def: AnyDef;
  /** What Zod's converter to JSON Schema cannot see in that definition. */
  readonly keywords?: JsonSchema | undefined;
}

/** What methods such as `extend`, `partial` and `extract` replace. */
function partsOf(def: AnyDef): unknown[] {
  const shape = Object.entries(def.shape ?? {}).flat();
  return [...shape, def.catchall, def.items, def.rest, Reflect.get(def, "entries")];
}

/** Undefined for a schema that was extended or picked from, since that is the user's own. */
export function markOf(schema: $ZodType): Mark | undefined {
  const def = defOf(schema);
  const mark = Reflect.get(def, MARK) as Mark | undefined;
  if (!mark) return undefined;
  const [made, now] = [partsOf(mark.def), partsOf(def)];
  return made.length === now.length && made.every((part, at) => part === now[at])
    ? mark
    : undefined;
}

/** The user's own checks on a leaf. */
export function addedChecks(schema: $ZodType, { def }: Mark): $ZodCheck[] {
  return (defOf(schema).checks ?? []).filter((check) => !def.checks?.includes(check));
}

/** The tree that describes an inferred schema, even once it has been described or refined. */
export function treeOf(schema: unknown): Node | undefined {
  if (!isZodSchema(schema)) return undefined;
  const mark = markOf(schema);
  // Any other check than a refinement has a keyword, which only Zod's converter knows.
  const isRefinement = ({ _zod }: $ZodCheck): boolean =>
    /^(custom|overwrite)$/.test(_zod.def.check);
  if (!mark || !addedChecks(schema, mark).every(isRefinement)) return undefined;
  const { id: _, ...notes } = globalRegistry.get(schema) ?? {};
  return Object.keys(notes).length > 0 ? { ...mark.node, notes } : mark.node;
}

/** Gives the handler's form of a value, or a `Refusal`, or a promise of one. */
export type LeafParser = (value: unknown, isShared?: boolean) => unknown;

/** A result is written and read back, so that refinements see dates and no undeclared key. */
export function createLeafParser(tree: Node, direction: Direction, strays: Strays): LeafParser {
  if (direction === "input")
    return (value, isShared) => parseTree(tree, value, { strays, shared: isShared && value });
  const write = createWriter(tree);
  const readBack = (json: unknown): unknown => new Parse({ strays: "strip" }).value(tree, json);
  return (value) => {
    try {
      const json = write(value);
      return json instanceof Promise ? json.then(readBack) : readBack(json);
    } catch (error) {
      // Another member of the user's union may yet take the value.
      return new Refusal([{ code: "custom", message: String(error) }]);
    }
  };
}

/** Hands Zod what a parser of ours gave. */
export function answer(payload: ParsePayload, result: unknown): Eventually<ParsePayload> {
  if (result instanceof Promise) return result.then((settled) => answer(payload, settled));
  if (result instanceof Refusal) payload.issues.push(...(faultsOf(result.issues) as never[]));
  else payload.value = result;
  return payload;
}
