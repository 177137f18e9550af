// What a registry needs of a definition, worked out from its options and what the build added.

import { isRecord } from "../base/json.js";
import type { Build, Inferred } from "../schema/kit.js";
import type { Node } from "../schema/node.js";
import { emptySource, givenSource, inferredSource, missingSource } from "../source/source.js";
import { withOptionalKeys, type Source } from "../source/source.js";
import type { Fills, Handler } from "./types.js";

/** The types by which a result is written, where there is no `output`. */
export interface Declared {
  readonly result: () => Node;
  /** For an `mcpResult`'s structured content, if that has a type of its own. */
  readonly structured: (() => Node) | undefined;
}

export interface ToolParts {
  readonly input: Source;
  readonly output: Source | undefined;
  readonly declared: Declared | undefined;
  /** The `output` is the handler's return type, as a build of format 3 or later read it. */
  readonly isOutputDeclared: boolean;
  /** It was given `output: false`. */
  readonly isUnwritten: boolean;
  /** Something of the author's own could keep it from being published. */
  readonly needsChecking: boolean;
  readonly omit: readonly string[];
  /** The option `fill`, and the keys that get the call's signal. */
  readonly fills: Fills;
  readonly schemas: PartOptions["schemas"];
  readonly execute: Handler;
  /** `this` for a handler that is a method of its options. */
  readonly receiver: unknown;
  readonly ignoresContext: boolean;
}

export interface PartOptions {
  execute: Handler;
  input?: unknown;
  output?: unknown;
  omit?: readonly string[] | undefined;
  fill?: Fills | undefined;
  schemas?: readonly unknown[] | undefined;
}

// Not enumerable, so a spread copy does not pass for a definition.
export const PARTS = Symbol.for("toolshape.tool");

// Enumerable, so that a variant made by spreading a definition knows what it came from.
export const BASE = Symbol.for("toolshape.base");

export function partsOf(definition: unknown): ToolParts | undefined {
  return isRecord(definition) ? (Reflect.get(definition, PARTS) as ToolParts) : undefined;
}

/** A bound function shows no parameters, and a wrapper may pass on ones that it does not name. */
const HIDES_PARAMETERS =
  /\{\s*\[native code\]\s*\}$|[,(.=]\s*arguments\s*[),;]|arguments(?:\[|\.length)/;

/** `length` misses rest and defaulted parameters, so the source text has the last word. */
function mayTakeInput(handler: Handler): boolean {
  const text = Function.prototype.toString.call(handler);
  return handler.length > 0 || !/^[^(]*\(\s*\)/.test(text) || HIDES_PARAMETERS.test(text);
}

function inputOf({ input, execute, schemas }: PartOptions, inferred?: Inferred): Source {
  if (input !== undefined) return givenSource(input, "input");
  if (inferred?.input) return inferredSource(inferred.input, "input", schemas);
  return mayTakeInput(execute) ? missingSource() : emptySource();
}

function outputOf({ output, schemas }: PartOptions, inferred?: Inferred): Source | undefined {
  if (output === "infer" && !inferred) return missingSource();
  if (output !== undefined && output !== "infer") return givenSource(output, "output");
  return inferred?.output && inferredSource(inferred.output, "output", schemas);
}

/** For a handler that gives nothing but `mcpResult`s. */
const NOTHING: Build = (z) => z.never().optional();

function declaredOf({ schemas }: PartOptions, inferred?: Inferred): Declared | undefined {
  const { result, structured } = inferred ?? {};
  if (!result && !structured) return undefined;
  const treeOf = (build: Build): (() => Node) => inferredSource(build, "output", schemas).tree!;
  return { result: treeOf(result ?? NOTHING), structured: structured && treeOf(structured) };
}

const theSignal: Fills[string] = ({ signal }) => signal;

export function createParts(own: PartOptions, inferred: Inferred | undefined): ToolParts {
  const base = (Reflect.get(own, BASE) as (() => ToolParts) | undefined)?.();
  const { execute, schemas = base?.schemas } = own;
  const options = { input: own.input, output: own.output, execute, schemas };
  const isUnwritten = (options.output ?? (base?.isUnwritten ? false : undefined)) === false;
  const output = isUnwritten ? undefined : outputOf(options, inferred);
  // The build saw the handler itself when it made the base, and only its type for the variant.
  const sameHandler = base?.execute === execute ? base : undefined;
  const inherited = own.schemas ? undefined : sameHandler?.declared;
  const omit = Object.freeze([...(own.omit ?? [])]);
  const signals = Object.fromEntries((inferred?.signals ?? []).map((key) => [key, theSignal]));
  const hasOwnOutput = !isUnwritten && options.output !== undefined && options.output !== "infer";
  const hasOwnSchema = options.input !== undefined || hasOwnOutput || schemas !== undefined;
  const fills = { ...signals, ...base?.fills, ...own.fill };
  return {
    input: withOptionalKeys(inputOf(options, inferred), Object.keys(fills)),
    output,
    declared: output || isUnwritten ? undefined : (inherited ?? declaredOf(options, inferred)),
    isOutputDeclared: hasOwnOutput
      ? Boolean(base?.isOutputDeclared && options.output === base.output?.schema() && output?.tree)
      : Boolean(output && inferred?.output && inferred.format >= 3),
    isUnwritten,
    needsChecking: hasOwnSchema || omit.length > 0,
    omit,
    fills,
    schemas,
    execute,
    receiver: own,
    ignoresContext: inferred?.ignoresContext ?? sameHandler?.ignoresContext ?? false,
  };
}
