import type { ZodType } from "zod";
import { SETUP_ADVICE, ToolSchemaError } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { checkOptions, refuseOtherOptions, STRING } from "../base/options.js";
import type { InferredMember, InferredMembers } from "../schema/kit.js";
import { sentAt } from "../schema/members.js";
import { withRoster } from "./roster.js";
import { checkFormat, defineTool } from "./tool.js";
import type { AnyFills, Fills, Handler, LocalsIn, LocalsOfFills } from "./types.js";
import type { OutputSchema, ToolDefinition, ToolPolicy } from "./types.js";

type Callable = (...args: never) => unknown;
type MemberName<Source> = {
  [Name in keyof Source]-?: Source[Name] extends Callable ? Name : never;
}[keyof Source] &
  string;

type LocalsAmong<Parameters extends unknown[]> = {
  [Index in keyof Parameters]-?: (locals: LocalsIn<Parameters[Index]>) => void;
}[number] extends (locals: infer Locals) => void
  ? Locals
  : unknown;

/** Types cannot see parameters' names, so only a lone object keeps its type. */
type InputOf<Parameters> = Parameters extends [infer Input] | [infer Input, { signal: AbortSignal }]
  ? [Input] extends [
      string | number | boolean | null | readonly unknown[] | Date | { signal: AbortSignal },
    ]
    ? Record<string, unknown>
    : Input
  : Record<string, unknown>;

type ToolOf<Member, Locals> = Member extends (...args: infer Parameters) => infer Result
  ? ToolDefinition<
      InputOf<Parameters>,
      Awaited<Result>,
      ZodType<InputOf<Parameters>>,
      ZodType | undefined,
      LocalsAmong<Parameters> & Locals
    >
  : never;

type Tools<Source, Name, Prefix extends string, Locals> = [Name] extends [never]
  ? { [Each in MemberName<Source> as `${Prefix}${Each}`]?: ToolOf<Source[Each], Locals> }
  : { [Each in Name & MemberName<Source> as `${Prefix}${Each}`]: ToolOf<Source[Each], Locals> };

// Each member has an input of its own, so a shared question may read what it likes.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
interface ToolsOfOptions<Name = string, Prefix = string, Fill = Fills> extends ToolPolicy<any> {
  /** The members to expose. Without it, those that have the tag `@tool`. */
  readonly only?: readonly Name[];
  /** Goes before each name. */
  readonly prefix?: Prefix;
  /** Optional keys or parameters that the model may neither see nor send, where a member has them. */
  readonly omit?: readonly string[];
  /** Keys or parameters that the application supplies for each call, where a member has them. */
  readonly fill?: Fill;
  /** Schemas that the members' types are derived from, and codecs for their classes. */
  readonly schemas?: readonly OutputSchema[];
}

interface ToolsOf {
  readonly "~toolshape": "toolsOf";
  /**
   * Makes tools of the named members of a class instance, an object or a module, or else of those
   * that have the tag `@tool`.
   * @param options A list of names is short for `{ only }`.
   * @param inferred Added by the transformer; never written by hand.
   */
  <
    Source extends object,
    // An inline source with unannotated parameters is not yet inferred in the first pass.
    const Name extends ([keyof Source] extends [never] ? string : MemberName<Source>) = never,
    const Prefix extends string = "",
    Fill extends AnyFills = AnyFills,
  >(
    source: Source,
    options?: readonly Name[] | ToolsOfOptions<Name, Prefix, Fill>,
    inferred?: InferredMembers,
  ): Tools<Source, NoInfer<Name>, NoInfer<Prefix>, NoInfer<LocalsOfFills<Fill>>>;
}

type Parameter = NonNullable<InferredMember["parameters"]>[number];

function pick<T>(from: Record<string, T>, keys: readonly string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(from).filter(([key]) => keys.includes(key)));
}

/** What one entry of a member's `parameters` passes: one argument, or a rest parameter's many. */
function argumentsFor(
  parameter: Parameter,
  input: Record<string, unknown>,
  context: unknown,
): unknown {
  if (parameter === null) return [context];
  if (typeof parameter !== "string") return [pick(input, parameter.keys)];
  if (parameter.startsWith("...")) return sentAt(input, parameter.slice(3)) ?? [];
  return [sentAt(input, parameter)];
}

function handlerOf(source: object, { name, parameters, ignoresContext }: InferredMember): Handler {
  if (typeof Reflect.get(source, name) !== "function")
    throw new ToolSchemaError(name, "metadata", new TypeError("Its source has no such function."));
  return (input, context) => {
    const named = input as Record<string, unknown>;
    // An override cannot rely on a context that the declared method does not take.
    const args =
      parameters?.flatMap((parameter) => argumentsFor(parameter, named, context)) ??
      (ignoresContext ? [input] : [input, context]);
    return Reflect.apply(Reflect.get(source, name), source, args) as unknown;
  };
}

const OPTION_NAMES = [
  "only",
  "prefix",
  "omit",
  "fill",
  "schemas",
  "confirm",
  "scopes",
  "timeoutMs",
];

/** The build says which members have which keys, from the options' type. Their value must agree. */
function checkAgreement(option: string, given: readonly string[], built: readonly string[]): void {
  const odd = [...given, ...built].find((key) => given.includes(key) !== built.includes(key));
  if (odd === undefined) return;
  throw new TypeError(
    `The option "${option}" of toolsOf differs from what the build saw, in "${odd}". Write it in the call.`,
  );
}

export const toolsOf = ((source: object, given: unknown, added: unknown): object => {
  const { format, members } = checkFormat(added) as Partial<InferredMembers>;
  if (!members) throw new ToolSchemaError("toolsOf", "input", new Error(SETUP_ADVICE));
  const options: ToolsOfOptions = isRecord(given) ? given : {};
  refuseOtherOptions(options, OPTION_NAMES, "toolsOf");
  checkOptions(options, { prefix: STRING });
  const { only, prefix = "", omit = [], fill = {}, schemas, confirm, scopes, timeoutMs } = options;
  const built = (list: "name" | "omitted" | "filled"): string[] =>
    members.flatMap((member) => member[list] ?? []);
  if (only) checkAgreement("only", only, built("name"));
  checkAgreement("omit", omit, built("omitted"));
  checkAgreement("fill", Object.keys(fill), built("filled"));

  const made = members.map((member): [string, object] => {
    const { name, omitted, filled = [] } = member;
    const own = { execute: handlerOf(source, member), omit: omitted, fill: pick(fill, filled) };
    const shared = { schemas, confirm, scopes, timeoutMs };
    return [prefix + name, defineTool({ ...own, ...shared }, { ...member, format })];
  });
  return withRoster(Object.fromEntries(made));
}) as unknown as ToolsOf;
