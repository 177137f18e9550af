// Two ways in which a model misses a schema's keys.

import { isRecord } from "./json.js";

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

/** Where the arguments are all inside one undeclared key: that key, and the keys that were meant. */
export function findWrapper(
  args: unknown,
  isDeclared: (key: string) => boolean,
  spelledLike: (key: string) => string[],
): { key: string; meant: string[] } | undefined {
  const [key, another] = isRecord(args) ? Object.keys(args) : [];
  if (key === undefined || another !== undefined || isDeclared(key)) return undefined;
  const held = (args as Record<string, unknown>)[key];
  const inner = typeof held === "string" ? fromJsonText(held) : held;
  const meant = isRecord(inner) ? Object.keys(inner).flatMap(spelledLike) : [];
  return meant.length > 0 ? { key, meant: [...new Set(meant)] } : undefined;
}
