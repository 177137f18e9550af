import type { ZodType } from "zod";
import type { $ZodType } from "zod/v4/core";
import type { ToolMetadata } from "../base/descriptor.js";
import { SETUP_ADVICE, ToolSchemaError } from "../base/errors.js";
import { isRecord, withoutUndefined } from "../base/json.js";
import { FORMAT_VERSIONS, type Inferred } from "../schema/kit.js";
import { inferredSource, type Source } from "../source/source.js";
import { BASE, createParts, PARTS, partsOf, type Built, type PartOptions } from "./parts.js";
import type {
  AllowedResult,
  HandlerArgs,
  AnyFills,
  Handler,
  InputSchema,
  LocalsOfFills,
  OutputSchema,
  ToolContext,
  ToolDefinition,
  ToolOptions,
  ToolPolicy,
  ZodOf,
  ZodOfOutput,
} from "./types.js";

type LooseOptions = PartOptions & ToolMetadata & ToolPolicy<never>;

/** The options that a definition shows as they were given. */
const SHOWN = [
  "execute",
  "title",
  "description",
  "annotations",
  "icons",
  "_meta",
  "timeoutMs",
  "confirm",
  "scopes",
] as const;

/** One getter serves all definitions, since one for each would make them slow to create. */
function schemaProperty(end: "input" | "output"): PropertyDescriptor {
  return {
    enumerable: true,
    get(): $ZodType {
      return (partsOf(this)![end] as Source).schema();
    },
  };
}

const INPUT = schemaProperty("input");
const OUTPUT = schemaProperty("output");

export function checkFormat(added: unknown): Built {
  if (!isRecord(added)) return {};
  if (FORMAT_VERSIONS.includes(added.format)) return added;
  throw new Error("This code was built by a newer toolshape than the one installed. Upgrade it.");
}

export function defineTool(given: LooseOptions | Handler, added?: unknown): object {
  const options: LooseOptions = typeof given === "function" ? { execute: given } : given;
  if (typeof options?.execute !== "function") {
    throw new TypeError("tool() takes a function, or an object whose `execute` is one.");
  }
  const built = checkFormat(added);
  const parts = createParts(options, built);
  const { output, omit } = parts;

  const definition: Record<PropertyKey, unknown> = { [BASE]: () => parts };
  // Explicit fields win over comments, hint by hint.
  for (const key of SHOWN) {
    const value = options[key] === undefined ? built[key as never] : options[key];
    if (value !== undefined) definition[key] = value;
  }
  if (built.annotations && isRecord(options.annotations))
    definition.annotations = { ...built.annotations, ...withoutUndefined(options.annotations) };
  if (omit.length > 0) definition.omit = omit;
  Object.defineProperty(definition, "input", INPUT);
  if (output) Object.defineProperty(definition, "output", OUTPUT);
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
    Output extends OutputSchema | undefined = undefined,
    const Omitted extends readonly string[] = readonly [],
    Locals = unknown,
    Fill extends AnyFills = AnyFills,
  >(
    options:
      | ToolOptions<Args, Result, Input, Output, Omitted, Locals, Fill>
      | ((input: Args, context: ToolContext<Locals>) => Result | Promise<Result>),
    inferred?: Inferred,
  ): ToolDefinition<
    NoInfer<HandlerArgs<Input, Args, Fill>>,
    NoInfer<Result>,
    NoInfer<ZodOf<Input, Args>>,
    NoInfer<ZodOfOutput<Output>>,
    NoInfer<Locals & LocalsOfFills<Fill>>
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

export const tool = defineTool as unknown as DefineTool;

export const schemaOf = ((inferred?: unknown): $ZodType => {
  const build = checkFormat(inferred).input;
  if (!build) throw new ToolSchemaError("schemaOf", "input", new Error(SETUP_ADVICE));
  return inferredSource(build, "input").schema();
}) as unknown as SchemaOf;
