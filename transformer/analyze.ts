import { createHash } from "node:crypto";
import type ts from "typescript";
import type { Compiler, SourceFile } from "./compiler/compiler.js";
import { argumentText } from "./emit/argument.js";
import type { Options } from "./model/options.js";
import { EMPTY_PLAN, type Edit, type Inference, type Plan } from "./model/plan.js";
import { candidateCalls, recognize } from "./read/calls.js";
import { Context, memoize } from "./read/context.js";
import { infer } from "./read/infer.js";
import { Reader } from "./read/reader.js";

export interface Analyzer {
  plan(file: SourceFile): Plan;
  /** Says which files are about to be planned, which is faster on a compiler in another process. */
  expect(files: readonly SourceFile[]): void;
  /** The files whose declarations went into the plans so far. */
  readonly filesRead: ReadonlySet<string>;
}

function toEdit(call: ts.CallExpression, inference: Inference): Edit[] {
  const text = argumentText(inference);
  const last = call.arguments[0];
  return text
    ? [{ callEnd: call.end, position: last?.end ?? call.end - 1, isFirstArgument: !last, text }]
    : [];
}

/** The whole pipeline, for one program: find the calls, read their types, write their schemas. */
export function createAnalyzer(compiler: Compiler, options: Options): Analyzer {
  const context = new Context(compiler, options);
  const reader = new Reader(context);
  const candidatesOf = memoize((file: SourceFile) =>
    file.isDeclarationFile ? [] : candidateCalls(compiler, file),
  );

  function plan(file: SourceFile): Plan {
    const calls = candidatesOf(file).flatMap((node) => recognize(compiler, node) ?? []);
    if (calls.length === 0) return EMPTY_PLAN;
    const inferences = calls.map((call) => infer(reader, call));
    return {
      inferences,
      edits: calls.flatMap(({ node }, index) => toEdit(node, inferences[index] as Inference)),
      problems: inferences.flatMap((inference) => inference.problems),
      warnings: inferences.flatMap((inference) => inference.warnings),
    };
  }

  return {
    plan: memoize(plan),
    expect: (files) => compiler.prefetch?.(files.flatMap(candidatesOf)),
    filesRead: context.filesRead,
  };
}

/** Changes whenever the file's output or errors would. Every host puts it in its cache key. */
export function hashOf({ edits, problems, warnings }: Plan): string {
  if (edits.length + problems.length + warnings.length === 0) return "";
  return createHash("sha256")
    .update(JSON.stringify([edits, problems, warnings]))
    .digest("base64url")
    .slice(0, 22);
}
