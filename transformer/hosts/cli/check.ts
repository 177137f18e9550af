import { formatWithFrame } from "../format.js";
import { findCalls } from "./findings.js";
import { counted, paint } from "./terminal.js";

export async function check(configPath: string, { target }: { target?: unknown }): Promise<number> {
  // Loaded on use, since it needs Zod.
  const report = typeof target === "string" && (await import("./targets.js")).reportFor(target);
  const calls = findCalls(configPath);
  const errors = calls.flatMap((call) => call.errors);
  const warnings = calls.flatMap((call) => call.warnings);
  for (const warning of warnings) console.log(formatWithFrame(warning, "warning", paint));
  for (const error of errors) console.log(formatWithFrame(error, "error", paint));
  const tools = calls.filter(({ inference }) => inference.kind === "tool");
  const sound = tools.filter((tool) => tool.errors.length === 0);
  if (report) console.log(report(sound.map(({ inference }) => inference)));
  console.log(
    `${counted(tools.length, "tool")}: ${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}.`,
  );
  return errors.length > 0 ? 1 : 0;
}
