import fs from "node:fs";
import { Consumer } from "../support/consumer.js";

const source = (input) => `import { tool } from "toolshape";
export const reserve = tool((_input: ${input}) => "");
`;
const BEFORE = source('{ /** @maximum 12 */ guests: number; seating?: "inside" | "terrace" }');
const AFTER = source('{ /** @maximum 8 */ guests: number; seating?: "inside"; note?: string }');

const app = new Consumer({ "src/tools.ts": BEFORE });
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

test("a schema that is known only at run time is not called safe", () => {
  app.write({
    "src/tools.ts": `import { tool } from "toolshape";
import { z } from "zod";
export const own = tool({ input: { n: z.number() }, output: z.string(), execute: () => "" });`,
  });
  app.write({ "own.json": app.run("toolshape", "inspect", "--json").stdout });
  const unknown = { breaking: true, message: expect.stringContaining("toolshape call") };
  expect(JSON.parse(diff("own.json", "own.json", "--json").stdout)).toMatchObject([
    { path: "input", ...unknown },
    { path: "output", ...unknown },
  ]);
});
