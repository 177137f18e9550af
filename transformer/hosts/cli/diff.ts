import { diffTools, type Change } from "../../../runtime/diff/index.js";
import { SetupError } from "../../model/options.js";
import { readList, type List } from "./diff-lists.js";
import { counted, paint } from "./terminal.js";

const NOT_SEEN =
  "toolshape: some parts could not be compared. A schema of your own, a name that a registry gives " +
  "and a computed annotation show only when the server runs. Save both lists with " +
  '"npx toolshape call <server> --json", and run "npx toolshape diff before.json after.json".';

const isBreak = ({ breaking, isNotKnown }: Change): boolean => breaking && !isNotKnown;

/** A server may list a tool under another name than its variable's, and with computed hints. */
function doubtingServer(changes: Change[], listed: List): Change[] {
  const names = new Set(listed.tools.map(({ name }) => name));
  const hasNewTool = changes.some(({ tool }) => !names.has(tool));
  return changes.map((change) => {
    const { path, breaking } = change;
    const isInDoubt = path === "" ? hasNewTool : path.startsWith("annotations.");
    return breaking && isInDoubt ? { ...change, isNotKnown: true } : change;
  });
}

function markOf({ breaking, isNotKnown }: Change): string {
  if (isNotKnown) return paint("yellow", "unknown ");
  return breaking ? paint("red", "breaking") : paint("gray", "safe    ");
}

function report(changes: Change[]): string {
  if (changes.length === 0) return "No changes.";
  const lines: string[] = [];
  for (const [at, change] of changes.entries()) {
    const { tool } = change;
    // A name from another server may hold anything, control characters included.
    const name = /^[ -~]+$/.test(tool) ? tool : JSON.stringify(tool);
    if (tool !== changes[at - 1]?.tool) lines.push("", paint("bold", name));
    lines.push(`  ${markOf(change)}  ${change.path || "the tool"} ${change.message}`);
  }
  const breaking = changes.filter(isBreak).length;
  const unknown = changes.filter((change) => change.isNotKnown).length;
  const total = `${counted(changes.length - unknown, "change")}, ${breaking || "none"} breaking`;
  lines.push("", unknown > 0 ? `${total}, and ${unknown} unknown.` : `${total}.`);
  return lines.slice(1).join("\n");
}

/** The transformer takes longer to load than two saved lists take to compare. */
async function listOf(configPath: string): Promise<List> {
  const { projectList } = await import("./diff-project.js");
  return projectList(configPath);
}

function toJson(changes: Change[]): string {
  return JSON.stringify(changes, ["tool", "path", "breaking", "message"], 2);
}

/** Gives 1 if a change is breaking, or else 2 if one may be. What it throws also ends in 2. */
export async function diff(
  beforeFile: string | undefined,
  afterFile: string | undefined,
  findConfig: () => string,
  flags: { json?: unknown },
): Promise<number> {
  if (beforeFile === undefined)
    throw new SetupError('"diff" needs a saved tool list: toolshape diff before.json [after.json]');
  const before = readList(beforeFile);
  const after = afterFile === undefined ? await listOf(findConfig()) : readList(afterFile);
  let changes = diffTools(before.tools, after.tools);
  if (before.isFromServer && afterFile === undefined) changes = doubtingServer(changes, before);
  console.log(flags.json ? toJson(changes) : report(changes));
  const isComplete = !changes.some((change) => change.isNotKnown);
  if (!isComplete) console.error(NOT_SEEN);
  if (changes.some(isBreak)) return 1;
  return isComplete ? 0 : 2;
}
