// Adds the plugin entry to a tsconfig's text, and changes not one character of what is there.

import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { findPluginEntry, PLUGIN_NAME, SetupError } from "../../model/options.js";

const ENTRY = { transform: PLUGIN_NAME, transformProgram: true };

function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\n\s*/g, " ")
    .replace(/^\[ (.*) \]$/, "[$1]");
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

/** `inherited` are the plugins in force now. A tsconfig's own list replaces them, so they are repeated. */
export function withPluginEntry(
  text: string,
  configPath: string,
  inherited: readonly unknown[],
): string {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw new SetupError(
      `${configPath} is not valid JSON: ${printParseErrorCode(error.error)} on line ${line}.`,
    );
  }
  const options = root && findNodeAtLocation(root, ["compilerOptions"]);
  const plugins = options && findNodeAtLocation(options, ["plugins"]);
  if (
    root?.type !== "object" ||
    (options && options.type !== "object") ||
    (plugins && plugins.type !== "array")
  ) {
    throw new SetupError(
      `${configPath} must be an object, its "compilerOptions" an object and its "plugins" a list.`,
    );
  }

  const existing = findPluginEntry(plugins ? getNodeValue(plugins) : inherited);
  if (existing?.transformProgram === true) return text;
  if (!plugins) {
    const entries = [{ ...existing, ...ENTRY }, ...inherited.filter((entry) => entry !== existing)];
    const member = `"plugins": ${oneLine(entries)}`;
    return options
      ? insertFirst(text, options, member)
      : insertFirst(text, root, `"compilerOptions": { ${member} }`);
  }
  const entry = plugins.children?.find((child) => findPluginEntry([getNodeValue(child)]));
  if (!entry) return insertFirst(text, plugins, oneLine(ENTRY));
  const flag = findNodeAtLocation(entry, ["transformProgram"]);
  return flag
    ? `${text.slice(0, flag.offset)}true${text.slice(flag.offset + flag.length)}`
    : insertFirst(text, entry, '"transformProgram": true');
}
