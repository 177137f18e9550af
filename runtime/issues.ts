// What is wrong with a value, in Zod's vocabulary, whichever parser found it.

export const MAX_ISSUES = 20;

export interface Issue {
  readonly code: string;
  readonly path?: readonly PropertyKey[];
  readonly message?: string;
  /** For the code "nested": the issues under `path`. So no path is copied on the way up. */
  readonly issues?: readonly Issue[];
  readonly count?: number;
  /** For a union: why each member did not fit. */
  readonly errors?: readonly (readonly Issue[])[];
  /** What else the place takes. */
  readonly takesNull?: boolean;
  readonly takesAbsence?: boolean;
  readonly [detail: string]: unknown;
}

/** What a parser returns in place of a value. */
export class Refusal {
  constructor(readonly issues: readonly Issue[]) {}
}

export function countOf(issues: readonly Issue[]): number {
  return issues.reduce((sum, issue) => sum + (issue.count ?? 1), 0);
}

/** Notes, on the issues of the value itself, what else would do in its place. */
export function alsoTaking(what: "takesNull" | "takesAbsence", issues: readonly Issue[]): Issue[] {
  return issues.map((issue) => (issue.path?.length ? issue : { ...issue, [what]: true }));
}

/** The issues of one container's children. */
export class Issues {
  readonly list: Issue[] = [];
  #count = 0;

  add(key: PropertyKey, { issues }: Refusal): this {
    const count = countOf(issues);
    this.#count += count;
    this.list.push({ code: "nested", path: [key], issues, count });
    return this;
  }

  /** One more than is shown, so that the feedback can say that there were more. */
  get isFull(): boolean {
    return this.#count > MAX_ISSUES;
  }
}

export const TOO_LONG: Issue = {
  code: "custom",
  message: "A string is too long to be checked against its pattern",
};
