// An inferred schema in its Zod form keeps its tree, through all of Zod's copies. Wherever it
// stands in a user's schema it is a leaf, which is parsed and published by that tree.

import type { $ZodCheck, $ZodType } from "zod/v4/core";
import { andThen } from "../base/eventually.js";
import { Refusal } from "../base/issues.js";
import type { Direction, Node } from "../schema/node.js";
import { Parse } from "../schema/parse.js";
import type { Strays } from "../schema/strays.js";
import { parseTree } from "../schema/waiting.js";
import { createWriter } from "../schema/write.js";
import { faultsOf } from "./feedback.js";
import type { Payload, Run } from "./run.js";
import { defOf, notesOf, type AnyDef } from "./tree.js";

/** A key of a schema's definition, which is all that Zod's copies keep. */
export const MARK = Symbol.for("toolshape.tree");

export interface Mark {
  readonly node: Node;
  readonly direction: Direction;
  /** The definition as it was made, to tell what a user has changed since. */
  readonly def: AnyDef;
  /** Only where Zod's own parser is not exact: what its converter to JSON Schema cannot see. */
  readonly keywords: object | undefined;
}

/** What methods such as `extend`, `partial` and `extract` replace. */
function partsOf({ shape = {}, catchall, items, rest, entries }: AnyDef): unknown[] {
  return [...Object.entries(shape).flat(), catchall, items, rest, entries];
}

/** Undefined for a schema that was extended or picked from, since that is the user's own. */
export function markOf(schema: $ZodType): Mark | undefined {
  const def: AnyDef & { [MARK]?: Mark } = defOf(schema);
  const mark = def[MARK];
  if (!mark) return undefined;
  const made = partsOf(mark.def);
  const now = partsOf(def);
  const isSame = made.length === now.length && made.every((part, at) => part === now[at]);
  return isSame ? mark : undefined;
}

/** The user's own checks on a schema. */
export function addedChecks(schema: $ZodType): $ZodCheck[] {
  const made = markOf(schema)?.def.checks;
  return defOf(schema).checks?.filter((check) => !made?.includes(check)) ?? [];
}

/** Any other check has a keyword, which only Zod's converter knows. */
function isRefinement(check: $ZodCheck): boolean {
  return ["custom", "overwrite"].includes(defOf(check).check!);
}

/** The tree that describes an inferred schema, even once it has been described or refined. */
export function treeOf(schema: $ZodType): Node | undefined {
  const tree = markOf(schema)?.node;
  if (!tree || !addedChecks(schema).every(isRefinement)) return undefined;
  const notes = notesOf(schema);
  return notes ? { ...tree, notes } : tree;
}

/** A result is written and read back, so that refinements see dates and no undeclared key. */
function readingBack(tree: Node): (payload: Payload) => unknown {
  const write = createWriter(tree);
  return ({ value }) => {
    try {
      return andThen(write(value), (json) => new Parse({ strays: "strip" }).value(tree, json));
    } catch (error) {
      // Another member of the user's union may yet take the value.
      return new Refusal([{ code: "custom", message: String(error) }]);
    }
  };
}

/** A parser for Zod that goes by the tree. In either direction it gives the handler's form. */
export function byTree(tree: Node, direction: Direction, strays: Strays): Run {
  const parse =
    direction === "input"
      ? ({ value, isSide }: Payload) => parseTree(tree, value, { strays, shared: isSide && value })
      : readingBack(tree);
  return (payload) =>
    andThen(parse(payload), (result) => {
      if (result instanceof Refusal) payload.issues.push(...faultsOf(result.issues));
      else payload.value = result;
      return payload;
    });
}
