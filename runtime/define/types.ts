import type { ZodObject, ZodType } from "zod";
import type { $ZodShape, $ZodType, input, output } from "zod/v4/core";
import type { ToolMetadata } from "../base/descriptor.js";
import type { McpResult, PendingResult } from "./mcp-result.js";

/** A Zod 4 schema, Classic or Mini, or a plain record of them. */
export type InputSchema = $ZodType | $ZodShape;

/** What a handler receives for a schema or a record of schemas. */
export type InferSchema<Schema extends InputSchema> = Schema extends $ZodType
  ? output<Schema>
  : Schema extends $ZodShape
    ? output<ZodObject<Schema>>
    : never;

/** Adapters add their context types here, so that the core names no optional peer. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface AdapterContexts {}

export interface CallContext<Locals> {
  /** In types alone: the transformer knows a parameter of this type by it. */
  readonly "~toolshape"?: "context";
  /** The application's own values for this request. */
  readonly locals?: Locals;
  /** Aborted when the caller cancels or disconnects. */
  readonly signal: AbortSignal;
  /** Reports progress to a client that asked for it. */
  readonly progress: (done: number, total?: number, message?: string) => void;
  /** Over MCP, the SDK's own request context. */
  readonly mcp?: AdapterContexts extends { mcp: infer Context } ? Context : unknown;
}

/** `Then` where locals must be given. With `Locals` on the left, the result keeps its variance. */
export type IfRequired<Locals, Then, Else = unknown> = [Locals] extends [NonNullable<unknown>]
  ? Then
  : Else;

/** A handler's second parameter. A tool that names its `Locals` cannot be called without them. */
export type ToolContext<Locals = unknown> = CallContext<Locals> &
  IfRequired<Locals, { readonly locals: Locals }>;

export type Handler = (input: unknown, context: ToolContext) => unknown;

/** What a context requires. */
export type LocalsIn<Context> = [Context] extends [{ signal: AbortSignal; locals?: unknown }]
  ? [Context["locals"]] extends [never]
    ? unknown
    : Context["locals"]
  : unknown;

/** All that a set of tools requires. */
export type LocalsOf<Tools> =
  NonNullable<Tools[keyof Tools]> extends {
    execute: (input: never, context: infer Context) => unknown;
  }
    ? LocalsIn<Context>
    : unknown;

/** An adapter's last parameter, which is required where the tools declare locals. */
export type LocalsArgument<Locals, Options = unknown> = IfRequired<
  Locals,
  [options: Options & { locals: Locals }],
  [options?: Options & { locals?: Locals }]
>;

/** What `tool` returns. Spread it into another `tool` call to make a variant. */
export interface ToolDefinition<
  Args = never,
  Result = unknown,
  Input extends $ZodType = $ZodType,
  Output extends $ZodType | undefined = $ZodType | undefined,
  Locals = unknown,
> extends ToolMetadata {
  readonly "~toolshape": "definition";
  readonly input: Input;
  readonly output: Output;
  // No JSDoc on `execute`: the transformer would take it for a variant's description.
  readonly execute: (input: Args, context: ToolContext<Locals>) => Result | Promise<Result>;
  readonly timeoutMs?: number | undefined;
}

export type AnyTool = ToolDefinition<never, unknown, $ZodType, $ZodType | undefined, never>;

export type PlainTools = Readonly<Record<string, ToolDefinition>>;

export type ToolSet = Readonly<Record<string, AnyTool>>;

type DeepReadonly<T> = T extends string | number | boolean | Date
  ? T
  : T extends object
    ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> }
    : T;

type ResultWith<Data> =
  | Data
  | McpResult<{ structuredContent: Data }>
  | McpResult<{ isError: true; structuredContent?: Data | undefined }>
  | McpResult<PendingResult>;

// Read-only, because `tool` infers a result as `const` in order to keep its literals.
export type AllowedResult<Output> = [Output] extends [$ZodType]
  ? ResultWith<DeepReadonly<input<Output>>>
  : unknown;

export type ArgsOf<Input, Args> = [Input] extends [InputSchema] ? InferSchema<Input> : Args;

export type ZodOf<Input, Args> = [Input] extends [$ZodType]
  ? Input
  : [Input] extends [$ZodShape]
    ? ZodObject<Input>
    : ZodType<Args>;

type KeyOfAny<T> = T extends unknown ? keyof T & string : never;

export interface ToolOptions<Args, Result, Input, Output, Omitted, Locals> extends ToolMetadata {
  readonly execute: (
    input: ArgsOf<Input, Args>,
    context: ToolContext<Locals>,
  ) => Result | Promise<Result>;
  /** Turns inference off for this tool. */
  readonly input?: Input;
  /** Constrains and parses what the handler returns. "infer" and false override `inferOutput`. */
  readonly output?: Output | "infer" | false;
  /** Aborts a call that takes longer. It wins over the registry's. */
  readonly timeoutMs?: number | undefined;
  /** Optional keys that the model may neither see nor send. */
  readonly omit?: Omitted & NoInfer<readonly KeyOfAny<ArgsOf<Input, Args>>[]>;
}
