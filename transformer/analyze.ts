import { createHash } from "node:crypto";
import type { Compiler, SourceFile } from "./compiler/compiler.js";
import { argumentText, membersText } from "./emit/argument.js";
import { conclude, type Draft } from "./model/draft.js";
import type { Options } from "./model/options.js";
import { EMPTY_PLAN, type Edit, type Inference, type Plan } from "./model/plan.js";
import { candidateCalls, recognize, type Call } from "./read/calls/calls.js";
import { Context, memoize } from "./read/context.js";
import { withWholeTypedefs } from "./read/comments/javascript.js";
import { TypeReader } from "./read/reader.js";
import { readSchema, readTool } from "./read/calls/tool.js";
import { readToolsOf } from "./read/calls/tools-of.js";

export interface Analyzer {
  plan(file: SourceFile): Plan;
  /** Says which files are about to be planned, which is faster on a compiler in another process. */
  expect(files: readonly SourceFile[]): void;
  /** The files whose declarations went into the plans so far. */
  readonly filesRead: ReadonlySet<string>;
}

function readCall(reader: TypeReader, call: Call): Draft[] {
  if (call.kind === "toolsOf") return readToolsOf(reader, call);
  return [call.kind === "tool" ? readTool(reader, call) : readSchema(reader, call)];
}

function writeEdit({ kind, node, given }: Call, inferences: Inference[]): Edit {
  const text =
    kind === "toolsOf"
      ? (given.length === 1 ? "void 0, " : "") + membersText(inferences)
      : argumentText(inferences[0] as Inference);
  const last = given.at(-1);
  return { callEnd: node.end, position: last?.end ?? node.end - 1, isFirstArgument: !last, text };
}

/** The whole pipeline, for one program. */
export function createAnalyzer(given: Compiler, options: Options): Analyzer {
  const compiler = withWholeTypedefs(given);
  const reader = new TypeReader(new Context(compiler, options));
  const candidatesOf = memoize((file: SourceFile) => {
    const own = compiler === given ? file : compiler.sourceFile(file.fileName);
    return own && !own.isDeclarationFile ? candidateCalls(compiler, own) : [];
  });
  const findCalls = (file: SourceFile): Call[] =>
    candidatesOf(file).flatMap((node) => recognize(compiler, node) ?? []);

  function plan(file: SourceFile): Plan {
    const calls = findCalls(file);
    if (calls.length === 0) return EMPTY_PLAN;
    const drafts = calls.map((call) => readCall(reader, call));
    const concluded = drafts.map((own) => own.map((draft) => conclude(draft, options)));
    const edits = calls.map((call, index) => writeEdit(call, concluded[index] ?? []));
    const inferences = concluded.flat();
    return {
      inferences,
      edits,
      problems: inferences.flatMap((inference) => inference.problems),
      warnings: inferences.flatMap((inference) => inference.warnings),
    };
  }

  return {
    plan: memoize(plan),
    expect: (files) => compiler.prefetch?.(files.flatMap(candidatesOf)),
    filesRead: reader.context.filesRead,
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
