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

const bytesOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

function largestPart({ content, structuredContent, _meta }: ToolResult): string {
  // Text that only repeats the data is no part of its own.
  const repeated = JSON.stringify(structuredContent);
  const own = content.filter((block) => block.type !== "text" || block.text !== repeated);
  const path: (string | number)[] = [];
  let value: unknown = { result: structuredContent ?? null, content: own, _meta: _meta ?? null };
  while (typeof value === "object" && value !== null && path.length < MAX_STEPS) {
    const entries = Object.entries(value);
    const lengths = entries.map(([, part]) => JSON.stringify(part).length);
    const most = lengths.reduce((a, b) => Math.max(a, b), 0);
    const at = lengths.indexOf(most);
    // A list of many like items is large as a whole.
    const isList = Array.isArray(value);
    if (at < 0 || (isList && most * 2 <= JSON.stringify(value).length)) break;
    path.push(isList ? at : entries[at]![0]);
    value = entries[at]![1];
  }
  return formatPath(path);
}

/** `length` is that of all the text in the result. Most are too short to need measuring. */
export function withinSize(result: ToolResult, length: number, max: number, run: Run): ToolResult {
  const isShort = length * MOST_BYTES_PER_CHARACTER + ENVELOPE_BYTES <= max;
  return isShort ? result : measured(result, max, run);
}

function measured(result: ToolResult, max: number, run: Run): ToolResult {
  const bytes = bytesOf(result);
  if (bytes <= max) return result;
  const message =
    `The tool did run, but its result is too large to send: ${bytes} bytes, where the limit is ` +
    `${max}. The largest part is ${largestPart(result)}. Ask for less, and do not repeat a change.`;
  run.report(new RangeError(message));
  return errorResult("error", message);
}
