// Issues as short text that a model can act on: each bad path, and all that it allows.

import { countOf, MAX_ISSUES, type Issue } from "../base/issues.js";
import { formatPath } from "../base/json.js";
import { isUnwordedUnion, wordingOf } from "./wording.js";

const MAX_MESSAGE_LENGTH = 2000;
const MAX_ALTERNATIVES = 4;

/** An issue with its whole path. */
export type Fault = Issue & { readonly path: readonly PropertyKey[] };

type Issues = readonly Issue[];

/** Values are listed only when they are shown, since most issues never are. */
function withValues({ choices, ...issue }: Issue): Issue {
  const values = (choices as Pick<Set<unknown>, "keys"> | undefined)?.keys();
  return values ? { ...issue, values: [...values] } : issue;
}

/** What a union member takes, if the value was not even of its kind. */
function expectation([issue]: Issues): string[] | undefined {
  if (!issue || issue.path?.length) return undefined;
  let kinds: (string | undefined)[] = [undefined];
  if (issue.code === "invalid_type") kinds = [issue.expected as string];
  else if (issue.code === "invalid_value")
    kinds = (withValues(issue).values as unknown[]).map((value) =>
      typeof value === "string" ? JSON.stringify(value) : String(value),
    );
  else if (issue.errors?.length) kinds = issue.errors.flatMap(expectation);
  if (kinds.includes(undefined)) return undefined;
  return [...(kinds as string[]), ...(issue.takesNull ? ["null"] : [])];
}

/** Unions are followed into the member that came closest, and no further than `limit` faults. */
export function faultsOf(root: Issues, limit = MAX_ISSUES + 1): Fault[] {
  const faults: Fault[] = [];
  const path: PropertyKey[] = [];

  function union({ errors = [], ...issue }: Issue): void {
    const say = (message: string): void => {
      faults.push({ ...issue, errors: [], path: [...path], message });
    };
    const kinds = [...new Set(errors.flatMap((member) => expectation(member) ?? []))];
    const close = errors.filter((member) => !expectation(member));
    if (close.length === 0) return say(`Invalid input: expected ${kinds.join(" or ")}`);

    const fewest = Math.min(...close.map(countOf));
    const [first = [], ...others] = close.filter((member) => countOf(member) === fewest);
    const options = (limit > 1 && others.length > 0 ? [first, ...others] : [])
      .slice(0, MAX_ALTERNATIVES)
      .flatMap((member) => faultsOf(member, 1).map(describe));
    if (new Set(options).size > 1)
      return say(`Fits no alternative. Fix one of: ${[...new Set(options)].join("; or ")}`);
    const { takesNull, takesAbsence } = issue;
    const here = { takesNull, takesAbsence, takesAlso: kinds };
    visit(first.map((each) => (each.path?.length ? each : { ...here, ...each })));
  }

  function visit(issues: Issues): void {
    for (const issue of issues) {
      if (faults.length >= limit) return;
      const { length } = path;
      path.push(...(issue.path ?? []));
      if (issue.code === "nested") visit(issue.issues ?? []);
      else if (isUnwordedUnion(issue)) union(issue);
      else faults.push({ ...withValues(issue), path: [...path] });
      path.length = length;
    }
  }
  visit(root);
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
