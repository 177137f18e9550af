import type { Inference, Member } from "../model/plan.js";
import type { Problem } from "../model/problems.js";
import type { Direction, Shape } from "../model/shape.js";
import { BUILT } from "./dialect.js";
import { valueText } from "./text.js";
import { toZod } from "./zod.js";

/** The version of the stored format, which the runtime defines. */
const FORMAT_VERSION = 3;

function builderText(shape: Shape, direction: Direction): string {
  const { statements, expression } = toZod(shape, direction, BUILT);
  return `z => ${statements.length > 0 ? `{ ${statements.join(" ")} return ${expression}; }` : expression}`;
}

function failureText(problems: readonly Problem[]): string {
  const messages = problems.map(({ code, message }) => `toolshape error TS${code}: ${message}`);
  return `(() => { throw new Error(${valueText(messages.join("\n"))}); })()`;
}

function listEntry(key: string, list: readonly string[] | undefined): string[] {
  return list?.length ? [`${key}: ${valueText(list)}`] : [];
}

/** `first` is the entry that goes before them. */
function entriesOf(first: string, inference: Inference): string[] {
  const { metadata, input, output, result, structured, signals, ignoresContext } = inference;
  const entries = [first];
  for (const [key, value] of Object.entries(metadata))
    entries.push(`${key}: ${valueText(value as string)}`);
  if (input) entries.push(`input: ${builderText(input, "input")}`);
  if (output) entries.push(`output: ${builderText(output, "output")}`);
  if (result) entries.push(`result: ${builderText(result, "result")}`);
  if (structured) entries.push(`structured: ${builderText(structured, "result")}`);
  entries.push(...listEntry("signals", signals));
  if (ignoresContext) entries.push("ignoresContext: true");
  return entries;
}

function memberText(inference: Inference): string {
  const { filled, omitted } = inference;
  const { name, parameters } = inference.member as Member;
  const entries = [
    ...entriesOf(`name: ${valueText(name)}`, inference),
    ...(parameters ? [`parameters: ${valueText(parameters)}`] : []),
    ...listEntry("filled", filled),
    ...listEntry("omitted", omitted),
  ];
  return `{ ${entries.join(", ")} }`;
}

/** The argument to add to a `tool` or `schemaOf` call. */
export function argumentText(inference: Inference): string {
  if (inference.problems.length > 0) return failureText(inference.problems);
  return `{ ${entriesOf(`format: ${FORMAT_VERSION}`, inference).join(", ")} }`;
}

/** The argument to add to a `toolsOf` call. */
export function membersText(members: readonly Inference[]): string {
  const problems = members.flatMap((member) => member.problems);
  if (problems.length > 0) return failureText(problems);
  return `{ format: ${FORMAT_VERSION}, members: [${members.map(memberText).join(", ")}] }`;
}
