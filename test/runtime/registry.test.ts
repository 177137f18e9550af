import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import {
  createRegistry,
  schemaOf,
  tool,
  ToolNameError,
  ToolSchemaError,
  UnknownToolError,
} from "../../runtime/index.js";
import { validatorFor } from "../support/ajv.js";
import { single, text } from "../support/calls.js";

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

describe("tool", () => {
  test("returns a frozen definition with the raw handler and a Zod schema", () => {
    const execute = ({ n }) => n;
    const definition = tool({ input: { n: z.number() }, execute });
    expect(Object.isFrozen(definition)).toBe(true);
    expect(definition.execute).toBe(execute);
    expect(definition.input).toBeInstanceOf(z.ZodObject);
  });

  test("builds an inferred schema once, and not before it is used", () => {
    const input = jest.fn((kit) => kit.object({ n: kit.number() }));
    const definition = tool((args) => args, { format: 1, input });
    createRegistry({ tools: { definition } });
    expect(input).not.toHaveBeenCalled();
    expect(definition.input).toBe(definition.input);
    expect(definition.input.shape.n).toBeInstanceOf(z.ZodNumber);
  });

  test("a variant publishes as its original does, and may omit more", async () => {
    const input = (kit) => kit.object({ n: kit.number().int(), token: kit.string().optional() });
    const original = tool((args) => args, { format: 1, description: "Old.", input });
    const variant = tool({ ...original, description: "New.", omit: ["token"] });
    const registry = createRegistry({ tools: { variant } });
    expect(registry.list()[0].description).toBe("New.");
    expect(registry.list()[0].inputSchema.properties).toEqual({ n: { type: "integer" } });
    expect((await registry.call("variant", { n: 1, token: "t" })).structuredContent).toEqual({
      n: 1,
    });
  });

  test("`output` overrides what was inferred, in a variant too", () => {
    const added = { format: 2, output: (kit) => kit.object({}) };
    const off = tool({ execute: () => ({}), output: false }, added);
    const tools = {
      off,
      variant: tool({ ...off }, added),
      on: tool({ ...off, output: "infer" }, added),
      text: tool({ execute: () => "", output: "infer" }, { format: 2 }),
    };
    const listed = createRegistry({ tools }).list();
    expect(listed.filter((each) => each.outputSchema).map(({ name }) => name)).toEqual(["on"]);
  });

  test("a handler that is a method keeps its object", async () => {
    class Greeter {
      greeting = "hello";
      execute() {
        return this.greeting;
      }
    }
    expect(await createRegistry({ tools: { t: tool(new Greeter()) } }).call("t")).toEqual({
      content: text("hello"),
    });
  });

  test("refuses what has no handler, and code from a newer transformer", () => {
    expect(() => tool({})).toThrow("execute");
    expect(() => tool(() => "", { format: 99 })).toThrow("newer toolshape");
  });
});

describe("without the transformer", () => {
  test.each([
    (a) => a,
    ({ a } = { a: 1 }) => a,
    (...args) => args,
    function (a) {
      return a;
    }.bind(null),
    (({ a } = { a: 1 }) => a).bind(null),
    new Function("return Object.apply(this, arguments);"),
  ])("%p gets set-up advice", (execute) => {
    for (const t of [tool(execute), tool({ ...tool(execute), title: "Variant" })]) {
      const error = thrownBy(() => createRegistry({ tools: { t } }));
      expect(error).toBeInstanceOf(ToolSchemaError);
      expect(error.message).toMatch(/toolshape\/register.*toolshape init.*tspc -b --force/s);
      expect(() => t.input.parse({})).toThrow("toolshape init");
      expect(
        createRegistry({ tools: { t }, missingInput: "empty" }).list()[0].inputSchema.properties,
      ).toEqual({});
    }
  });

  test("a handler with no parameter has an empty schema", () => {
    expect(
      createRegistry({ tools: { t: tool(async () => "") } }).list()[0].inputSchema.properties,
    ).toEqual({});
  });

  test("schemaOf gives the advice too", () => {
    expect(() => schemaOf()).toThrow("toolshape init");
  });
});

