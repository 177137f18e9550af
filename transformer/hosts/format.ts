// Problems as `tsc` prints diagnostics, for hosts where the compiler does not print them.

import path from "node:path";
import type { SourceFile } from "../compiler/compiler.js";
import type { Problem } from "../model/problems.js";

export interface Located extends Problem {
  /** From 1. */
  line: number;
  /** From 0. */
  column: number;
  lineText: string;
}

export function locate(problem: Problem, file: SourceFile | undefined): Located {
  if (!file) return { ...problem, line: 1, column: 0, lineText: "" };
  const { start } = problem.site;
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const [lineText] = /^.*/.exec(file.text.slice(start - character))!;
  return { ...problem, line: line + 1, column: character, lineText };
}

export type Paint = (colour: "red" | "yellow" | "cyan" | "gray" | "bold", text: string) => string;

export const NO_PAINT: Paint = (_colour, text) => text;

export function formatLine(
  problem: Located,
  severity: "error" | "warning" = "error",
  paint = NO_PAINT,
): string {
  const file = path.relative(process.cwd(), problem.site.file).replaceAll(path.sep, "/");
  const label = paint(severity === "error" ? "red" : "yellow", severity);
  return `${paint("cyan", file)}(${problem.line},${problem.column + 1}): ${label} ${paint("gray", `TS${problem.code}`)}: ${problem.message}`;
}

export function formatWithFrame(
  problem: Located,
  severity: "error" | "warning" = "error",
  paint = NO_PAINT,
): string {
  const { line, column, lineText, site } = problem;
  const width = Math.max(1, Math.min(site.end - site.start, lineText.length - column));
  const underline =
    lineText.slice(0, column).replace(/\S/g, " ") +
    paint(severity === "error" ? "red" : "yellow", "~".repeat(width));
  const gutter = (text: string): string => paint("gray", `${text.padStart(5)} | `);
  return `${formatLine(problem, severity, paint)}\n\n${gutter(String(line))}${lineText}\n${gutter("")}${underline}\n`;
}

/** For a host to throw. A stack would only point into toolshape. */
export function toError(problems: readonly Located[]): Error {
  const error = new Error(problems.map((problem) => formatWithFrame(problem)).join("\n"));
  error.stack = error.message;
  return error;
}
