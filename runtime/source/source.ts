import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import { SETUP_ADVICE } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { toTree, type Build } from "../schema/kit.js";
import type { Direction, Node } from "../schema/node.js";
import { toZod } from "../zod/build.js";
import { isZodSchema } from "../zod/tree.js";

/** Where a tool's input or output schema comes from. */
export interface Source {
  readonly schema: () => $ZodType;
  /** For an inferred schema, whose Zod form is then built only for a user who asks for it. */
  readonly tree?: () => Node;
  /** The build skipped the transformer. */
  readonly isMissing?: true;
}

// Kept on the schema, so that it is still known after `tool({ ...other })` or `schemaOf`.
const ORIGIN = Symbol.for("toolshape.origin");

function withOrigin(schema: $ZodType, origin: Build | "missing"): $ZodType {
  return Object.defineProperty(schema, ORIGIN, { value: origin });
}

/** `schemas` is the tool's option of that name, as the user gave it. */
export function inferredSource(
  build: Build,
  direction: Direction,
  _schemas?: readonly unknown[],
): Source {
  const tree = lazy(() => toTree(build));
  return { tree, schema: lazy(() => withOrigin(toZod(tree(), direction), build)) };
}

export function emptySource(): Source {
  return inferredSource((kit) => kit.object({}), "input");
}

export function missingSource(): Source {
  const refuse = (): never => {
    throw new Error(SETUP_ADVICE);
  };
  return {
    isMissing: true,
    schema: lazy(() => withOrigin(z.object({}).refine(refuse), "missing")),
  };
}

/** Anything but a schema passes through here, to be refused by the registry with the tool's name. */
export function givenSource(given: unknown, direction: Direction): Source {
  const origin =
    isZodSchema(given) && (Reflect.get(given, ORIGIN) as Build | "missing" | undefined);
  if (origin === "missing") return missingSource();
  if (origin) return inferredSource(origin, direction);

  const isShape = isRecord(given) && !isZodSchema(given) && Object.values(given).every(isZodSchema);
  const schema = isShape ? z.object(given) : (given as $ZodType);
  return { schema: () => schema };
}
