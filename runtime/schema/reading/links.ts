// How the schemas of one document lead to each other, with a bound on what following them costs.

import type { JsonSchema } from "../../base/descriptor.js";
import { MAX_DEPTH } from "../../base/json.js";
import { takeConstraints } from "../keywords.js";
import { keywordsOf, listOf, targetOf } from "../subschemas.js";

/** How many characters of one document may be read a second time. */
const MAX_COPIED = 2_000_000;

export interface Links {
  /** How many schemas apply to a value before any looks inside it. Infinite for a cycle. */
  widthOf(schema: unknown): number;
  /** Whether all that a schema is made of has this type. */
  impliesType(schema: unknown, type: unknown): boolean;
  /** Zod repeats a definition beside the reference to it, when that is refined. */
  repeatsTarget(schema: JsonSchema): boolean;
  /** Asked before a part is read again. Once it says no, schemas stay as they are. */
  mayCopy(part: unknown, times?: number): boolean;
}

export function createLinks(document: JsonSchema): Links {
  const widths = new Map<unknown, number>();
  let copied = 0;

  function mayCopy(part: unknown, times = 1): boolean {
    if (copied < MAX_COPIED) copied += JSON.stringify([part]).length * times;
    return copied < MAX_COPIED;
  }

  function linkedFrom(schema: unknown): unknown[] {
    const { $ref, anyOf, oneOf, allOf } = Object(schema) as JsonSchema;
    const target = targetOf(document, $ref);
    const parts = listOf(anyOf).concat(listOf(oneOf), listOf(allOf));
    return target === undefined ? parts : [target, ...parts];
  }

  function widthOf(schema: unknown, level = 0): number {
    let width = widths.get(schema);
    if (width !== undefined) return width;
    const parts = linkedFrom(schema);
    if (parts.length === 0) return 1;
    widths.set(schema, Infinity);
    if (level > MAX_DEPTH) return Infinity;
    width = 1;
    for (const part of parts) width += widthOf(part, level + 1);
    widths.set(schema, width);
    return width;
  }

  function impliesType(schema: unknown, type: unknown): boolean {
    const parts = linkedFrom(schema);
    const holds = (part: unknown): boolean => {
      const own = Object(part) as JsonSchema;
      return (own.type === type && !own.nullable) || impliesType(part, type);
    };
    return parts.length > 0 && mayCopy(type, parts.length) && parts.every(holds);
  }

  function repeatsTarget({ $ref, ...beside }: JsonSchema): boolean {
    const target = targetOf(document, $ref);
    if (target === undefined || !mayCopy(target)) return false;
    const [ours, its] = [beside, keywordsOf(target)].map(takeConstraints);
    return JSON.stringify(ours) === JSON.stringify(its);
  }

  return { widthOf, impliesType, repeatsTarget, mayCopy };
}
