// Zod's messages, in English whatever its locale. An author's own message still wins.

import { config, util, type $ZodErrorMap, type $ZodRawIssue } from "zod/v4/core";
import type { $ZodIssue, $ZodTemplateLiteralDef } from "zod/v4/core";
import { en } from "zod/v4/locales";
import { MAX_ISSUES, type Issue } from "../base/issues.js";
import { lazy } from "../base/lazy.js";

const englishMap = lazy(() => en().localeError);

/** Of a template literal, Zod says only "Invalid input". */
function templateMessage({ inst }: $ZodRawIssue): string | undefined {
  const { parts } = (inst?._zod.def ?? {}) as Partial<$ZodTemplateLiteralDef>;
  const form = parts?.map((part) => {
    if (typeof part !== "object" || part === null) return String(part);
    const { values, def } = part._zod;
    return `\${${values ? [...values].map(String).join("|") : def.type}}`;
  });
  return form && `Invalid string: expected the form \`${form.join("")}\``;
}

/** Zod's own words for these would not tell a model what to do. */
const FOR_EXPECTED: Record<string, string> = {
  never: "Not allowed: leave this key out",
  nonoptional: "Required",
};

/** Zod asks this only where the author has given no message, and keeps what it notes on an issue. */
export const errorMap: $ZodErrorMap = (issue) => {
  const custom = config().customError?.(issue);
  if (custom) return custom;
  if (issue.code === "invalid_union") Object.assign(issue, { isUnworded: true });
  const keys = issue.code === "unrecognized_keys" && { keys: issue.keys.slice(0, MAX_ISSUES) };
  let own: string | undefined;
  if (issue.code === "invalid_format") own = templateMessage(issue);
  if (issue.code === "invalid_type") own = FOR_EXPECTED[issue.expected];
  return own ?? englishMap()({ ...issue, ...keys });
};

export function finalize(issue: Issue): $ZodIssue {
  return util.finalizeIssue({ ...issue } as $ZodRawIssue, { error: errorMap }, config());
}

export function wordingOf(issue: Issue): string {
  return issue.message ?? finalize(issue).message;
}

/** Whether a union failed, and its author has not said what to tell the client. */
export function isUnwordedUnion(issue: Issue): boolean {
  return Boolean(issue.errors?.length) && "isUnworded" in finalize(issue);
}
