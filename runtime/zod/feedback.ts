// Issues as short text that a model can act on: each bad path, and all that it allows.

import * as z from "zod";
import { countOf, MAX_ISSUES, Refusal, type Issue } from "../base/issues.js";
import { formatPath } from "../base/json.js";
import { finalize, isUnwordedUnion, wordingOf } from "./wording.js";

const MAX_MESSAGE_LENGTH = 2000;
const MAX_ALTERNATIVES = 4;

/** An issue with its whole path. */
export type Fault = Issue & { readonly path: readonly PropertyKey[] };

type Issues = readonly Issue[];

/** Values are listed only when they are shown, since most issues never are. */
function withValues({ choices, ...issue }: Issue): Issue {
  return choices ? { ...issue, values: [...(choices as Set<unknown>).keys()] } : issue;
}

/** The kinds of value that an issue asks for. Undefined stands for any other sort of issue. */
function kindsIn(issue: Issue): (string | undefined)[] {
  if (issue.code === "invalid_type") return [issue.expected as string];
  if (issue.errors?.length) return issue.errors.flatMap(expectation);
  if (issue.code !== "invalid_value") return [undefined];
  return (withValues(issue).values as unknown[]).map((value) =>
    typeof value === "string" ? JSON.stringify(value) : String(value),
  );
}

/** What a union member takes, if the value was not even of its kind. */
function expectation([issue]: Issues): string[] | undefined {
  if (!issue || issue.path?.length) return undefined;
  const kinds = kindsIn(issue);
  if (issue.takesNull) kinds.push("null");
  return kinds.includes(undefined) ? undefined : (kinds as string[]);
}

/** What to report of a union: the issues of the member that came closest, or else a summary. */
function closest({ errors = [], ...issue }: Issue, offersAlternatives: boolean): Issues {
  const summary = (message: string): Issues => [{ ...issue, errors: [], path: [], message }];
  const kinds = [...new Set(errors.flatMap((member) => expectation(member) ?? []))];
  const close = errors.filter((member) => !expectation(member));
  if (close.length === 0) return summary(`Invalid input: expected ${kinds.join(" or ")}`);

  const fewest = Math.min(...close.map(countOf));
  const best = close.filter((member) => countOf(member) === fewest).slice(0, MAX_ALTERNATIVES);
  if (offersAlternatives && best.length > 1) {
    const fixes = [...new Set(best.flatMap((member) => faultsOf(member, 1).map(describe)))];
    if (fixes.length > 1) return summary(`Fits no alternative. Fix one of: ${fixes.join("; or ")}`);
  }
  const { takesNull, takesAbsence } = issue;
  return best[0]!.map((each) =>
    each.path?.length ? each : { takesNull, takesAbsence, takesAlso: kinds, ...each },
  );
}

/** The first issues as a flat list, each with its whole path. */
export function faultsOf(root: Issues, limit = MAX_ISSUES + 1): Fault[] {
  const faults: Fault[] = [];
  function visit(issues: Issues, above: readonly PropertyKey[]): void {
    for (const issue of issues) {
      if (faults.length >= limit) return;
      const path = [...above, ...(issue.path ?? [])];
      if (issue.code === "nested") visit(issue.issues!, path);
      else if (isUnwordedUnion(issue)) visit(closest(issue, limit > 1), path);
      else faults.push({ ...withValues(issue), path });
    }
  }
  visit(root, []);
  return faults;
}

function describe(fault: Fault): string {
  const { code, path, takesNull, takesAbsence, takesAlso = [] } = fault;
  const [ofKey] = code === "invalid_key" ? faultsOf(fault.issues ?? [], 1) : [];
  let text = ofKey ? `Invalid key: ${wordingOf(ofKey)}` : wordingOf(fault);
  if (text.length > MAX_MESSAGE_LENGTH) text = `${text.slice(0, MAX_MESSAGE_LENGTH)}…`;

  const kinds = new Set([...(takesAlso as string[]), ...(takesNull ? ["null"] : [])]);
  const ways = kinds.size > 0 ? [`send ${[...kinds].slice(0, 20).join(" or ")}`] : [];
  if (takesAbsence && typeof path.at(-1) === "string" && fault.expected !== "never")
    ways.push("leave this key out");
  if (ways.length > 0) text += ` (or ${ways.join(", or ")})`;
  return path.length > 0 ? `${formatPath(path)}: ${text}` : text;
}

export function describeIssues(issues: Issues): string {
  const faults = faultsOf(issues);
  const lines = faults.slice(0, MAX_ISSUES).map((fault) => `- ${describe(fault)}`);
  const count = faults.length > MAX_ISSUES ? ` (the first ${MAX_ISSUES} faults)` : "";
  return `Invalid arguments${count}:\n${lines.join("\n")}`;
}

export function toZodError(issues: Issues): Error {
  return new z.ZodRealError(faultsOf(issues).map(finalize));
}

/** What a parser gave, unless that is a `Refusal`, which is thrown as Zod's error. */
export function orThrow(parsed: unknown): unknown {
  if (parsed instanceof Refusal) throw toZodError(parsed.issues);
  return parsed;
}
