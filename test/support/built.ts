// Builds a module in memory and runs it against the runtime's source.
import ts from "typescript";
import * as runtime from "../../runtime/index.js";
import { createTransformer } from "../../transformer/emit/ast.js";
import { compile } from "./in-memory.js";

const IMPORT = 'import { mcpResult, tool, toolsOf, type ToolContext } from "toolshape";';

export const planOf = (source) => compile(`${IMPORT}\n${source}`).plan();

export const messagesOf = (problems) => problems.map(({ code, message }) => `${code} ${message}`);

/** The exports of a module that must build with no error or warning. */
export function build(source) {
  const compiled = compile(`${IMPORT}\n${source}`);
  const plan = compiled.plan();
  expect(messagesOf([...plan.problems, ...plan.warnings])).toEqual([]);
  expect(compiled.typeErrors()).toEqual([]);
  const { outputText } = ts.transpileModule(compiled.file.text, {
    compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 },
    transformers: { before: [createTransformer(ts, () => plan.edits)] },
  });
  const exported: Record<string, never> = {};
  const load = (name) => (name === "toolshape" ? runtime : jest.requireActual(name));
  new Function("exports", "require", outputText)(exported, load);
  return exported;
}

/** A registry of the `tools` that a module exports. */
export function serve(source, locals?) {
  const failures = [];
  const registry = runtime.createRegistry({
    tools: build(source).tools,
    onError: (error) => failures.push(error),
  });
  const inputOf = (name) => registry.list().find((each) => each.name === name).inputSchema;
  return {
    registry,
    inputOf,
    keysOf: (name) => Object.keys(inputOf(name).properties ?? {}),
    /** What the client gets: the data, the text, or `{ refused }`. A private failure is thrown. */
    async send(name, args?) {
      const { isError, content, structuredContent } = await registry.call(name, args, { locals });
      if (failures.length > 0) throw failures.pop();
      const text = content[0]?.["text"];
      if (isError) return { refused: text };
      return structuredContent === undefined ? text : structuredContent;
    },
  };
}
