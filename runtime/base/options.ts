/** For each option: whether a value will do, and what would. */
export type Checks = Record<string, readonly [fits: (value: never) => boolean, wanted: string]>;

export const FUNCTION = [(value: unknown) => typeof value === "function", "a function"] as const;

export const STRINGS = [
  (value: unknown) => Array.isArray(value) && value.every((each) => typeof each === "string"),
  "a list of strings",
] as const;

export function oneOf(...values: unknown[]): Checks[string] {
  const wanted = values.map((value) => JSON.stringify(value)).join(" or ");
  return [(value) => values.includes(value), wanted];
}

/** An option that is undefined is left out, unless it is `required`. */
export function checkOptions(options: object, checks: Checks, required?: string): void {
  for (const [name, [fits, wanted]] of Object.entries(checks)) {
    const value: unknown = options[name as never];
    if ((value !== undefined || required) && !fits(value as never))
      throw new TypeError(
        `The option "${required ? `${required}.` : ""}${name}" must be ${wanted}.`,
      );
  }
}

/** A misspelt option would otherwise be ignored in silence. */
export function refuseOtherOptions(options: object, known: readonly string[], owner: string): void {
  const other = Object.keys(options).find((name) => !known.includes(name));
  if (other === undefined) return;
  throw new TypeError(`${owner} has no option "${other}". Its options are ${known.join(", ")}.`);
}
