import { SetupError } from "../../model/options.js";
import { formatWithFrame } from "../format.js";
import { parseList, type List } from "./diff-lists.js";
import { findCalls } from "./findings.js";
import { publish } from "./publish.js";
import { paint } from "./terminal.js";

/** The project's tools, as `inspect --json` would save them. */
export function projectList(configPath: string): List {
  const tools = findCalls(configPath).filter(({ inference }) => inference.kind === "tool");
  const errors = tools.flatMap((tool) => tool.errors);
  for (const error of errors) console.error(formatWithFrame(error, "error", paint));
  if (errors.length > 0) throw new SetupError("the project's tools have errors. Mend them first.");
  return parseList(JSON.stringify(tools.map(({ inference }) => publish(inference))));
}
