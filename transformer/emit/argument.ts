import type { Inference } from "../model/plan.js";
import type { Problem } from "../model/problems.js";
import type { Shape } from "../model/shape.js";
import { BUILT } from "./dialect.js";
import { valueText } from "./text.js";
import { toZod } from "./zod.js";

/** The version of the stored format, which the runtime defines. */
const FORMAT_VERSION = 2;

function builderText(shape: Shape, direction: "input" | "output"): string {
  const { statements, expression } = toZod(shape, direction, BUILT);
  return `z => ${statements.length > 0 ? `{ ${statements.join(" ")} return ${expression}; }` : expression}`;
}

function failureText(problems: readonly Problem[]): string {
  const messages = problems.map(({ code, message }) => `toolshape error TS${code}: ${message}`);
  return `(() => { throw new Error(${valueText(messages.join("\n"))}); })()`;
}

function entriesOf({ input, output, metadata }: Inference): string[] {
  return [
    ...Object.entries(metadata).map(([key, value]) => `${key}: ${valueText(value as string)}`),
    ...(input ? [`input: ${builderText(input, "input")}`] : []),
    ...(output ? [`output: ${builderText(output, "output")}`] : []),
  ];
}

/** The argument to add to a `tool` or `schemaOf` call, if there is anything to add. */
export function argumentText(inference: Inference): string | undefined {
  if (inference.problems.length > 0) return failureText(inference.problems);
  const entries = entriesOf(inference);
  // Even with nothing to infer, the runtime must learn that the transformer has run.
  const isNeeded = entries.length > 0 || inference.given.output === "infer";
  return isNeeded ? `{ ${[`format: ${FORMAT_VERSION}`, ...entries].join(", ")} }` : undefined;
}

/** The argument to add to a `toolsOf` call. */
export function membersText(members: readonly Inference[]): string {
  const problems = members.flatMap((member) => member.problems);
  if (problems.length > 0) return failureText(problems);
  const texts = members.map((member) => {
    const parameters = member.parameters ? [`parameters: ${valueText(member.parameters)}`] : [];
    return `{ ${[`name: ${valueText(member.name)}`, ...entriesOf(member), ...parameters].join(", ")} }`;
  });
  return `{ format: ${FORMAT_VERSION}, members: [${texts.join(", ")}] }`;
}
