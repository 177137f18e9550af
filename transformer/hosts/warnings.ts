import { formatLine, type Located } from "./format.js";

export function warningLines(warnings: readonly Located[]): string[] {
  return [...new Set(warnings.map((warning) => formatLine(warning, "warning")))];
}

/** To stderr, since stdout may be carrying a protocol. */
export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stderr.write(`${lines.join("\n")}\n`);
}

/** For a host that asks for a file many times: a warning is printed again only if it went away. */
export function createWarningPrinter(
  print = printLines,
): (fileName: string, warnings: readonly Located[]) => void {
  const printed = new Map<string, string[]>();
  return (fileName, warnings) => {
    if (warnings.length === 0) {
      printed.delete(fileName);
      return;
    }
    const lines = warningLines(warnings);
    const known = new Set([...printed.values()].flat());
    printed.set(fileName, lines);
    print(lines.filter((line) => !known.has(line)));
  };
}
