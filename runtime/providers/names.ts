import type { Dialect } from "./dialects.js";

/** The name itself, or else with the first number that sets it apart. */
export function unusedName(name: string, taken: ReadonlySet<string>, maxLength = Infinity): string {
  for (let count = 1; ; count++) {
    const suffix = count > 1 ? `_${count}` : "";
    const candidate = name.slice(0, maxLength - suffix.length) + suffix;
    if (!taken.has(candidate)) return candidate;
  }
}

/** A distinct name for each, that the provider takes. One that it takes already never changes. */
export function providerNames(names: readonly string[], dialect: Dialect): string[] {
  const { mendName: mend, maxNameLength: maxLength } = dialect;
  const taken = new Set(names.filter((name) => mend(name) === name && name.length <= maxLength));
  const fit = new Set(taken);
  return names.map((name) => {
    const chosen = fit.has(name) ? name : unusedName(mend(name), taken, maxLength);
    taken.add(chosen);
    return chosen;
  });
}
