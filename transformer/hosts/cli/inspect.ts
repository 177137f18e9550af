import path from "node:path";
import type { CatalogTool } from "../../../runtime/registry/catalog.js";
import { declarationsOf } from "../../../runtime/signature/declarations.js";
import { PLAIN } from "../../emit/dialect.js";
import { toZod } from "../../emit/zod.js";
import { SetupError } from "../../model/options.js";
import type { Inference } from "../../model/plan.js";
import { formatWithFrame } from "../format.js";
import { findCalls, type Finding } from "./findings.js";
import { catalogToolOf, publish, type Published } from "./publish.js";
import { bytesOf, sizeOf } from "./size.js";
import { counted, paint } from "./terminal.js";
import { treeOf } from "./tree.js";

const PARTS = ["input", "output"] as const;

function inputLines(
  { input }: Inference,
  built: CatalogTool,
  { inputSchema }: Published,
): string[] {
  if (inputSchema) return treeOf(`input, ${counted(bytesOf(inputSchema), "byte")}:`, built.input());
  return [`  input: ${input ? "one of its schemas" : "explicit"}, so known only at run time`];
}

function resultLines({ given }: Inference, built: CatalogTool, published: Published): string[] {
  if (given.output === true) return ["  output: explicit, so known only at run time"];
  const result = built.result();
  if (!result) return ["  result: sent as it is returned"];
  const { outputSchema } = published;
  const label = outputSchema ? `output, ${counted(bytesOf(outputSchema), "byte")}:` : "result:";
  return treeOf(label, result);
}

/** What the tool's options and its handler's types keep from a model, or leave until run time. */
function optionLines({ filled, signals, omitted, schemas }: Inference): string[] {
  const lists = {
    "filled by the server": filled,
    "given the call's signal": signals,
    omitted,
    "schemas, which apply at run time": schemas,
  };
  return Object.entries(lists).flatMap(([label, keys]) =>
    keys?.length ? [`  ${label}: ${keys.join(", ")}`] : [],
  );
}

function toolText({ inference, warnings }: Finding): string {
  const built = catalogToolOf(inference);
  const published = publish(inference, built);
  const { title, description, annotations } = published;
  const heading = paint("bold", inference.name) + (title ? ` (${title})` : "");
  const file = paint("gray", path.relative(process.cwd(), inference.site.file));
  const hints = Object.entries(annotations ?? {}).map(([hint, value]) => `${hint}: ${value}`);
  return [
    `${heading}  ${file}  (${sizeOf([published])})`,
    ...(description?.split("\n") ?? []).map((line) => `  ${line}`),
    ...(hints.length > 0 ? [`  ${hints.join(", ")}`] : []),
    ...inputLines(inference, built, published),
    ...resultLines(inference, built, published),
    ...optionLines(inference),
    ...inference.notes.map((note) => `  note: ${note}`),
    ...warnings.map(
      ({ message }) =>
        `  ${paint("yellow", "warning")}: ${message.replace(`Tool "${inference.name}": `, "")}`,
    ),
  ].join("\n");
}

function publishAll(tools: readonly Finding[]): Published[] {
  return tools.map(({ inference }) => publish(inference));
}

function toolsText(tools: readonly Finding[]): string {
  const total = `${counted(tools.length, "tool")}: ${sizeOf(publishAll(tools))}.`;
  return [...tools.map(toolText), total].join("\n\n");
}

function zodText({ inference }: Finding): string {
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

/** By the flag that asks for each. */
const FORMATS: Record<string, (tools: readonly Finding[]) => string> = {
  json: (tools) => JSON.stringify(publishAll(tools), null, 2),
  types: (tools) =>
    declarationsOf(tools.map(({ inference }) => catalogToolOf(inference))).trimEnd(),
  zod: (tools) => tools.map(zodText).join("\n\n"),
};

export function inspect(
  configPath: string,
  name: string | undefined,
  flags: Record<string, unknown>,
): number {
  const [format = toolsText, another] = Object.keys(FORMATS)
    .filter((flag) => flags[flag])
    .map((flag) => FORMATS[flag]);
  if (another) throw new SetupError("choose one of --json, --types and --zod.");
  const tools = findCalls(configPath).filter(({ inference }) => inference.kind === "tool");
  const chosen = tools.filter(({ inference }) => name === undefined || inference.name === name);
  if (name !== undefined && chosen.length === 0) {
    const names = tools.map(({ inference }) => inference.name).join(", ") || "none";
    throw new SetupError(`no tool is named "${name}". The tools are: ${names}.`);
  }

  const sound = chosen.filter(({ errors }) => errors.length === 0);
  console.log(format(sound));
  for (const error of chosen.flatMap(({ errors }) => errors))
    console.error(formatWithFrame(error, "error", paint));
  return sound.length < chosen.length ? 1 : 0;
}
