// A parser for each end of a call, whether its schema is inferred or written in Zod.

import { Refusal } from "../base/issues.js";
import { breaksLimits, MAX_DEPTH, TOO_DEEP } from "../base/json.js";
import { compile, NOT_TAKEN, type Compiled } from "../schema/compile.js";
import { withoutKeys, type Node } from "../schema/node.js";
import { Parse, type ParseOptions } from "../schema/parse.js";
import type { Strays } from "../schema/strays.js";
import { parseTree } from "../schema/waiting.js";
import { createZodParser, mayGenerateCode } from "../zod/guard.js";
import type { Source } from "./source.js";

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

/** Generated code may give up halfway, and a user's callbacks would then run twice. */
function neverAsk(): never {
  throw NOT_TAKEN;
}

/** Puts generated code before a tree's parser, once that has had enough calls. */
function compiledWhenHot(parse: Parser, tree: Node, options: ParseOptions): Parser {
  let calls = 0;
  let compiled: Compiled | undefined;
  return (value) => {
    if (compiled) {
      try {
        const parsed = compiled(value, MAX_DEPTH);
        if (parsed !== NOT_TAKEN) return parsed;
      } catch (error) {
        // It met a user's schema. Any other error is a full stack, which `parse` answers itself.
        if (error === NOT_TAKEN) compiled = undefined;
      }
    } else if (++calls === HOT_AFTER && mayGenerateCode()) {
      compiled = compile(tree, options);
    }
    return parse(value);
  };
}

export function createInputParser(
  source: Source,
  omit: readonly string[],
  strays: Strays = "slips",
): Parser {
  if (!source.tree)
    return withinLimits(createZodParser(source.schema(), { direction: "input", strays, omit }));
  const tree = withoutKeys(source.tree(), omit);
  const parse = withinLimits((args) => parseTree(tree, args, { strays }));
  return compiledWhenHot(parse, tree, { strays, ask: neverAsk });
}

/** For an explicit output. An inferred one is written by its tree, and then checked. */
export function createOutputParser(source: Source): Parser {
  return createZodParser(source.schema(), { direction: "output" });
}

/** Validates the JSON that was written for an inferred output. */
export function createWireCheck(tree: Node): Parser {
  const options: ParseOptions = { strays: "strip" };
  return compiledWhenHot((json) => new Parse(options).value(tree, json), tree, options);
}
