// One tool as it was read, and how that becomes its schemas and its problems.

import { finish, type Finding } from "./finish.js";
import type { Options } from "./options.js";
import type { Inference } from "./plan.js";
import {
  describeSubject,
  faults,
  isAboutIntent,
  toProblem,
  withCause,
  type Fault,
  type Part,
} from "./problems.js";
import type { Shape } from "./shape.js";

/** What was read of a handler, its input or its output. */
export interface DraftPart {
  part: Part;
  /** Absent where nothing could be read. */
  shape?: Shape | undefined;
  findings: Finding[];
  /** Where it is declared, if that is apart from the call. */
  cause?: (() => string | undefined) | undefined;
  /** The tool may bring its own schema at run time. If it does not, the runtime refuses it. */
  isTentative?: boolean;
}

export type Draft = Pick<
  Inference,
  "kind" | "name" | "site" | "metadata" | "given" | "parameters"
> & { parts: DraftPart[] };

export function faultyPart(part: Part, fault: Fault, cause?: DraftPart["cause"]): DraftPart {
  return { part, findings: [{ fault, path: [], site: undefined }], cause };
}

const ERASED_COMMENTS = faults.erasedComments("").code;

/** A fault with no property to point at is put at the draft's own site. */
export function conclude({ parts, ...draft }: Draft, options: Options): Inference {
  const inference: Inference = { ...draft, notes: [], problems: [], warnings: [] };
  const owner = `${draft.kind === "tool" ? "Tool" : "Schema"} "${draft.name}"`;
  const isWarning = (fault: Fault): boolean => isAboutIntent(fault) && options.warnings === "warn";
  const reported = new Set<string | number>();

  function report({ part, cause }: DraftPart, { fault, path, site }: Finding): void {
    const located = withCause(fault, site ? undefined : cause?.());
    const problem = toProblem(owner, describeSubject(part, path), located, site?.() ?? draft.site);
    // That one would be repeated for every property.
    const key = fault.code === ERASED_COMMENTS ? fault.code : problem.message;
    if (!reported.has(key)) inference[isWarning(fault) ? "warnings" : "problems"].push(problem);
    reported.add(key);
  }

  for (const each of parts) {
    const direction = each.part === "output" ? "output" : "input";
    const finished = each.shape && finish(each.shape, direction, options);
    const findings = finished ? [...each.findings, ...finished.findings] : each.findings;
    if (each.isTentative && findings.some(({ fault }) => !isWarning(fault))) continue;
    for (const finding of findings) report(each, finding);
    if (!finished) continue;
    inference[direction] = finished.shape;
    for (const note of finished.notes)
      inference.notes.push(direction === "output" ? `output ${note}` : note);
  }
  return inference;
}
