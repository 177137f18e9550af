// Two ways in which a model misses a schema's keys.

import { MAX_ISSUES } from "../base/issues.js";
import { isRecord } from "../base/json.js";

/** Keys with the same spelling differ only in case, `_` or `-`. */
export function spellingOf(key: string): string {
  return key.replace(/[_-]/g, "").toLowerCase();
}

/** Keys by their spelling. */
export function bySpelling(keys: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const key of keys) {
    const spelling = spellingOf(key);
    (groups.get(spelling) ?? groups.set(spelling, []).get(spelling)!).push(key);
  }
  return groups;
}

/** What JSON text holds, or undefined. */
export function fromJsonText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Where no key is declared, and one holds the arguments: that key, and the keys that were meant. */
export function findWrapper(
  args: unknown,
  isDeclared: (key: string) => boolean,
  spelledLike: (key: string) => string[],
): { key: string; meant: string[] } | undefined {
  if (!isRecord(args)) return undefined;
  const keys = Object.keys(args);
  if (keys.some(isDeclared)) return undefined;
  for (const [at, key] of keys.entries()) {
    const held = args[key];
    // Text that is not JSON costs an exception, so only a few are tried.
    const inner = typeof held === "string" && at < MAX_ISSUES ? fromJsonText(held) : held;
    const meant = isRecord(inner) ? Object.keys(inner).flatMap(spelledLike) : [];
    if (meant.length > 0) return { key, meant };
  }
  return undefined;
}
