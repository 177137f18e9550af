import fs from "node:fs";
import { Consumer } from "../support/consumer.js";

const source = (input) => `import { tool } from "toolshape";
export const reserve = tool((_input: ${input}) => "");
`;
const BEFORE = source('{ /** @maximum 12 */ guests: number; seating?: "inside" | "terrace" }');
const AFTER = source('{ /** @maximum 8 */ guests: number; seating?: "inside"; note?: string }');

const app = new Consumer({ "src/tools.ts": BEFORE }, "7");
const diff = (...args) => app.run("toolshape", "diff", ...args);
let saved;
beforeAll(() => {
  saved = app.run("toolshape", "inspect", "--json").stdout;
  app.write({ "before.json": saved, "src/tools.ts": AFTER });
});

test("a saved list is compared with the project, as the docs show", () => {
  const page = fs.readFileSync(require.resolve("../../docs/contracts.md"), "utf8");
  expect(diff("before.json")).toMatchObject({
    status: 1,
    output: /```text\n([^`]*)/.exec(page)[1],
  });
});

test("--json gives each change, and a safe one exits 0", () => {
  app.write({ "none.json": "[]" });
  const { status, stdout } = diff("none.json", "before.json", "--json");
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    [{ tool: "reserve", path: "", breaking: false, message: "is new" }],
  ]);
});

test.each([
  ["an editor", () => `\ufeff{"tools": ${saved}}`.replaceAll("\n", "\r\n")],
  [
    "PowerShell",
    () =>
      Buffer.from(`\ufeff{"jsonrpc": "2.0", "id": 1, "result": {"tools": ${saved}}}`, "utf16le"),
  ],
])("a list that %s saved reads the same", (_name, content) => {
  fs.writeFileSync(app.path("a list.json"), content());
  expect(diff("before.json", "a list.json")).toMatchObject({ status: 0, output: "No changes.\n" });
});

test.each([
  ["", "it is empty"],
  ['{"compilerOptions": {}}', 'no "tools" array'],
  ["[{}]", 'entry 1 has no "name"'],
  ['[{ "name": "a", "size": 3 }]', '"a" has no "inputSchema"'],
  ['{"tools": [], "nextCursor": "2"}', "only one page"],
  ['{"jsonrpc": "2.0", "error": {"message": "No."}}', "No."],
])("%j is no list: exit 2, and the cause", (content, cause) => {
  app.write({ "bad.json": content });
  expect(diff("before.json", "bad.json")).toMatchObject({
    status: 2,
    output: expect.stringContaining(cause),
  });
});

test("a missing file, or a project with errors, exits 2", () => {
  app.write({ "src/tools.ts": source("{ a: symbol }") });
  expect([diff("missing.json").status, diff("before.json").status]).toEqual([2, 2]);
});

describe("what shows only when the server runs", () => {
  const own = (input) => `${source(input)}import { z } from "zod";
export const own = tool({ input: { n: z.number() }, output: z.string(), execute: () => "" });`;
  const advice = expect.stringContaining("npx toolshape call <server> --json");

  test("is called neither safe nor breaking, and hides no other break", () => {
    app.write({ "src/tools.ts": own("{ a: string }") });
    app.write({ "own.json": app.run("toolshape", "inspect", "--json").stdout });
    expect(diff("own.json")).toEqual({
      status: 2,
      stdout: `own
  unknown   input is known only at run time
  unknown   output is known only at run time

0 changes, none breaking, and 2 unknown.
`,
      output: advice,
    });
    app.write({ "src/tools.ts": own("{ a: number }") });
    const { status, stdout } = diff("own.json", "--json");
    expect(status).toBe(1);
    expect(JSON.parse(stdout).map(Object.values)).toEqual([
      ["own", "input", true, "is known only at run time"],
      ["own", "output", true, "is known only at run time"],
      ["reserve", "input.a", true, expect.stringContaining("was string; is number")],
    ]);
  });

  test("includes a server's names for its tools, and their hints", () => {
    const [reserve] = JSON.parse(saved);
    const statusWith = (...tools) =>
      app.write({ "served.json": { tools } }).run("toolshape", "diff", "served.json").status;
    app.write({ "src/tools.ts": BEFORE });
    expect([
      statusWith({ ...reserve, name: "book_table" }),
      statusWith({ ...reserve, annotations: { readOnlyHint: true } }),
      statusWith(reserve, { ...reserve, name: "cancel" }),
    ]).toEqual([2, 2, 1]);
  });
});
