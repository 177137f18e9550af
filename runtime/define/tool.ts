import type { ZodType } from "zod";
import type { $ZodType } from "zod/v4/core";
import { SETUP_ADVICE, ToolSchemaError } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { METADATA_KEYS } from "./metadata.js";
import { FORMAT_VERSIONS, type Inferred } from "../schema/kit.js";
import {
  emptySource,
  givenSource,
  inferredSource,
  missingSource,
  type Source,
} from "../source/source.js";
import type { ToolMetadata } from "../base/descriptor.js";
import type {
  AllowedResult,
  ArgsOf,
  Handler,
  InputSchema,
  ToolContext,
  ToolDefinition,
  ToolOptions,
  ZodOf,
} from "./types.js";

/** What a registry needs of a definition. */
export interface ToolParts {
  readonly input: Source;
  readonly output: Source | undefined;
  readonly hasGivenSchema: boolean;
  readonly omit: readonly string[];
  readonly execute: Handler;
  /** `this` for a handler that is a method of its options. */
  readonly receiver: unknown;
}

interface LooseOptions extends ToolMetadata {
  execute: Handler;
  input?: unknown;
  output?: unknown;
  omit?: readonly string[];
  timeoutMs?: unknown;
}

// Not enumerable, so a spread copy does not pass for a definition.
const PARTS = Symbol.for("toolshape.tool");

// Enumerable, so that a variant of a tool with `output: false` is given no output either.
const NO_OUTPUT = Symbol.for("toolshape.noOutput");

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

export function checkFormat(inferred: unknown): Inferred | undefined {
  if (!isRecord(inferred)) return undefined;
  if (FORMAT_VERSIONS.includes(inferred.format)) return inferred as unknown as Inferred;
  throw new Error("This code was built by a newer toolshape than the one installed. Upgrade it.");
}

function inputOf(options: LooseOptions, inferred: Inferred | undefined): Source {
  if (options.input !== undefined) return givenSource(options.input, "input");
  if (inferred?.input) return inferredSource(inferred.input, "input");
  return mayTakeInput(options.execute) ? missingSource() : emptySource();
}

function outputOf(options: LooseOptions, inferred: Inferred | undefined): Source | undefined {
  const { output = NO_OUTPUT in options ? false : undefined } = options;
  if (output === false) return undefined;
  if (output === "infer" && !inferred) return missingSource();
  if (output !== undefined && output !== "infer") return givenSource(output, "output");
  return inferred?.output && inferredSource(inferred.output, "output");
}

function define(given: LooseOptions | Handler, added?: unknown): object {
  const options = typeof given === "function" ? { execute: given } : given;
  const execute = options?.execute;
  if (typeof execute !== "function") {
    throw new TypeError("tool() takes a function, or an object whose `execute` is one.");
  }
  const inferred = checkFormat(added);
  const input = inputOf(options, inferred);
  const output = outputOf(options, inferred);
  const omit = Object.freeze([...(options.omit ?? [])]);

  const definition: Record<PropertyKey, unknown> = { execute };
  for (const key of METADATA_KEYS) {
    const value = options[key] === undefined ? (inferred as ToolMetadata)?.[key] : options[key];
    if (value !== undefined) definition[key] = value;
  }
  if (inferred?.annotations && isRecord(options.annotations)) {
    const explicit = Object.entries(options.annotations).filter(([, hint]) => hint !== undefined);
    definition.annotations = { ...inferred.annotations, ...Object.fromEntries(explicit) };
  }
  if (omit.length > 0) definition.omit = omit;
  if (options.timeoutMs !== undefined) definition.timeoutMs = options.timeoutMs;
  if (options.output === false || (!output && NO_OUTPUT in options)) definition[NO_OUTPUT] = true;
  Object.defineProperty(definition, "input", { get: input.schema, enumerable: true });
  if (output) Object.defineProperty(definition, "output", { get: output.schema, enumerable: true });

  const hasGivenSchema =
    options.input !== undefined ||
    (output !== undefined && options.output !== undefined && options.output !== "infer");
  const parts: ToolParts = { input, output, hasGivenSchema, omit, execute, receiver: options };
  return Object.freeze(Object.defineProperty(definition, PARTS, { value: parts }));
}

// The transformer knows these by their "~toolshape" property, which exists in types alone.

interface DefineTool {
  readonly "~toolshape": "tool";
  /**
   * Makes a tool of a function. Without `input`, its first parameter's type becomes the schema.
   * @param inferred Added by the transformer; never written by hand.
   */
  <
    Args,
    const Result extends AllowedResult<Output>,
    Input extends InputSchema | undefined = undefined,
    Output extends $ZodType | undefined = undefined,
    const Omitted extends readonly string[] = readonly [],
    Locals = unknown,
  >(
    options:
      | ToolOptions<Args, Result, Input, Output, Omitted, Locals>
      | ((input: Args, context: ToolContext<Locals>) => Result | Promise<Result>),
    inferred?: Inferred,
  ): ToolDefinition<
    NoInfer<ArgsOf<Input, Args>>,
    NoInfer<Result>,
    NoInfer<ZodOf<Input, Args>>,
    NoInfer<Output>,
    NoInfer<Locals>
  >;
}

interface SchemaOf {
  readonly "~toolshape": "schemaOf";
  /**
   * The Zod schema of a type.
   * @param inferred Added by the transformer; never written by hand.
   */
  <T>(inferred?: Inferred): ZodType<T, T>;
}

export const tool = define as unknown as DefineTool;

export const schemaOf = ((inferred?: unknown): $ZodType => {
  const build = checkFormat(inferred)?.input;
  if (!build) throw new ToolSchemaError("schemaOf", "input", new Error(SETUP_ADVICE));
  return inferredSource(build, "input").schema();
}) as unknown as SchemaOf;
