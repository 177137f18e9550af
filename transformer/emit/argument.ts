import type { Inference } from "../model/plan.js";
import type { Shape } from "../model/shape.js";
import { BUILT } from "./dialect.js";
import { valueText } from "./text.js";
import { toZod } from "./zod.js";

/** The version of the stored format, which the runtime's `kit.ts` defines. */
const FORMAT_VERSION = 1;

function builderText(shape: Shape, direction: "input" | "output"): string {
  const { statements, expression } = toZod(shape, direction, BUILT);
  return `z => ${statements.length > 0 ? `{ ${statements.join(" ")} return ${expression}; }` : expression}`;
}

/** The argument to add to a call, if there is anything to add. */
export function argumentText({ input, output, metadata, problems }: Inference): string | undefined {
  if (problems.length > 0) {
    const messages = problems.map(({ code, message }) => `toolshape error TS${code}: ${message}`);
    return `(() => { throw new Error(${valueText(messages.join("\n"))}); })()`;
  }
  const entries = [
    ...Object.entries(metadata).map(([key, value]) => `${key}: ${valueText(value as string)}`),
    ...(input ? [`input: ${builderText(input, "input")}`] : []),
    ...(output ? [`output: ${builderText(output, "output")}`] : []),
  ];
  return entries.length > 0 ? `{ format: ${FORMAT_VERSION}, ${entries.join(", ")} }` : undefined;
}
