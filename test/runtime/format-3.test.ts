// JavaScript that was emitted in format 3 must run on every later runtime.
import fs from "node:fs";
import path from "node:path";
import * as runtime from "../../runtime/index.js";
import { validatorFor } from "../support/ajv.js";
import { said } from "../support/calls.js";
import { REPO } from "../support/repo.js";

const built: { tools? } = {};
const text = fs.readFileSync(path.join(REPO, "test/formats/3.cjs"), "utf8");
new Function("exports", "require", text)(built, (name) =>
  name === "toolshape" ? runtime : jest.requireActual(name),
);
const registry = runtime.createRegistry({ tools: built.tools });
const call = (name, args) => registry.call(name, args, { locals: { user: "me" } });
const listed = (name) => registry.list().find((each) => each.name === name);

const CONVERTED = {
  id: "9007199254740993",
  link: "https://files.example/a",
  bytes: "AQID",
  tags: ["a"],
  sizes: { s: 1 },
  byYear: [[2030, "2030-01-31T09:30:00.000Z"]],
};
const ORDER = { id: 1, total: { cents: 150 }, label: "#1" };

test.each([
  ["converted", CONVERTED, CONVERTED],
  ["published", { found: true }, ORDER],
  ["published", { found: false }, null],
  ["defaulted", {}, { dryRun: true }],
  ["order", {}, ORDER],
  ["open", {}, { at: "1970-01-01T00:00:00.000Z" }],
  ["rich", {}, { id: 1 }],
  ["mine", { actor: "root" }, ["me", false]],
  ["desk_find", { text: "a", trace: true, actor: "root" }, ["me", "a", null, false]],
  ["desk_list", {}, { size: 10 }],
  ["desk_double", { price: "21c" }, { price: "42c" }],
  ["desk_clear", {}, undefined],
])("%s(%j)", async (name, args, expected) => {
  const { isError = false, structuredContent } = await call(name, args);
  expect({ isError, structuredContent }).toEqual({ isError: false, structuredContent: expected });
});

test.each([
  ["converted", { ...CONVERTED, id: "1.5" }, "id"],
  ["converted", { ...CONVERTED, tags: ["a", "a"] }, "tags"],
  ["converted", { ...CONVERTED, tags: ["a", "b", "c"] }, "tags"],
  ["desk_list", { size: 51 }, "size"],
  ["desk_double", { price: "21" }, "price"],
])("%s refuses %j", async (name, args, key) => {
  expect(said(await call(name, args))).toMatch(new RegExp(`^Invalid arguments:\\n- ${key}`));
  expect(validatorFor(listed(name).inputSchema)(args)).toBe(false);
});

test("only what was asked for is published", () => {
  expect(Object.keys(listed("desk_find").inputSchema.properties)).toEqual(["text"]);
  expect(registry.list().flatMap(({ name, outputSchema }) => (outputSchema ? name : []))).toEqual([
    "published",
  ]);
  expect(
    [ORDER, null, {}].map((value) => validatorFor(listed("published").outputSchema)(value)),
  ).toEqual([true, true, false]);
});
