// A parser for each end of a call, whether its schema is inferred or written in Zod.

import { Refusal, TOO_LONG } from "../base/issues.js";
import { breaksLimits, isRecord, MAX_DEPTH, TOO_DEEP } from "../base/json.js";
import { compile, NOT_TAKEN, type Compiled } from "../schema/compile.js";
import { withoutKeys, type Direction, type Node } from "../schema/node.js";
import { Parse } from "../schema/parse.js";
import type { Strays } from "../schema/strays.js";
import type { Source } from "./source.js";
import { createZodParser, mayGenerateCode } from "../zod/guard.js";

/** Gives the parsed value or a `Refusal`, or a promise of one. */
export type Parser = (value: unknown) => unknown;

/** Compiling costs about as much as this many parses. */
export const HOT_AFTER = 250;

function withinLimits(parse: Parser): Parser {
  return (args) => {
    const path = breaksLimits(args, MAX_DEPTH);
    if (!path) return parse(args);
    const issue =
      path[0] === TOO_DEEP
        ? { message: `The arguments are nested more than ${MAX_DEPTH} levels deep` }
        : { message: "Invalid input: expected a finite number", path: path.reverse() };
    return new Refusal([{ code: "custom", ...issue }]);
  };
}

function createTreeParser(tree: Node, direction: Direction, strays: Strays): Parser {
  function interpret(value: unknown): unknown {
    try {
      return new Parse(direction, strays).whole(tree, value);
    } catch (error) {
      // Arguments have been measured, so only a regular expression can run out of stack.
      if (direction === "input" && /call stack/.test(String(error))) return new Refusal([TOO_LONG]);
      throw error;
    }
  }
  const parse = direction === "input" ? withinLimits(interpret) : interpret;
  let calls = 0;
  let compiled: Compiled | undefined;
  return (value) => {
    if (compiled) {
      try {
        const parsed = compiled(value, MAX_DEPTH);
        if (parsed !== NOT_TAKEN) return parsed;
      } catch {
        // It will be thrown again below, and dealt with there.
      }
    } else if (++calls === HOT_AFTER && mayGenerateCode()) {
      compiled = compile(tree, direction, strays);
    }
    return parse(value);
  };
}

export function createInputParser(
  source: Source,
  omit: readonly string[],
  strays: Strays = "slips",
): Parser {
  if (source.tree) return createTreeParser(withoutKeys(source.tree(), omit), "input", strays);
  const parse = createZodParser(source.schema(), "input");
  const shown = (args: object): object =>
    Object.fromEntries(Object.entries(args).filter(([key]) => !omit.includes(key)));
  return withinLimits((args) => parse(omit.length > 0 && isRecord(args) ? shown(args) : args));
}

export function createOutputParser(source: Source): Parser {
  return source.tree
    ? createTreeParser(source.tree(), "output", "strip")
    : createZodParser(source.schema(), "output");
}

/** Validates the JSON that was written for an inferred output. */
export function createWireCheck(tree: Node): (json: unknown) => Refusal | undefined {
  const parse = createTreeParser(tree, "input", "strip");
  return (json) => {
    const parsed = parse(json);
    return parsed instanceof Refusal ? parsed : undefined;
  };
}
