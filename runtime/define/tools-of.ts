import type { ZodType } from "zod";
import { SETUP_ADVICE, ToolSchemaError } from "../base/errors.js";
import type { InferredMember, InferredMembers } from "../schema/kit.js";
import { checkFormat, tool } from "./tool.js";
import type { Handler, LocalsIn, ToolDefinition } from "./types.js";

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

type ToolOf<Member> = Member extends (...args: infer Parameters) => infer Result
  ? ToolDefinition<
      InputOf<Parameters>,
      Awaited<Result>,
      ZodType<InputOf<Parameters>>,
      ZodType | undefined,
      LocalsAmong<Parameters>
    >
  : never;

interface ToolsOf {
  readonly "~toolshape": "toolsOf";
  /**
   * Makes tools of the named members of a class instance, an object or a module, or else of those
   * that have the tag `@tool`.
   * @param inferred Added by the transformer; never written by hand.
   */
  <Source extends object, const Name extends MemberName<Source> = never>(
    source: Source,
    names?: readonly Name[],
    inferred?: InferredMembers,
  ): NoInfer<[Name]> extends [never]
    ? { [Each in MemberName<Source>]?: ToolOf<Source[Each]> }
    : { [Each in Name]: ToolOf<Source[Each]> };
}

function handlerOf(source: object, { name, parameters }: InferredMember): Handler {
  if (typeof Reflect.get(source, name) !== "function")
    throw new ToolSchemaError(name, "metadata", new TypeError("Its source has no such function."));
  return (input, context) => {
    const named = input as Record<string, unknown>;
    const args = parameters?.flatMap((key) => {
      if (key === null) return [context];
      return key.startsWith("...") ? (named[key.slice(3)] ?? []) : [named[key]];
    });
    return Reflect.apply(Reflect.get(source, name), source, args ?? [input, context]) as unknown;
  };
}

export const toolsOf = ((source: object, _names: unknown, added: unknown): object => {
  const { format, members } = (checkFormat(added) ?? {}) as Partial<InferredMembers>;
  if (!members || !format) throw new ToolSchemaError("toolsOf", "input", new Error(SETUP_ADVICE));
  return Object.fromEntries(
    members.map((member) => [member.name, tool(handlerOf(source, member), { ...member, format })]),
  );
}) as unknown as ToolsOf;
