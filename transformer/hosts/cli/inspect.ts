import path from "node:path";
import { PLAIN } from "../../emit/dialect.js";
import { toZod } from "../../emit/zod.js";
import { SetupError } from "../../model/options.js";
import { formatWithFrame } from "../format.js";
import { publish, type Published } from "./publish.js";
import { sizeOf } from "./size.js";
import { findCalls, type Finding } from "./findings.js";
import { counted, paint } from "./terminal.js";
import { treeOf } from "./tree.js";

const PARTS = ["input", "output"] as const;

function treeText({ inference, warnings }: Finding, published: Published): string {
  const { title, description, annotations, inputSchema, outputSchema } = published;
  const schemas = { input: inputSchema, output: outputSchema };
  const hints = Object.entries(annotations ?? {}).map(
    ([hint, value]) => `${hint}: ${String(value)}`,
  );
  return [
    `${paint("bold", inference.name)}${title ? ` (${title})` : ""}  ${paint("gray", path.relative(process.cwd(), inference.site.file))}  (${sizeOf([published])})`,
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

function treesText(tools: Finding[]): string {
  const published = tools.map(({ inference }) => publish(inference));
  const trees = tools.map((tool, index) => treeText(tool, published[index]!));
  const total = `${counted(tools.length, "tool")}: ${sizeOf(published)}.`;
  return [...trees, total].join("\n\n");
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

export function inspect(
  configPath: string,
  name: string | undefined,
  flags: { json?: unknown; zod?: unknown },
): number {
  if (flags.json && flags.zod) throw new SetupError("choose one of --json and --zod.");
  const tools = findCalls(configPath).filter(({ inference }) => inference.kind === "tool");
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
  else if (chosen.length === 0) console.log("No tools were found.");
  else console.log(flags.zod ? sound.map(zodText).join("\n\n") : treesText(sound));
  for (const error of chosen.flatMap(({ errors }) => errors))
    console.error(formatWithFrame(error, "error", paint));
  return sound.length < chosen.length ? 1 : 0;
}
