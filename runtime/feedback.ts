import { config, util, type $ZodIssue, type $ZodRawIssue } from "zod/v4/core";
import { formatPath } from "./json.js";

export const MAX_ISSUES = 20;
const MAX_MESSAGE_LENGTH = 2000;
const MAX_ALTERNATIVES = 4;

interface Fault {
  path: PropertyKey[];
  message: string;
}

export function finalizeIssues(issues: readonly $ZodRawIssue[]): $ZodIssue[] {
  return issues.map((issue) => util.finalizeIssue(issue, undefined, config()));
}

function describeValue(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

/** What a union member takes, if the value was not even of its kind. */
function expectation(issues: readonly $ZodIssue[]): string[] | undefined {
  const issue = issues[0];
  if (!issue || issue.path.length > 0) return undefined;
  if (issue.code === "invalid_type") return [issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(describeValue);
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return undefined;
  const nested: string[] = [];
  for (const member of issue.errors) {
    const expected = expectation(member);
    if (!expected) return undefined;
    nested.push(...expected);
  }
  return nested;
}

/** Zod words a failed union as "Invalid input". This follows the member that came closest. */
function* unionFaults(
  members: $ZodIssue[][],
  path: PropertyKey[],
  brief: boolean,
): Iterable<Fault> {
  const close = members.filter((issues) => !expectation(issues));
  if (close.length === 0) {
    const allowed = new Set(members.flatMap((issues) => expectation(issues) ?? []));
    return yield { path, message: `Invalid input: expected ${[...allowed].join(" or ")}` };
  }
  const fewest = Math.min(...close.map((issues) => issues.length));
  const [first = [], ...others] = close.filter((issues) => issues.length === fewest);
  if (others.length === 0 || brief) return yield* faults(first, path, brief);

  const options = [first, ...others].slice(0, MAX_ALTERNATIVES).map((issues) => {
    const [fault] = faults(issues, [], true);
    return fault ? describeFault(fault) : "";
  });
  const distinct = [...new Set(options)];
  if (distinct.length === 1) return yield* faults(first, path, true);
  yield { path, message: `Fits no alternative. Fix one of: ${distinct.join("; or ")}` };
}

function* faults(
  issues: readonly $ZodIssue[],
  prefix: PropertyKey[],
  brief: boolean,
): Iterable<Fault> {
  for (const issue of issues) {
    const path = [...prefix, ...issue.path];
    if (
      issue.code === "invalid_union" &&
      issue.errors.length > 0 &&
      issue.message === "Invalid input"
    ) {
      yield* unionFaults(issue.errors, path, brief);
    } else if (issue.code === "invalid_key") {
      yield { path, message: `Invalid key: ${issue.issues[0]?.message ?? issue.message}` };
    } else {
      const message = issue.message
        .replace(/^Invalid input: expected never, .*/, "Not allowed: leave this key out")
        .replace(/^Invalid input: expected nonoptional, .*/, "Required");
      yield { path, message };
    }
  }
}

function describeFault({ path, message }: Fault): string {
  const text =
    message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message;
  return path.length > 0 ? `${formatPath(path)}: ${text}` : text;
}

/** Short text that a model can act on: each bad path, and what it allows. */
export function describeIssues(issues: readonly $ZodRawIssue[]): string {
  const lines: string[] = [];
  for (const fault of faults(finalizeIssues(issues), [], false)) {
    if (lines.length === MAX_ISSUES)
      return `Invalid arguments (the first ${MAX_ISSUES} faults):\n${lines.join("\n")}`;
    lines.push(`- ${describeFault(fault)}`);
  }
  return `Invalid arguments:\n${lines.join("\n")}`;
}
