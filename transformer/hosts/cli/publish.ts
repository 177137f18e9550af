import { runInThisContext } from "node:vm";
import { createRegistry, tool, type ToolDescriptor } from "../../../runtime/index.js";
import { argumentText } from "../../emit/argument.js";
import type { Inference } from "../../model/plan.js";

/** An explicit input has no schema before run time. */
export type Published = Partial<ToolDescriptor>;

/** Runs the emitted argument, and none of the user's code, on the real runtime. */
export function publish(inference: Inference): Published {
  const { given, name } = inference;
  const textOf = (value: string | true | undefined): string | undefined =>
    value === true ? undefined : value;
  const emitted: unknown = runInThisContext(`(${argumentText(inference)})`);
  const options = {
    execute: (): void => {},
    title: textOf(given.title),
    description: textOf(given.description),
  };
  const [listed] = createRegistry({ tools: { tool: tool(options, emitted as undefined) } }).list();
  return { ...listed, name, ...(!inference.input && { inputSchema: undefined }) };
}
