import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import { SETUP_ADVICE } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { toTree, type Build } from "../schema/kit.js";
import { withOptional, type Direction, type Node } from "../schema/node.js";
import { toZod, withOptionalFields } from "../zod/build.js";
import { addedChecks, treeOf } from "../zod/leaf.js";
import { isZodSchema } from "../zod/tree.js";
import { isStandardSchema, listedNode, standardNode } from "./foreign.js";

/** Where a tool's input or output schema comes from. */
export interface Source {
  readonly schema: () => $ZodType;
  /** Where a tree alone gives the verdict. Its Zod form is built only for a user who asks for it. */
  readonly tree?: () => Node;
  /** For an inferred schema that the user has refined: it describes, and `schema` decides. */
  readonly outline?: () => Node;
  /** The build skipped the transformer. */
  readonly isMissing?: true;
}

// Kept on the schema, so that it is still known after `tool({ ...other })`.
const MISSING = Symbol.for("toolshape.missing");

function treeSource(create: () => Node, direction: Direction): Source {
  const tree = lazy(create);
  return { tree, schema: lazy(() => toZod(tree(), direction)) };
}

/** `schemas` is the tool's option of that name, as the user gave it. */
export function inferredSource(
  build: Build,
  direction: Direction,
  schemas: readonly unknown[] = [],
): Source {
  const listed = (index: number, asType: Node | undefined): Node =>
    listedNode(schemas[index], direction, asType);
  return treeSource(() => toTree(build, listed), direction);
}

export function emptySource(): Source {
  return inferredSource((kit) => kit.object({}), "input");
}

export function missingSource(): Source {
  const refuse = (): never => {
    throw new Error(SETUP_ADVICE);
  };
  const schema = lazy(() => Object.assign(z.object({}).refine(refuse), { [MISSING]: true }));
  return { isMissing: true, schema };
}

function zodSource(schema: $ZodType, direction: Direction): Source {
  if (MISSING in schema) return missingSource();
  const tree = treeOf(schema);
  if (!tree) return { schema: () => schema };
  const isRefined = addedChecks(schema).length > 0;
  return isRefined
    ? { schema: () => schema, outline: () => tree }
    : treeSource(() => tree, direction);
}

/** Anything but a schema passes through here, to be refused by the registry with the tool's name. */
export function givenSource(given: unknown, direction: Direction): Source {
  if (isZodSchema(given)) return zodSource(given, direction);
  if (isStandardSchema(given)) return treeSource(() => standardNode(given, direction), direction);
  const isShape = isRecord(given) && Object.values(given).every(isZodSchema);
  const schema = isShape ? z.object(given) : (given as $ZodType);
  return { schema: () => schema };
}

/** An input in which these keys are optional, so that `fill` can take them over. */
export function withOptionalKeys(source: Source, keys: readonly string[]): Source {
  const { tree, schema, isMissing } = source;
  if (keys.length === 0 || isMissing) return source;
  if (tree) return treeSource(() => withOptional(tree(), keys), "input");
  return isZodSchema(schema()) ? zodSource(withOptionalFields(schema(), keys), "input") : source;
}
