import type { ZodObject, ZodType } from "zod";
import type { $ZodShape, $ZodType, input, output } from "zod/v4/core";
import type { ToolMetadata } from "../base/descriptor.js";
import type { Eventually } from "../base/eventually.js";
import type { McpResult, PendingResult } from "./mcp-result.js";

/** Another library's schema, by the Standard Schema and Standard JSON Schema interfaces. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly version: 1;
    readonly validate: (value: unknown) => unknown;
    readonly jsonSchema: object;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

export type OutputSchema = $ZodType | StandardSchema;

/** A Zod 4 schema, Classic or Mini, a plain record of them, or another library's schema. */
export type InputSchema = OutputSchema | $ZodShape;

/** What a handler receives for a schema or a record of schemas. */
export type InferSchema<Schema extends InputSchema> = Schema extends $ZodType
  ? output<Schema>
  : Schema extends StandardSchema<unknown, infer Parsed>
    ? Parsed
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

/** `true` asks a plain question. A function gives its own, or `false` where none is needed. */
export type Confirm<Input> = boolean | ((input: Input) => string | boolean);

/** What `tool` and `toolsOf` both say about how a tool may be called. */
export interface ToolPolicy<Input> {
  /** Has a person approve each call before anything runs. It wins over the registry's. */
  readonly confirm?: Confirm<Input> | undefined;
  /** What a token must hold, on a server with `auth`. */
  readonly scopes?: readonly string[] | undefined;
  /** Aborts a call that takes longer. It wins over the registry's. */
  readonly timeoutMs?: number | undefined;
}

/** For each key, what gives its value. It may be async. */
export type Fills<Locals = unknown> = Readonly<
  Record<string, (call: { readonly locals: Locals; readonly signal: AbortSignal }) => unknown>
>;

// A function with no annotation may read what it likes of the locals, and requires nothing.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type AnyFills = Fills<any>;

type Annotated<Locals> = 0 extends 1 & Locals ? unknown : Locals;

/** All that the functions of a `fill` require. */
export type LocalsOfFills<Fill> = {
  [Key in keyof Fill]: Fill[Key] extends (call: {
    locals: infer Locals;
    signal: AbortSignal;
  }) => unknown
    ? (locals: Annotated<Locals>) => void
    : never;
}[keyof Fill] extends (locals: infer All) => void
  ? All
  : unknown;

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
  readonly scopes?: readonly string[] | undefined;
}

export type AnyTool = ToolDefinition<never, unknown, $ZodType, $ZodType | undefined, never>;

export type PlainTools = Readonly<Record<string, ToolDefinition>>;

export type ToolSet = Readonly<Record<string, AnyTool>>;

type DeepReadonly<T> = T extends
  string | number | boolean | bigint | Date | ((...args: never) => unknown)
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
  : [Output] extends [StandardSchema<infer Accepted, unknown>]
    ? ResultWith<DeepReadonly<Accepted>>
    : unknown;

export type ZodOfOutput<Output> = Output extends $ZodType | undefined
  ? Output
  : Output extends StandardSchema<infer Accepted, infer Parsed>
    ? ZodType<Parsed, Accepted>
    : never;

export type ArgsOf<Input, Args> = [Input] extends [InputSchema] ? InferSchema<Input> : Args;

export type ZodOf<Input, Args> = [Input] extends [$ZodType]
  ? Input
  : [Input] extends [StandardSchema]
    ? ZodType<InferSchema<Input>>
    : [Input] extends [$ZodShape]
      ? ZodObject<Input>
      : ZodType<Args>;

type KeyOfAny<T> = T extends unknown ? keyof T & string : never;

/** Without the option, `Fill` is `AnyFills`, which names no key. */
type Unfilled<Args, Fill> = string extends keyof Fill
  ? Args
  : Args extends unknown
    ? Omit<Args, keyof Fill>
    : never;

/** Each function must give what the handler takes at its key. */
type Fitting<Fill, Args> = string extends keyof Fill
  ? unknown
  : {
      readonly [Key in keyof Fill]: Key extends keyof Args
        ? (call: never) => Eventually<Args[Key]>
        : unknown;
    };

type Filled<Fill> = {
  [Key in keyof Fill]: Fill[Key] extends (call: never) => infer Value ? Awaited<Value> : never;
};

/** Beside an explicit `input`, the filled keys are added to what it gives. */
export type HandlerArgs<Input, Args, Fill> = [Input] extends [InputSchema]
  ? string extends keyof Fill
    ? InferSchema<Input>
    : InferSchema<Input> & Filled<Fill>
  : Args;

export interface ToolOptions<Args, Result, Input, Output, Omitted, Locals, Fill>
  extends ToolMetadata, ToolPolicy<NoInfer<Unfilled<ArgsOf<Input, Args>, Fill>>> {
  readonly execute: (
    input: HandlerArgs<Input, Args, NoInfer<Fill>>,
    context: ToolContext<Locals>,
  ) => Result | Promise<Result>;
  /** Turns inference off for this tool. */
  readonly input?: Input;
  /** Constrains and parses what the handler returns. "infer" and false override `inferOutput`. */
  readonly output?: Output | "infer" | false;
  /** Optional keys that the model may neither see nor send. */
  readonly omit?: Omitted & NoInfer<readonly KeyOfAny<ArgsOf<Input, Args>>[]>;
  /** Keys that the application supplies for each call. The model may neither see nor send them. */
  readonly fill?: Fill & NoInfer<Fitting<Fill, ArgsOf<Input, Args>>>;
  /** Schemas that the handler's types are derived from, and codecs for its classes. */
  readonly schemas?: readonly OutputSchema[];
}
