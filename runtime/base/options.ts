/** Whether a value will do for an option, and what would. */
export type Check = readonly [fits: (value: never) => boolean, wanted: string];
export type Checks = Record<string, Check>;

function ofType(type: "function" | "string"): Check {
  return [(value) => typeof value === type, `a ${type}`];
}

export const FUNCTION = ofType("function");
export const STRING = ofType("string");

export function listOf(fits: (item: never) => boolean, wanted: string): Check {
  return [(list: never[]) => Array.isArray(list) && list.every(fits), `a list of ${wanted}`];
}

export const STRINGS = /* @__PURE__ */ listOf(STRING[0], "strings");

/** OAuth's grammar: printable ASCII but for the space, the quote and the backslash. */
export const SCOPES = listOf(
  (scope) => typeof scope === "string" && /^[!#-[\]-~]+$/.test(scope),
  "OAuth scopes, with no spaces or quotes",
);

export function oneOf(...values: unknown[]): Check {
  const wanted = values.map((value) => JSON.stringify(value)).join(" or ");
  return [(value) => values.includes(value), wanted];
}

/** An option that is undefined is left out, unless it is `required`. */
export function checkOptions(options: object, checks: Checks, required?: string): void {
  for (const name of Object.keys(checks)) {
    const value: unknown = options[name as never];
    if (value === undefined && !required) continue;
    const [fits, wanted] = checks[name]!;
    if (!fits(value as never))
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
