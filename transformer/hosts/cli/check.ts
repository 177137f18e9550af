import { SetupError } from "../../model/options.js";
import type { Inference } from "../../model/plan.js";
import { formatWithFrame } from "../format.js";
import { findCalls } from "./findings.js";
import { publish, type Published } from "./publish.js";
import { sizeOf, tokensOf } from "./size.js";
import { counted, paint } from "./terminal.js";

interface CheckFlags {
  target?: unknown;
  "max-tokens"?: unknown;
}

function parseBudget(given: unknown): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+$/.test(String(given))) return Number(given);
  throw new SetupError(`--max-tokens takes a whole number, not "${given}".`);
}

/** Prints how the tools stand to the budget, and gives the number of errors. */
function checkBudget(tools: readonly Published[], budget: number): number {
  const size = `${counted(tools.length, "tool")}: ${sizeOf(tools)}`;
  if (tokensOf(tools) <= budget) {
    console.log(`${size}, within --max-tokens ${budget}.`);
    return 0;
  }
  const heaviest = tools
    .map((tool) => ({ name: tool.name, tokens: tokensOf([tool]) }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 3)
    .map(({ name, tokens }) => `${name} (${counted(tokens, "token")})`);
  console.log(
    `${paint("red", "error")}: ${size}, over --max-tokens ${budget}. The heaviest: ${heaviest.join(", ")}.`,
  );
  return 1;
}

/** The providers are loaded only for `--target`. */
async function loadReport(target: string): Promise<(tools: Inference[]) => string> {
  const { reportFor } = await import("./targets.js");
  return reportFor(target);
}

export async function check(configPath: string, flags: CheckFlags): Promise<number> {
  const { target } = flags;
  const budget = parseBudget(flags["max-tokens"]);
  const report = typeof target === "string" ? await loadReport(target) : undefined;
  const calls = findCalls(configPath);
  const errors = calls.flatMap((call) => call.errors);
  const warnings = calls.flatMap((call) => call.warnings);
  for (const warning of warnings) console.log(formatWithFrame(warning, "warning", paint));
  for (const error of errors) console.log(formatWithFrame(error, "error", paint));

  const tools = calls.map(({ inference }) => inference).filter(({ kind }) => kind === "tool");
  const sound = tools.filter(({ problems }) => problems.length === 0);
  if (report) console.log(report(sound));
  let errorCount = errors.length;
  if (budget !== undefined) {
    const published = sound.map((tool) => publish(tool));
    errorCount += checkBudget(published, budget);
  }
  console.log(
    `${counted(tools.length, "tool")}: ${counted(errorCount, "error")}, ${counted(warnings.length, "warning")}.`,
  );
  return errorCount > 0 ? 1 : 0;
}
