import * as z from "zod";
import type { $ZodType } from "zod/v4/core";
import { SETUP_ADVICE } from "./errors.js";
import type { Build, Direction } from "./inferred/kit.js";
import { buildZod } from "./inferred/zod-kit.js";
import { isRecord } from "./json.js";
import { lazy } from "./lazy.js";

/** Where a tool's input or output schema comes from. */
export type Source = { readonly schema: () => $ZodType } & (
  { readonly kind: "inferred"; readonly build: Build } | { readonly kind: "explicit" | "missing" }
);

// Kept on the schema, so that it is still known after `tool({ ...other })` or `schemaOf`.
const ORIGIN = Symbol.for("toolshape.origin");

function withOrigin(schema: $ZodType, origin: Build | "missing"): $ZodType {
  return Object.defineProperty(schema, ORIGIN, { value: origin });
}

export function inferredSource(build: Build, direction: Direction): Source {
  const schema = lazy(() => withOrigin(buildZod(build, direction), build));
  return { kind: "inferred", build, schema };
}

export function emptySource(): Source {
  return inferredSource((kit) => kit.object({}), "input");
}

/** For a handler that takes arguments, in a build that skipped the transformer. */
export function missingSource(): Source {
  const refuse = (): never => {
    throw new Error(SETUP_ADVICE);
  };
  return {
    kind: "missing",
    schema: lazy(() => withOrigin(z.object({}).refine(refuse), "missing")),
  };
}

export function isZodSchema(value: unknown): value is $ZodType {
  return isRecord(value) && "_zod" in value;
}

/** Anything but a schema passes through here, to be refused by the registry with the tool's name. */
export function givenSource(given: unknown, direction: Direction): Source {
  const origin =
    isZodSchema(given) && (Reflect.get(given, ORIGIN) as Build | "missing" | undefined);
  if (origin === "missing") return missingSource();
  if (origin) return inferredSource(origin, direction);

  const isShape = isRecord(given) && !isZodSchema(given) && Object.values(given).every(isZodSchema);
  const schema = isShape ? z.object(given) : (given as $ZodType);
  return { kind: "explicit", schema: () => schema };
}
