import { compile, config, type $ZodType, type ParsePayload } from "zod/v4/core";
import { ORDINARY, survey } from "../json.js";
import { lazy } from "../lazy.js";
import type { Source } from "../source.js";
import type { Eventually } from "../types.js";
import { guard } from "./guard.js";
import { traitsOf } from "./tree.js";

export type Parsed = Pick<ParsePayload, "value" | "issues">;

/** `surveyed` is what `survey` found in the value, where the caller already knows. */
export type Parser = (value: unknown, surveyed?: number) => Eventually<Parsed>;

/** Compiling costs about as much as this many parses. */
export const HOT_AFTER = 250;
/** Compiled code repeats a shared schema at each use. */
const MAX_COMPILED_SIZE = 5000;

function compiled(schema: $ZodType): $ZodType {
  // The walk resolves each deferred child; Zod takes an unresolved one for recursion.
  const isSmall = traitsOf(schema).expandedSize <= MAX_COMPILED_SIZE;
  return isSmall && !config().jitless ? compile(schema) : schema;
}

function prepare(source: Source): Parser {
  const traits = traitsOf(source.schema());
  // The callbacks in an inferred schema are ours: synchronous, and safe to run twice.
  if (source.kind === "inferred") traits.hasCallbacks = false;
  const schema = guard(source.schema(), traits);
  if (traits.hasCallbacks)
    return (value) => schema._zod.run({ value, issues: [] }, { async: true });

  let calls = 0;
  let hot: $ZodType | undefined;
  return (value, surveyed) => {
    if (!hot && ++calls > HOT_AFTER) hot = compiled(schema);
    // Compiled code cannot refuse a `__proto__` key.
    const isOrdinary = !traits.hasOpenKeys || (surveyed ?? survey(value)) === ORDINARY;
    return hot && isOrdinary
      ? hot._zod.run({ value, issues: [] }, { async: false })
      : schema._zod.run({ value, issues: [] }, { async: false, jitless: true });
  };
}

export function createParser(source: Source): Parser {
  const parser = lazy(() => prepare(source));
  return (value, surveyed) => parser()(value, surveyed);
}
