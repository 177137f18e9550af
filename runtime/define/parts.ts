// What a registry needs of a definition, worked out from its options and what the build added.

import type { Build, Inferred } from "../schema/kit.js";
import type { Node } from "../schema/node.js";
import { emptySource, givenSource, inferredSource, missingSource } from "../source/source.js";
import { withOptionalKeys, type Source } from "../source/source.js";
import type { Fills, Handler } from "./types.js";

/** What the build added. Empty for code that skipped the transformer. */
export type Built = Partial<Inferred>;

type Schemas = readonly unknown[] | undefined;

/** The types by which a result is written. */
export interface Declared {
  readonly result: () => Node;
  /** For an `mcpResult`'s structured content, if that has a type of its own. */
  readonly structured?: (() => Node) | undefined;
}

export interface ToolParts {
  readonly input: Source;
  /** False for `output: false`. */
  readonly output?: Source | false | undefined;
  /** Present if the build read the handler's return type, and no schema stands in its place. */
  readonly declared?: Declared | undefined;
  /** Something of the author's own could keep it from being published. */
  readonly needsChecking: boolean;
  readonly omit: readonly string[];
  /** The option `fill`, and the keys that get the call's signal. */
  readonly fills: Fills;
  readonly schemas: Schemas;
  readonly execute: Handler;
  /** `this` for a handler that is a method of its options. */
  readonly receiver: unknown;
  readonly ignoresContext: boolean | undefined;
}

export interface PartOptions {
  execute: Handler;
  input?: unknown;
  output?: unknown;
  omit?: readonly string[] | undefined;
  fill?: Fills | undefined;
  schemas?: Schemas;
  [BASE]?: () => ToolParts;
}

// Not enumerable, so a spread copy does not pass for a definition.
export const PARTS = Symbol.for("toolshape.tool");

// Enumerable, so that a variant made by spreading a definition knows what it came from.
export const BASE = Symbol.for("toolshape.base");

export function partsOf(definition: unknown): ToolParts | undefined {
  return (definition as { [PARTS]?: ToolParts } | undefined)?.[PARTS];
}

/** A bound function shows no parameters, and a wrapper may pass on ones that it does not name. */
const HIDES_PARAMETERS =
  /\{\s*\[native code\]\s*\}$|[,(.=]\s*arguments\s*[),;]|arguments(?:\[|\.length)/;

/** `length` misses rest and defaulted parameters, so the source text has the last word. */
function mayTakeInput(handler: Handler): boolean {
  const text = Function.prototype.toString.call(handler);
  return handler.length > 0 || !/^[^(]*\(\s*\)/.test(text) || HIDES_PARAMETERS.test(text);
}

/** For a handler that gives nothing but `mcpResult`s. */
const NOTHING: Build = (z) => z.never().optional();

const theSignal: Fills[string] = ({ signal }) => signal;

function inputOf({ input, execute, schemas }: PartOptions, built: Built): Source {
  if (input !== undefined) return givenSource(input, "input");
  if (built.input) return inferredSource(built.input, "input", schemas);
  return mayTakeInput(execute) ? missingSource() : emptySource();
}

function isGiven(output: unknown): boolean {
  return output !== undefined && output !== "infer";
}

type Results = Pick<ToolParts, "output" | "declared">;

function inferredResults(built: Built, schemas: Schemas): Results {
  const sourceOf = (build: Build): Source => inferredSource(build, "output", schemas);
  const output = built.output && sourceOf(built.output);
  // Before format 3, an inferred output only checked the result.
  if (output)
    return { output, declared: built.format! >= 3 ? { result: output.tree! } : undefined };
  const { structured, result = structured && NOTHING } = built;
  return {
    declared: result && {
      result: sourceOf(result).tree!,
      structured: structured && sourceOf(structured).tree!,
    },
  };
}

function resultsOf(
  options: PartOptions,
  built: Built,
  schemas: Schemas,
  base?: ToolParts,
): Results {
  const { output, execute } = options;
  if ((output ?? base?.output) === false) return { output: false };
  if (output === "infer" && !built.format) return { output: missingSource() };
  if (isGiven(output))
    return base?.output && base.output.schema() === output
      ? base
      : { output: givenSource(output, "output") };
  // The build saw the handler itself when it made the base, and only its type for the variant.
  const isInherited =
    base?.execute === execute && base.declared && !options.schemas && !built.output;
  return isInherited ? { declared: base.declared } : inferredResults(built, schemas);
}

export function createParts(options: PartOptions, built: Built): ToolParts {
  const base = options[BASE]?.();
  const { execute, input, schemas = base?.schemas } = options;
  const omit = Object.freeze([...(options.omit ?? [])]);
  const { output, declared } = resultsOf(options, built, schemas, base);
  const signals = Object.fromEntries(built.signals?.map((key) => [key, theSignal]) ?? []);
  const fills = { ...signals, ...base?.fills, ...options.fill };
  const hasOwnSchema = input !== undefined || schemas !== undefined || isGiven(options.output);
  return {
    input: withOptionalKeys(inputOf(options, built), Object.keys(fills)),
    output,
    declared,
    needsChecking: hasOwnSchema || omit.length > 0,
    omit,
    fills,
    schemas,
    execute,
    receiver: options,
    ignoresContext: built.ignoresContext ?? (base?.execute === execute && base.ignoresContext),
  };
}
