// The real compiler and the transformer's source, on text that is never written to disk.
import path from "node:path";
import ts from "typescript";
import { createRegistry, tool } from "../../runtime/index.js";
import { createAnalyzer } from "../../transformer/analyze.js";
import { createClassicCompiler } from "../../transformer/compiler/classic.js";
import { parseOptions } from "../../transformer/model/options.js";
import { REPO } from "./repo.js";

const OPTIONS = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
  lib: ["lib.es2023.d.ts", "lib.dom.d.ts"],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  paths: {
    toolshape: [path.join(REPO, "runtime/index.ts")],
    "toolshape/*": [path.join(REPO, "runtime/*/index.ts")],
  },
};
const MAIN = path.join(REPO, "test/in-memory.ts");
const ownFiles = new Map();

const host = ts.createCompilerHost(OPTIONS);
const resolutions = ts.createModuleResolutionCache(REPO, host.getCanonicalFileName, OPTIONS);

function parsedOnce(name, settings) {
  // The repository's own files may be edited between the runs of `jest --watch`.
  const parsed = name.includes("/node_modules/") ? globalThis.worker.parsedFiles : ownFiles;
  if (!parsed.has(name)) parsed.set(name, host.getSourceFile(name, settings));
  return parsed.get(name);
}

export function compile(source, options = {}) {
  const program = ts.createProgram(
    [MAIN],
    { ...OPTIONS, ...options },
    {
      ...host,
      getModuleResolutionCache: () => resolutions,
      resolveModuleNameLiterals: (literals, from) =>
        literals.map(({ text }) => ts.resolveModuleName(text, from, OPTIONS, host, resolutions)),
      getSourceFile: (name, settings) =>
        name === MAIN ? ts.createSourceFile(name, source, settings) : parsedOnce(name, settings),
    },
  );
  const file = program.getSourceFile(MAIN) as ts.SourceFile;
  return {
    program,
    file,
    plan: () => createAnalyzer(createClassicCompiler(ts, program), parseOptions()).plan(file),
    typeErrors: () =>
      [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
        (error) => ({
          line: file.getLineAndCharacterOfPosition(error.start ?? 0).line,
          code: error.code,
          message: ts.flattenDiagnosticMessageText(error.messageText, "\n"),
        }),
      ),
  };
}

/** A tool made of an emitted argument. `send` says what its handler got, or why it was refused. */
export function probe(emitted, options = {}) {
  let received;
  const definition = tool((input) => void (received = input), (0, eval)(`(${emitted})`));
  const registry = createRegistry({ tools: { probe: definition }, ...options });
  return {
    definition,
    listed: registry.list()[0],
    async send(args) {
      const { isError, content } = await registry.call("probe", args);
      return isError ? { feedback: content[0].text } : { received };
    },
  };
}

export function probeOf(declarations) {
  const plan = compile(
    `import { tool } from "toolshape";\n${declarations}\ntool((input: Input) => input);`,
  ).plan();
  expect(plan.problems).toEqual([]);
  return probe(plan.edits[0].text);
}
