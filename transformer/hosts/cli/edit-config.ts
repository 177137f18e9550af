// Adds settings to the text of a tsconfig, and keeps its comments.

import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, parse, type JSONPath } from "jsonc-parser";
import { findPluginEntry, PLUGIN_NAME } from "../../model/options.js";

const TRANSFORMER_ENTRY = { transform: PLUGIN_NAME, transformProgram: true };
const EDITOR_ENTRY = { name: "toolshape/editor" };

/** The compiler options that `init` may set. */
export interface Settings {
  plugins?: unknown[];
  types?: string[];
}

/** The list with both of our entries. Those that it had keep their places, after any new ones. */
export function withOurEntries(plugins: readonly unknown[]): unknown[] {
  const existing = findPluginEntry(plugins);
  const hasEditor = plugins.some((entry) => Object(entry).name === EDITOR_ENTRY.name);
  return [
    ...(existing ? [] : [TRANSFORMER_ENTRY]),
    ...(hasEditor ? [] : [EDITOR_ENTRY]),
    ...plugins.map((entry) =>
      existing && entry === existing ? { ...existing, transformProgram: true } : entry,
    ),
  ];
}

function optionsIn(text: string): Record<string, unknown> {
  return Object(Object(parse(text)).compilerOptions) as Record<string, unknown>;
}

/** A new member goes first, so that no comment is parted from the line that it follows. */
function set(text: string, path: JSONPath, value: unknown, isArrayInsertion = false): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const options = { formattingOptions, isArrayInsertion, getInsertionIndex: () => 0 };
  return applyEdits(text, modify(text, ["compilerOptions", ...path], value, options));
}

/** A list that the file has is changed entry by entry, which keeps the comments inside it. */
function withPlugins(text: string, wanted: readonly unknown[]): string {
  const own = optionsIn(text).plugins;
  if (!Array.isArray(own)) return set(text, ["plugins"], wanted);
  let edited = text;
  const entry = findPluginEntry(own);
  if (entry && entry.transformProgram !== true)
    edited = set(edited, ["plugins", own.indexOf(entry), "transformProgram"], true);
  for (const [index, added] of wanted.slice(0, wanted.length - own.length).entries())
    edited = set(edited, ["plugins", index], added, true);
  return edited;
}

/** Undefined if the file cannot be edited safely: it is not UTF-8, or has a key twice or a wrong value. */
export function withSettings(bytes: Buffer, settings: Settings): string | undefined {
  if (!isUtf8(bytes)) return undefined;
  const mark = bytes.toString().startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = bytes.toString().slice(mark.length);
  if (!Array.isArray(optionsIn(text).plugins ?? [])) return undefined;
  try {
    if (settings.plugins) text = withPlugins(text, settings.plugins);
    if (settings.types) text = set(text, ["types"], settings.types);
  } catch {
    // `modify` throws where the path leads through something other than an object.
    return undefined;
  }
  const options = optionsIn(text);
  const isSet = Object.entries(settings).every(([name, value]) =>
    isDeepStrictEqual(options[name], value),
  );
  return isSet ? mark + text : undefined;
}
