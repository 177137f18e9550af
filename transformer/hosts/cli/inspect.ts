import path from "node:path";
import { runInThisContext } from "node:vm";
import { createRegistry, tool, type ToolDescriptor } from "../../../runtime/index.js";
import { argumentText } from "../../emit/argument.js";
import { PLAIN } from "../../emit/dialect.js";
import { toZod } from "../../emit/zod.js";
import { SetupError } from "../../model/options.js";
import type { Inference } from "../../model/plan.js";
import { formatWithFrame } from "../format.js";
import { survey, type Surveyed } from "./survey.js";
import { paint } from "./terminal.js";
import { treeOf } from "./tree.js";

const PARTS = ["input", "output"] as const;

/** Runs the emitted argument, and none of the user's code, on the real runtime. */
function publish(inference: Inference): Partial<ToolDescriptor> {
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

function treeText({ inference, warnings }: Surveyed): string {
  const { title, description, annotations, inputSchema, outputSchema } = publish(inference);
  const schemas = { input: inputSchema, output: outputSchema };
  const hints = Object.entries(annotations ?? {}).map(
    ([hint, value]) => `${hint}: ${String(value)}`,
  );
  return [
    `${paint("bold", inference.name)}${title ? ` (${title})` : ""}  ${paint("gray", path.relative(process.cwd(), inference.site.file))}`,
    ...(description?.split("\n") ?? []).map((line) => `  ${line}`),
    ...(hints.length > 0 ? [`  ${hints.join(", ")}`] : []),
    ...PARTS.flatMap((part) => {
      const schema = schemas[part];
      if (schema)
        return treeOf(`${part}, ${Buffer.byteLength(JSON.stringify(schema))} bytes:`, schema);
      return inference.given[part] ? [`  ${part}: explicit, so known only at run time`] : [];
    }),
    ...inference.notes.map((note) => `  note: ${note}`),
    ...warnings.map(
      ({ message }) =>
        `  ${paint("yellow", "warning")}: ${message.replace(`Tool "${inference.name}": `, "")}`,
    ),
  ].join("\n");
}

function zodText({ inference }: Surveyed): string {
  const blocks = PARTS.flatMap((part) => {
    const shape = inference[part];
    if (!shape) return inference.given[part] ? [`// The ${part} is explicit already.`] : [];
    const { statements, expression } = toZod(shape, part, PLAIN);
    const name = `${inference.name.replace(/[^\w$]/g, "_").replace(/^\d/, "_$&")}${part === "input" ? "Input" : "Output"}`;
    if (statements.length === 0) return [`const ${name} = ${expression};`];
    const body = [...statements, `return ${expression};`].join("\n").replaceAll("\n", "\n  ");
    return [`const ${name} = (() => {\n  ${body}\n})();`];
  });
  return [`// ${JSON.stringify(inference.name)}`, ...blocks].join("\n");
}

export function inspect(
  configPath: string,
  name: string | undefined,
  flags: { json?: unknown; zod?: unknown },
): number {
  if (flags.json && flags.zod) throw new SetupError("choose one of --json and --zod.");
  const tools = survey(configPath).filter(({ inference }) => inference.kind === "tool");
  const chosen = tools.filter(({ inference }) => name === undefined || inference.name === name);
  if (name !== undefined && chosen.length === 0) {
    const names = tools.map(({ inference }) => inference.name).join(", ") || "none";
    throw new SetupError(`no tool is named "${name}". The tools are: ${names}.`);
  }

  const sound = chosen.filter(({ errors }) => errors.length === 0);
  if (flags.json)
    console.log(
      JSON.stringify(
        sound.map(({ inference }) => publish(inference)),
        null,
        2,
      ),
    );
  else
    console.log(
      chosen.length > 0
        ? sound.map(flags.zod ? zodText : treeText).join("\n\n")
        : "No tools were found.",
    );
  for (const error of chosen.flatMap(({ errors }) => errors))
    console.error(formatWithFrame(error, "error", paint));
  return sound.length < chosen.length ? 1 : 0;
}
