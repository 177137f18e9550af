// One tool as it was read, and how that becomes its schemas and its problems.

import { finish, type Finding } from "./finish.js";
import type { Options } from "./options.js";
import { adviseOnParameters } from "./parameter-advice.js";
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
import type { Direction, Field, Shape } from "./shape.js";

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
  /** Of an input, the keys that get the call's signal. */
  signals?: readonly string[];
  /** Of an input, the fields that are whole parameters. */
  parameters?: readonly Field[];
  /** Of a result, that it is the structured content of an `mcpResult`. */
  isStructured?: boolean;
  /** Whose name its faults are reported under, where that is not the draft's. */
  owner?: string;
}

export type Draft = Omit<
  Inference,
  Direction | "structured" | "signals" | "notes" | "problems" | "warnings"
> & { parts: DraftPart[] };

export function faultyPart(part: Part, fault: Fault, cause?: DraftPart["cause"]): DraftPart {
  return { part, findings: [{ fault, path: [], site: undefined }], cause };
}

const ERASED_COMMENTS = faults.erasedComments("").code;

/** A fault with no property to point at is put at the draft's own site. */
export function conclude({ parts, ...draft }: Draft, options: Options): Inference {
  const inference: Inference = { ...draft, notes: [], problems: [], warnings: [] };
  const isWarning = (fault: Fault): boolean => isAboutIntent(fault) && options.warnings === "warn";
  const reported = new Set<string | number>();

  function report({ part, cause, owner: name }: DraftPart, { fault, path, site }: Finding): void {
    const owner = `${draft.kind === "tool" ? "Tool" : "Schema"} "${name ?? draft.name}"`;
    const located = withCause(fault, site ? undefined : cause?.());
    const problem = toProblem(owner, describeSubject(part, path), located, site?.() ?? draft.site);
    // That one would be repeated for every property.
    const key = fault.code === ERASED_COMMENTS ? fault.code : problem.message;
    if (!reported.has(key)) inference[isWarning(fault) ? "warnings" : "problems"].push(problem);
    reported.add(key);
  }

  for (const each of parts) {
    const direction = each.part === "output" || each.part === "result" ? each.part : "input";
    const finished = each.shape && finish(each.shape, direction, options);
    const findings = finished ? [...each.findings, ...finished.findings] : each.findings;
    if (each.isTentative && findings.some(({ fault }) => !isWarning(fault))) continue;
    for (const finding of adviseOnParameters(findings, each.parameters ?? []))
      report(each, finding);
    if (!finished) continue;
    inference[each.isStructured ? "structured" : direction] = finished.shape;
    if (each.signals?.length) inference.signals = each.signals;
    for (const note of finished.notes)
      inference.notes.push(direction === "input" ? note : `${direction} ${note}`);
  }
  return inference;
}
