import { z } from "zod";
import { createRegistry, tool } from "../../runtime/index.js";
import { search } from "../../runtime/search/index.js";
import { said } from "../support/calls.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const shape = (length, fieldAt) =>
  Object.fromEntries(range(length).map((index) => [`key${index}`, fieldAt(index)]));

function describer(input, options = {}) {
  const tools = { t: tool({ execute: () => "", ...options }, { format: 3, input }) };
  const registry = createRegistry({ tools, discovery: search() });
  return async (path?): Promise<Record<string, never>> => {
    const result = await registry.call("describe_tool", { name: "t", path });
    if (result.isError) throw new Error(said(result));
    expect(Buffer.byteLength(said(result))).toBeLessThanOrEqual(20_000);
    return result.structuredContent as never;
  };
}

test("a small tool is described as it would be listed", async () => {
  const options = { input: { a: z.string() }, output: z.number(), title: "T", execute: () => 1 };
  const [listed] = createRegistry({ tools: { t: tool(options) } }).list();
  expect(await describer(undefined, options)()).toEqual(listed);
});

describe("a path", () => {
  const at = describer(
    (z) => {
      const Tree = z.named("Tree", () => z.object({ kids: z.array(Tree), size: z.number() }));
      const by = (name, key) => z.object({ by: z.literal(name), [key]: z.string() });
      return z.object({
        lines: z.array(z.object({ sku: z.string().describe("Its code.") })).optional(),
        prices: z.object({}).catchall(z.object({ cents: z.number() })),
        pay: z.union([by("card", "last4"), by("bank", "iban")]).nullable(),
        "user.age": z.number(),
        tree: Tree,
        token: z.string().optional(),
      });
    },
    { omit: ["token"] },
  );

  test.each([
    ...["lines.sku", "lines[0].sku", "lines[].sku", "lines.0.sku"].map((path) => [
      path,
      { type: "string", description: "Its code." },
    ]),
    ["prices.cents", { type: "number" }],
    ["pay.iban", { type: "string" }],
    ["pay.by", { anyOf: ["card", "bank"].map((name) => ({ type: "string", const: name })) }],
    ["user.age", { type: "number" }],
    ["tree.kids.kids.size", { type: "number" }],
  ])("%s gives its schema", async (path, schema) => {
    expect(await at(path)).toEqual(schema);
  });

  test("has the definitions that it refers to", async () => {
    expect(await at("tree.kids")).toMatchObject({
      items: { $ref: "#/$defs/Tree" },
      $defs: { Tree: { type: "object" } },
    });
  });

  test("that is wrong or hidden gets the keys that there are", async () => {
    await expect(at("pay.pin")).rejects.toThrow('"pin" there. The keys are: by, last4, iban.');
    await expect(at("token")).rejects.toThrow("The keys are: lines, prices, pay, user.age, tree.");
  });
});

describe("a large tool", () => {
  const wide = (z, length) => z.object(shape(length, () => z.number().describe("数").optional()));

  test("keeps its small keys, and gives the path of a large one", async () => {
    const at = describer((z) =>
      z.object({
        order: z.object({ options: z.array(wide(z, 1000)).describe("Extras."), id: z.string() }),
        mode: z.enum(["once", "monthly"]),
      }),
    );
    expect((await at()).inputSchema).toEqual({
      type: "object",
      properties: {
        order: { description: 'Left out: ask for the path "order".' },
        mode: { type: "string", enum: ["once", "monthly"] },
      },
      required: ["order", "mode"],
    });
    expect((await at("order")).properties).toEqual({
      options: { description: 'Extras. Left out: ask for the path "order.options".' },
      id: { type: "string" },
    });
    const options = JSON.stringify(await at("order.options"));
    expect(new Set(options.match(/key\d+/g)).size).toBe(1000);
    expect(options).toContain("order.options.<key>");
    expect(await at("order.options.key999")).toEqual({ type: "number", description: "数" });
  });

  test.each<[string, (z) => unknown, RegExp]>([
    ["a long enum", (z) => z.enum(range(9000).map(String)), /^{"description":"One of: 0, 1, /],
    ["very many keys", (z) => wide(z, 20_000).nullable(), /and \d+ more.*"null"/],
    ["long prose", (z) => z.string().describe("語".repeat(30_000)), /"string".*語…/],
    ["a long tuple", (z) => z.tuple(range(500).map(() => wide(z, 5))), /Left out/],
    [
      "a wide union",
      (z) =>
        z.union(range(400).map((n) => z.object({ by: z.literal(n), [`key${n}`]: wide(z, 3) }))),
      /"required":\["by"\]/,
    ],
    [
      "types that all refer to each other",
      (z) => {
        const models = range(60).map((n) =>
          z.named(`Model${n}`, () => z.object(shape(60, (index) => models[index].optional()))),
        );
        return models[0];
      },
      /"key59":{"description":"Left out: ask for the path \\"value.key59\\"."}/,
    ],
    [
      "a large list of itself",
      (z) => {
        const Json = z.named("Json", () => z.union([z.array(Json), wide(z, 2000)]));
        return Json;
      },
      /key0/,
    ],
  ])("is cut to size with %s", async (_, build, expected) => {
    const at = describer((z) => z.object({ value: build(z) }));
    expect(JSON.stringify(await at())).toContain('path \\"value\\"');
    expect(JSON.stringify(await at("value"))).toMatch(expected);
  });

  test("is cut to size with a large description, icon and output", async () => {
    const at = describer(undefined, {
      input: { id: z.string() },
      output: z.object({ rows: z.object(shape(2000, () => z.string())), total: z.number() }),
      description: "語".repeat(30_000),
      icons: [{ src: `data:image/png;base64,${"A".repeat(30_000)}` }],
    });
    expect(await at()).toMatchObject({
      inputSchema: { properties: { id: { type: "string" } } },
      outputSchema: { properties: { rows: { description: "Left out." }, total: {} } },
    });
  });
});
