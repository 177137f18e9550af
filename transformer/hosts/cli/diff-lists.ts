// Reads a saved tool list, for `diff`.

import { readFileSync } from "node:fs";
import { isRecord } from "../../../runtime/base/json.js";
import { NOT_KNOWN, type ListedTool } from "../../../runtime/diff/index.js";
import { SetupError } from "../../model/options.js";
import { decode } from "../project/files.js";

/** Begins the `$comment` that `inspect` prints in place of a schema of the user's own. */
export const RUN_TIME_ONLY = "Known only at run time";

/** Takes the list out of a JSON-RPC reply or its result. Throws the cause if there is none. */
function toolsIn(json: unknown): unknown[] {
  if (Array.isArray(json)) return json;
  if (!isRecord(json)) throw new Error("it holds neither an array nor an object");
  if ("result" in json && !("tools" in json)) return toolsIn(json.result);
  if (isRecord(json.error)) throw new Error(`it holds the error ${JSON.stringify(json.error)}`);
  if (!Array.isArray(json.tools)) throw new Error('it has no "tools" array');
  if (json.nextCursor) throw new Error('it has a "nextCursor", so it is only one page of a list');
  return json.tools;
}

const DESCRIPTOR_KEYS = [
  "name",
  "title",
  "description",
  "outputSchema",
  "annotations",
  "icons",
  "_meta",
];

function toTool(entry: unknown, index: number): ListedTool {
  if (!isRecord(entry) || typeof entry.name !== "string")
    throw new Error(`entry ${index + 1} has no "name"`);
  for (const key of ["inputSchema", "outputSchema", "annotations"]) {
    if (isRecord(entry[key] ?? {})) continue;
    throw new Error(`the "${key}" of ${JSON.stringify(entry.name)} is not an object`);
  }
  // `inspect` lists a tool with an explicit input without one, but with no other keys than these.
  if (!entry.inputSchema && !Object.keys(entry).every((key) => DESCRIPTOR_KEYS.includes(key)))
    throw new Error(`${JSON.stringify(entry.name)} has no "inputSchema"`);
  return { ...entry, name: entry.name, inputSchema: entry.inputSchema ?? NOT_KNOWN } as ListedTool;
}

function markUnknown(_key: string, value: unknown): unknown {
  return isRecord(value) && String(value.$comment).startsWith(RUN_TIME_ONLY) ? NOT_KNOWN : value;
}

export interface List {
  tools: ListedTool[];
  /** A server's reply, and not the bare array that `inspect` prints. */
  isFromServer: boolean;
}

export function parseList(text: string): List {
  if (text.trim() === "") throw new Error("it is empty");
  // A reviver makes parsing several times slower, so it runs only where it has work.
  const json: unknown = JSON.parse(text, text.includes(RUN_TIME_ONLY) ? markUnknown : undefined);
  return { tools: toolsIn(json).map(toTool), isFromServer: !Array.isArray(json) };
}

export function readList(file: string): List {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new SetupError(`cannot read ${file}: ${(error as Error).message}`);
  }
  try {
    return parseList(decode(bytes));
  } catch (error) {
    throw new SetupError(
      `${file} is not a tool list: ${(error as Error).message}. ` +
        'Save one with "toolshape inspect --json" or "toolshape call <server> --json".',
    );
  }
}
