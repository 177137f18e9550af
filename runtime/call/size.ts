// Refuses a result that is larger than clients take, and says what made it so.

import { formatPath } from "../base/json.js";
import type { ToolResult } from "../define/mcp-result.js";
import { errorResult } from "./outcome.js";
import type { Run } from "./run.js";

export const MAX_RESULT_BYTES = 8 * 2 ** 20;

/** The most bytes that one character costs, escaped in the text and again in the data. */
const MOST_BYTES_PER_CHARACTER = 9;
/** More than the keys and brackets around the text. */
const ENVELOPE_BYTES = 100;
/** How many keys deep the largest part is looked for. */
const MAX_STEPS = 8;

const lengthOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

function pathToLargest(value: unknown, steps: number): PropertyKey[] {
  if (typeof value !== "object" || value === null || steps === 0) return [];
  const isList = Array.isArray(value);
  // A list of many like items is large as a whole.
  let most = isList ? lengthOf(value) / 2 : 0;
  let largest: string | undefined;
  for (const [key, part] of Object.entries(value)) {
    const length = lengthOf(part);
    if (length > most) [largest, most] = [key, length];
  }
  if (largest === undefined) return [];
  return [isList ? Number(largest) : largest, ...pathToLargest(value[largest as never], steps - 1)];
}

function largestPart({ content, structuredContent: result, ...others }: ToolResult): string {
  // Text that only repeats the data is no part of its own.
  const repeated = JSON.stringify(result);
  const own = content?.filter((block) => block.type !== "text" || block.text !== repeated);
  return formatPath(pathToLargest({ result, content: own, ...others }, MAX_STEPS));
}

/** `length` is that of all the text in the result. Most are too short to need measuring. */
export function withinSize(result: ToolResult, length: number, run: Run): ToolResult {
  const isShort = length * MOST_BYTES_PER_CHARACTER + ENVELOPE_BYTES <= run.course.maxResultBytes;
  return isShort ? result : measured(result, run);
}

function measured(result: ToolResult, run: Run): ToolResult {
  const bytes = new TextEncoder().encode(JSON.stringify(result)).length;
  const max = run.course.maxResultBytes;
  if (bytes <= max) return result;
  const message =
    `The tool did run, but its result is too large to send: ${bytes} bytes, where the limit is ` +
    `${max}. The largest part is ${largestPart(result)}. Ask for less, and do not repeat a change.`;
  run.report(new RangeError(message));
  return errorResult("error", message);
}
