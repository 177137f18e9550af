import fs from "node:fs";
import path from "node:path";
import {
  importsOfPlainModule,
  mayCallTool,
  PLANNED,
  useOf,
} from "../../transformer/hosts/project/outline.js";
import { OWN_SOURCES } from "../../transformer/hosts/source-text.js";
import { REPO } from "../support/consumer.js";

test("the planned functions are those whose types have the brand", () => {
  const folder = path.join(REPO, "runtime");
  const branded = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => fs.readFileSync(path.join(folder, name), "utf8"))
    .flatMap((text) => [...text.matchAll(/readonly "~toolshape": "(\w+)";/g)])
    .map(([, kind]) => kind);
  expect(branded.filter((kind) => kind !== "definition" && kind !== "result").sort()).toEqual(
    [...PLANNED].sort(),
  );
});

test.each([
  ["none", "// A tool.\nexport const tools = `no ${1} tools`;"],
  ["direct", 'import { tool, toolsOf } from "toolshape";\ntool(f);\ntoolsOf(x, ["a"]);'],
  ["direct", 'export { schemaOf } from "toolshape";\nkit.schemaOf<A>();'],
  ["renames", 'import { tool as define } from "toolshape";'],
  ["renames", "export default kit.toolsOf;"],
  ["renames", 'export const define = kit["tool"];'],
  ["renames", "const { tool: define } = kit;"],
  ["renames", "tool(`unclosed"],
])("the use of our names is %s in %j", (use, text) => expect(useOf("a.ts", text)).toBe(use));

test.each([
  "define(handler)",
  'expose(service, ["move"])',
  "kit.define({ execute })",
  "define?.(handler)",
  "define!(handler)",
  "(0, kit.define)(handler)",
  "kit[key](handler)",
  "shape<Order>()",
  "shape<Array<Order>>()",
  "own.console.define(handler)",
  "`${define(handler)}`",
])("%j may call a tool", (text) => expect(mayCallTool("a.ts", text)).toBe(true));

test.each([
  "export const place = (order: Order) => order.count;",
  'if (a) console.log(JSON.stringify(a), load("text"), now(), new Map(entries));',
  "function twice(n: number) { return (n * 2); }\ntwice(a);",
])("%j cannot", (text) => expect(mayCallTool("a.ts", text)).toBe(false));

test.each([
  ['import a from "a";\nimport "b";\nexport * from "c";\nimport("d");', ["a", "b", "c", "d"]],
  ['import a = require("a");\nexport const b = Buffer.from("b"), c = x.import("c");', ["a"]],
  ["const script = 1;", undefined],
  ["export {};\ndeclare global { var a: 1 }", undefined],
  ['export {};\ndeclare module "a" {}', undefined],
  ['/// <reference types="a" />\nexport {};', undefined],
  ["export const a = tool(f);", undefined],
])("the imports of %j, if it is a plain module, are %j", (text, imports) =>
  expect(importsOfPlainModule("a.ts", text)).toEqual(imports),
);

test.each([
  ["/app/src/a.ts", true],
  ["C:\\app\\node_modules_old\\a.mts", true],
  ["/node/node_module/a.jsx", true],
  ["/app/node_modules/a/b.ts", false],
  ["C:\\app\\node_modules\\a.js", false],
  ["/app/a.json", false],
])("the filter for own sources, on %j, says %p", (name, isOwn) =>
  expect(OWN_SOURCES.test(name)).toBe(isOwn),
);
