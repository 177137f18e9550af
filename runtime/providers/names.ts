import type { Naming } from "./dialects.js";

/** The name itself, or else with the first number that sets it apart. */
export function unusedName(name: string, taken: ReadonlySet<string>, maxLength = Infinity): string {
  for (let count = 1; ; count++) {
    const suffix = count > 1 ? `_${count}` : "";
    const candidate = name.slice(0, maxLength - suffix.length) + suffix;
    if (!taken.has(candidate)) return candidate;
  }
}

/** A new and distinct name for each one that the provider refuses, or that is `reserved`. */
export function renamings(
  names: readonly string[],
  { mend, maxLength }: Naming,
  reserved?: string,
): Map<string, string> {
  const isFit = (name: string): boolean =>
    mend(name) === name && name.length <= maxLength && name !== reserved;
  const taken = new Set(names.filter(isFit));
  if (reserved) taken.add(reserved);
  const renamed = new Map<string, string>();
  for (const name of new Set(names)) {
    if (isFit(name)) continue;
    const chosen = unusedName(mend(name), taken, maxLength);
    taken.add(chosen);
    renamed.set(name, chosen);
  }
  return renamed;
}
