import { diffTools, type Change } from "../../../runtime/diff/index.js";
import { SetupError } from "../../model/options.js";
import { projectList, readList } from "./diff-lists.js";
import { counted, paint } from "./terminal.js";

function lineOf({ path, breaking, message }: Change): string {
  const mark = breaking ? paint("red", "breaking") : paint("gray", "safe    ");
  return `  ${mark}  ${path || "the tool"} ${message}`;
}

function report(changes: Change[]): string {
  if (changes.length === 0) return "No changes.";
  const lines: string[] = [];
  for (const [at, change] of changes.entries()) {
    const { tool } = change;
    // A name from another server may hold anything, control characters included.
    const name = /^[ -~]+$/.test(tool) ? tool : JSON.stringify(tool);
    if (tool !== changes[at - 1]?.tool) lines.push("", paint("bold", name));
    lines.push(lineOf(change));
  }
  const breaking = changes.filter((change) => change.breaking).length;
  lines.push("", `${counted(changes.length, "change")}, ${breaking || "none"} breaking.`);
  return lines.slice(1).join("\n");
}

/** Gives 1 if a change is breaking. What it throws, the caller turns into 2. */
export function diff(
  beforeFile: string | undefined,
  afterFile: string | undefined,
  findConfig: () => string,
  flags: { json?: unknown },
): number {
  if (beforeFile === undefined)
    throw new SetupError('"diff" needs a saved tool list: toolshape diff before.json [after.json]');
  const before = readList(beforeFile);
  const after = afterFile === undefined ? projectList(findConfig()) : readList(afterFile);
  const changes = diffTools(before, after);
  console.log(flags.json ? JSON.stringify(changes, null, 2) : report(changes));
  return changes.some((change) => change.breaking) ? 1 : 0;
}
