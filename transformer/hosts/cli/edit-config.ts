// Adds the plugin entries to a tsconfig, and changes not one byte of what is there.

import { isUtf8 } from "node:buffer";
import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { findPluginEntry, PLUGIN_NAME, SetupError } from "../../model/options.js";

export const TRANSFORMER_ENTRY = { transform: PLUGIN_NAME, transformProgram: true };
export const EDITOR_ENTRY = { name: "toolshape/editor" };

function hasEditorEntry(plugins: readonly unknown[]): boolean {
  return plugins.some((entry) => (entry as { name?: unknown } | null)?.name === EDITOR_ENTRY.name);
}

/** In ASCII, which suits a file in any encoding. */
export function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\n\s*/g, " ")
    .replace(/^\[ (.*) \]$/, "[$1]")
    .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

/** First, because the last member may be followed by a comma or a comment. */
function insertFirst(text: string, container: Node, member: string): string {
  const start = container.offset + 1;
  const [first] = container.children ?? [];
  const comma = first ? "," : "";
  const lineEnd = /^[ \t]*(?:\/\/.*)?(?=\r?\n)/.exec(text.slice(start))?.[0];
  if (lineEnd === undefined) {
    const padding = container.type === "object" ? " " : "";
    const after = /\s/.test(text.charAt(start)) ? "" : first ? " " : padding;
    return text.slice(0, start) + padding + member + comma + after + text.slice(start);
  }
  const outer = indentAt(text, container.offset);
  const indent = first ? indentAt(text, first.offset) : outer + (outer || "  ");
  const end = start + lineEnd.length;
  return `${text.slice(0, end)}${text.includes("\r\n") ? "\r\n" : "\n"}${indent}${member}${comma}${text.slice(end)}`;
}

/** The last of that name, which is the one that the compiler uses. */
function memberOf(object: Node | undefined, name: string): Node | undefined {
  const members = object?.type === "object" ? object.children : undefined;
  return members?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
}

function parse(text: string, configPath: string): { root: Node; options?: Node; plugins?: Node } {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw new SetupError(
      `${configPath} is not valid JSON: ${printParseErrorCode(error.error)} on line ${line}.`,
    );
  }
  if (!root)
    throw new SetupError(
      `${configPath} is empty${text.trim() && ", apart from comments"}. Put {} in it, or delete it to have one written, and run init again.`,
    );
  const options = memberOf(root, "compilerOptions");
  const plugins = memberOf(options, "plugins");
  if (
    root.type !== "object" ||
    (options && options.type !== "object") ||
    (plugins && plugins.type !== "array")
  ) {
    throw new SetupError(
      `${configPath} must be an object, its "compilerOptions" an object and its "plugins" a list.`,
    );
  }
  return { root, options, plugins };
}

/** The text with one missing thing added, or as it is if nothing is missing. */
function withNextAddition(text: string, configPath: string, inherited: readonly unknown[]): string {
  const { root, options, plugins } = parse(text, configPath);
  const entries = plugins ? (getNodeValue(plugins) as unknown[]) : inherited;
  const existing = findPluginEntry(entries);
  if (existing?.transformProgram === true && hasEditorEntry(entries)) return text;
  if (!plugins) {
    const member = `"plugins": ${oneLine(inherited)}`;
    return options
      ? insertFirst(text, options, member)
      : insertFirst(text, root, `"compilerOptions": { ${member} }`);
  }
  if (!hasEditorEntry(entries)) return insertFirst(text, plugins, oneLine(EDITOR_ENTRY));
  const entry = plugins.children?.[entries.indexOf(existing)];
  if (!entry) return insertFirst(text, plugins, oneLine(TRANSFORMER_ENTRY));
  const flag = memberOf(entry, "transformProgram");
  return flag
    ? `${text.slice(0, flag.offset)}true${text.slice(flag.offset + flag.length)}`
    : insertFirst(text, entry, '"transformProgram": true');
}

/** A reading of the bytes that can be written back. Latin-1 does that for any 8-bit encoding. */
function codecOf(bytes: Buffer): { text: string; encode(text: string): Buffer } {
  const mark = bytes.length % 2 === 0 && bytes.toString("hex", 0, 2);
  const encoding =
    mark === "fffe" || mark === "feff" ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const ordered = (data: Buffer): Buffer => (mark === "feff" ? Buffer.from(data).swap16() : data);
  return {
    text: ordered(bytes).toString(encoding),
    encode: (text) => ordered(Buffer.from(text, encoding)),
  };
}

/** `inherited` are the plugins in force now. A tsconfig's own list replaces them, so they are repeated. */
export function withPluginEntries(
  bytes: Buffer,
  configPath: string,
  inherited: readonly unknown[],
): Buffer {
  const { text, encode } = codecOf(bytes);
  const complete = (before: string): string => {
    const after = withNextAddition(before, configPath, inherited);
    return after === before ? after : complete(after);
  };
  return encode(complete(text));
}
