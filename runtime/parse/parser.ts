import { config, type ParsePayload } from "zod/v4/core";
import { exceeds } from "../json.js";
import type { Source } from "../source.js";
import type { Eventually } from "../types.js";
import { compile, NOT_TAKEN, type Compiled } from "./compile.js";
import { guard } from "./guard.js";
import { traitsOf } from "./tree.js";

export type Parsed = Pick<ParsePayload, "value" | "issues">;

export type Parser = (value: unknown) => Eventually<Parsed>;

/** Compiling costs about as much as this many parses. */
export const HOT_AFTER = 250;

const NO_ISSUES: Parsed["issues"] = [];
const NO_LIMIT = -1;

export function createParser(source: Source, maxDepth = NO_LIMIT): Parser {
  const traits = traitsOf(source.schema());
  // The callbacks in an inferred schema are ours: synchronous, and safe to run twice.
  if (source.kind === "inferred") traits.hasCallbacks = false;
  const schema = guard(source.schema(), traits);

  function interpret(value: unknown): Eventually<Parsed> {
    if (maxDepth !== NO_LIMIT && exceeds(value, maxDepth)) {
      const message = `The arguments are nested more than ${maxDepth} levels deep`;
      return { value, issues: [{ code: "custom", message, input: value }] };
    }
    return schema._zod.run({ value, issues: [] }, { async: traits.hasCallbacks, jitless: true });
  }
  if (traits.hasCallbacks) return interpret;

  let calls = 0;
  let compiled: Compiled | undefined;
  return (value) => {
    if (compiled) {
      const parsed = compiled(value, maxDepth, { async: false });
      if (parsed !== NOT_TAKEN) return { value: parsed, issues: NO_ISSUES };
    } else if (++calls === HOT_AFTER && !config().jitless) {
      compiled = compile(schema, maxDepth !== NO_LIMIT);
    }
    return interpret(value);
  };
}
