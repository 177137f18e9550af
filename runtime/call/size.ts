// Refuses a result that is larger than clients take, and says what made it so.

import { formatPath, isRecord } from "../base/json.js";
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

function largestEntry(container: object): [key: string, value: unknown] | undefined {
  let largest: [string, unknown] | undefined;
  let most = -1;
  for (const entry of Object.entries(container)) {
    const { length } = JSON.stringify(entry[1]);
    if (length > most) [largest, most] = [entry, length];
  }
  return largest;
}

function largestPart({ content, structuredContent, _meta }: ToolResult): string {
  // Text that only repeats the data is no part of its own.
  const repeated = JSON.stringify(structuredContent);
  const own = content.filter((block) => block.type !== "text" || block.text !== repeated);
  const parts = { result: structuredContent ?? null, content: own, _meta: _meta ?? null };
  const path: string[] = [];
  let value: unknown = parts;
  while (isRecord(value) && path.length < MAX_STEPS) {
    const entry = largestEntry(value);
    if (!entry) break;
    path.push(entry[0]);
    value = entry[1];
  }
  return formatPath(path);
}

/** `length` is that of all the text in the result. Most are too short to need measuring. */
export function withinSize(result: ToolResult, length: number, max: number, run: Run): ToolResult {
  if (length * MOST_BYTES_PER_CHARACTER + ENVELOPE_BYTES <= max) return result;
  const bytes = bytesOf(result);
  if (bytes <= max) return result;
  const message =
    `The tool did run, but its result is too large to send: ${bytes} bytes, where the limit is ` +
    `${max}. The largest part is ${largestPart(result)}. Ask for less, and do not repeat a change.`;
  run.report(new RangeError(message));
  return errorResult("error", message);
}
