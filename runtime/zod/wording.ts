// Zod's messages, in English whatever its locale. An author's own message still wins.

import * as z from "zod";
import { config, util, type $ZodErrorMap, type $ZodRawIssue } from "zod/v4/core";
import { en } from "zod/v4/locales";
import { MAX_ISSUES, type Issue } from "../issues.js";
import { lazy } from "../lazy.js";

const englishMap = lazy(() => en().localeError);

export const errorMap: $ZodErrorMap = (issue) => {
  const keys = issue.code === "unrecognized_keys" && { keys: issue.keys.slice(0, MAX_ISSUES) };
  return config().customError?.(issue) ?? englishMap()({ ...issue, ...keys });
};

function finalize(issue: Issue): z.core.$ZodIssue {
  return util.finalizeIssue({ ...issue } as $ZodRawIssue, { error: errorMap }, config());
}

export function wordingOf(issue: Issue): string {
  return issue.message ?? finalize(issue).message;
}

export function toZodError(faults: readonly Issue[]): Error {
  return new z.ZodRealError(faults.map(finalize));
}
