// What is wrong with a value, in Zod's vocabulary, whichever parser found it.

export const MAX_ISSUES = 20;
/** A union shows as one fault however many lie under it, so those have a limit of their own. */
export const MAX_WEIGHT = 1000;

/** What else a place takes. */
export interface Allowance {
  readonly takesNull?: boolean;
  readonly takesAbsence?: boolean;
}

export interface Issue extends Allowance {
  readonly code: string;
  readonly path?: readonly PropertyKey[];
  readonly message?: string;
  /** For the code "nested": the issues under `path`. So no path is copied on the way up. */
  readonly issues?: readonly Issue[];
  readonly count?: number;
  /** As `count`, but with what lies under unions. */
  readonly weight?: number;
  /** For a union: why each member did not fit. */
  readonly errors?: readonly (readonly Issue[])[];
  readonly [detail: string]: unknown;
}

const REFUSAL = Symbol.for("toolshape.refusal");

/** What a parser returns in place of a value. */
export class Refusal {
  constructor(readonly issues: readonly Issue[]) {}

  get [REFUSAL](): true {
    return true;
  }

  /** Turns a refusal from the other copy of this package, ESM or CommonJS, into one of ours. */
  static adopt(result: unknown): unknown {
    const isRefusal = (result as Refusal | undefined)?.[REFUSAL];
    return isRefusal ? new Refusal((result as Refusal).issues) : result;
  }
}

export function countOf(issues: readonly Issue[]): number {
  return issues.reduce((sum, issue) => sum + (issue.count ?? 1), 0);
}

export function weightOf(issues: readonly Issue[]): number {
  return issues.reduce((sum, issue) => sum + (issue.weight ?? 1), 0);
}

/** The weight of a union, from why each member did not fit. */
export function heaviest(errors: readonly (readonly Issue[])[]): number {
  return errors.reduce((most, issues) => Math.max(most, weightOf(issues)), 1);
}

export const TOO_LONG: Issue = {
  code: "custom",
  message: "A string is too long to be checked against its pattern",
};