describe("construction", () => {
  test.each(["", "a b", "é", "a/b", "a\n", "x".repeat(129)])("refuses the name %p", (name) => {
    expect(() => createRegistry({ tools: { [name]: tool(() => "") } })).toThrow(ToolNameError);
  });

  test("takes any allowed name, and knows no others", async () => {
    const names = ["a.b-C_9", "constructor", "x".repeat(128)];
    const registry = createRegistry({
      tools: Object.fromEntries(names.map((name) => [name, tool(() => name)])),
    });
    for (const name of names) expect(await registry.call(name)).toEqual({ content: text(name) });
    await expect(registry.call("toString")).rejects.toBeInstanceOf(UnknownToolError);
  });

  test.each([
    ["input", { input: z.string() }],
    ["input", { input: z.object({}).nullable() }],
    ["input", { input: z.object({ at: z.date() }) }],
    ["input", { input: z3.object({}) }],
    ["input", { input: { n: 1 } }],
    ["input", { input: null }],
    ["input", { input: { n: z.number() }, omit: ["n"] }],
    ["output", { output: z.string().transform(Number) }],
    ["output", { output: "infer" }],
    ["metadata", { timeoutMs: 0 }],
    ["metadata", { description: 5 }],
    ["metadata", { annotations: { readOnlyHint: "yes" } }],
    ["metadata", { icons: [{ sizes: [] }] }],
    ["metadata", { _meta: { big: 1n } }],
    ["metadata", { _meta: [] }],
  ])("refuses a bad %s (%#)", (schemaKind, options) => {
    const error = thrownBy(() => single(options));
    expect(error).toBeInstanceOf(ToolSchemaError);
    expect(error).toMatchObject({
      name: "ToolSchemaError",
      toolName: "t",
      schemaKind,
      cause: { message: expect.stringMatching(/\w/) },
    });
  });

  test.each([
    { use: () => {} },
    { use: [1] },
    { onCall: "log" },
    { visible: true },
    { timeoutMs: "5" },
    { timeoutMs: 2 ** 31 },
    { results: "json" },
  ])("names the option in %j", (options) => {
    expect(() => single({}, options)).toThrow(`"${Object.keys(options)[0]}" must be`);
  });

  test("refuses a copy that tool() did not make", () => {
    expect(() => createRegistry({ tools: { t: { ...tool(() => "") } } })).toThrow(
      "not made by tool()",
    );
  });
});

describe("listing", () => {
  test("publishes input as it is sent and output as it is received", () => {
    const shape = mini.object({ n: mini._default(mini.number(), 1) });
    const [{ inputSchema, outputSchema }] = single({ input: shape, output: shape }).registry.list();
    expect(inputSchema.$schema).toContain("2020-12");
    expect([inputSchema.required, outputSchema.required]).toEqual([undefined, ["n"]]);
  });

  test("writes out a root that has an id, and gives a recursive root a definition", () => {
    const tree = z.object({
      get children() {
        return z.array(tree);
      },
    });
    const [named] = single({
      input: z.object({ n: z.number() }).meta({ id: "a/b" }),
    }).registry.list();
    const [{ inputSchema }] = single({ input: tree }).registry.list();
    expect(Object.keys(named.inputSchema)).toEqual(["$schema", "type", "properties", "required"]);
    expect(JSON.stringify(inputSchema)).not.toContain('"#"');
    expect(
      [{ children: [{ children: [] }] }, { children: [{}] }].map((value) =>
        validatorFor(inputSchema)(value),
      ),
    ).toEqual([true, false]);
  });

  test("gives a record at the root its properties", () => {
    const [{ inputSchema }] = single({ input: z.record(z.string(), z.number()) }).registry.list();
    expect(inputSchema).toMatchObject({ properties: {}, additionalProperties: { type: "number" } });
  });

  test("publishes a discriminated union as anyOf", () => {
    const pay = z.discriminatedUnion("by", [
      z.object({ by: z.literal("a") }),
      z.object({ by: z.literal("b") }),
    ]);
    expect(
      Object.keys(single({ input: { pay } }).registry.list()[0].inputSchema.properties.pay),
    ).toEqual(["anyOf"]);
  });

  test("converts once, and neither the author nor a reader can change the result", () => {
    const _meta = { team: { name: "a" } };
    const { registry } = single({
      _meta,
      title: "T",
      icons: [{ src: "https://example.com/i.png" }],
    });
    _meta.team.name = "b";
    registry.list().pop();
    expect(registry.list()[0]).toBe(registry.list()[0]);
    expect(registry.list()[0]).toMatchObject({ title: "T", _meta: { team: { name: "a" } } });
    expect(Object.isFrozen(registry.list()[0].inputSchema.properties)).toBe(true);
  });
});
