import type ts from "typescript";
import type { Problem } from "../model/problems.js";

export function toDiagnostic(
  host: typeof ts,
  program: ts.Program,
  { code, message, site }: Problem,
): ts.Diagnostic {
  return {
    category: host.DiagnosticCategory.Error,
    code,
    messageText: message,
    file: program.getSourceFile(site.file),
    start: site.start,
    length: site.end - site.start,
  };
}
