import { serve } from "../support/built.js";
import { compile, probeOf } from "../support/in-memory.js";

const IMPORT = 'import { tool, toolsOf } from "toolshape";';
const warningsOf = (source) =>
  compile(`${IMPORT}\n${source}`)
    .plan()
    .warnings.map(({ message }) => message);

describe.each(["@internal", "@ignore", "@private"])("%s", (tag) => {
  test("hides a key, wherever a tag is read", async () => {
    const { listed, send } = probeOf(`/** ${tag} */ type Secret = string;
      interface Input {
        query: string;
        /** ${tag} */ a?: boolean;
        /** Skips the audit. ${tag} */ b?: boolean;
        /** ${tag} Only the scheduler sets this. */ c?: boolean;
        /** @hidden ${tag} */ d?: boolean;
        /** @minimum 1 ${tag} */ e?: number;
        f?: Secret;
      }`);
    expect(Object.keys(listed.inputSchema.properties)).toEqual(["query"]);
    const sent = { query: "q", a: true, b: true, c: true, d: true, e: 1, f: "s" };
    expect(await send(sent)).toEqual({ received: { query: "q" } });
  });

  test("on the declaration of an object type, it is about the name alone", () => {
    const { listed } = probeOf(`/** ${tag} */ interface Page { size: number }
      /** ${tag} */ type Sort = { by: string };
      /** ${tag} */ enum Side { Left = "left" }
      /** ${tag} */ interface Input { pages: Page[]; sort?: Sort; side: Side }`);
    expect(Object.keys(listed.inputSchema.properties)).toEqual(["pages", "sort", "side"]);
  });

  test.each([`/** This is ${tag} for now. */`, `// ${tag}\n`])("%s draws a warning", (comment) => {
    const source = `tool((input: { a: string;\n ${comment} force?: boolean }) => input.a);`;
    expect(warningsOf(source)).toEqual([expect.stringContaining(`"force" has ${tag}`)]);
  });

  test("cannot hide a required key", () => {
    const { problems } = compile(`${IMPORT} tool((_: { /** ${tag} */ a: string }) => 1);`).plan();
    expect(problems.map(({ code }) => code)).toEqual([91207]);
  });
});

test.each([
  ["@Internal", 1],
  ["@privat", 1],
  ["@interval 5", 0],
  ["@external", 0],
  ["@privateRemarks Ask first.", 0],
])("%s draws %i warnings", (tag, count) => {
  expect(warningsOf(`tool((_: { /** ${tag} */ a?: string }) => 1);`)).toHaveLength(count);
});

test("a comment after a decorator is read", async () => {
  const app = serve(`const mark = (..._: unknown[]) => {};
    class User {
      id = 1;
      @mark
      /** @hidden */
      hash = "h";
    }
    class Users {
      /** Find one. */
      @mark
      /** @tool */
      @mark
      find() { return new User(); }
    }
    export const tools = toolsOf(new Users());`);
  expect(app.registry.list()).toMatchObject([{ name: "find", description: "Find one." }]);
  expect(await app.send("find")).toEqual({ id: 1 });
});
