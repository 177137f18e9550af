// Where the reader proves that no tag reaches a property, and where a helper only looks as if it allowed that.
import ts from "typescript";
import { createAnalyzer } from "../../transformer/analyze.js";
import { createClassicCompiler } from "../../transformer/compiler/classic.js";
import { parseOptions } from "../../transformer/model/options.js";
import { serve } from "../support/built.js";
import { compile } from "../support/in-memory.js";

test("helpers that keep each value under its key take no second program", () => {
  const { program, file } = compile(`import { tool } from "toolshape";
    type Deep<T> = T extends object ? { [Key in keyof T]?: Deep<T[Key]> } : T;
    type State = "open" | "done";
    /** @minimum 1 */ type Count = number;
    interface Task {
      /** @maxLength 3 */ title: string;
      /** @hidden */ owner?: string;
      state: State;
      steps: { text: string; days: Count }[];
    }
    tool(async (input: Pick<Task, "title"> & Deep<Omit<Task, "title">>): Promise<Readonly<Task>[]> => []);`);
  const compiler = createClassicCompiler(ts, program);
  const withTexts = jest.spyOn(compiler, "withTexts");
  const { edits } = createAnalyzer(compiler, parseOptions()).plan(file);
  expect(edits[0].text).toContain("title: z.string().max(3)");
  expect(edits[0].text).toContain("days: z.number().min(1)");
  expect(edits[0].text).toContain('hidden: ["owner"]');
  expect(withTexts).not.toHaveBeenCalled();
});

test("a tag that a helper brings to a plainly declared key still applies", async () => {
  const inputs = [
    "{ [K in keyof Plain]: Code }",
    '{ [K in keyof Plain]: Coded["a"] }',
    "{ [K in keyof Plain]: Coded[K] }",
    "{ [K in keyof Plain]: /** @maxLength 3 */ Plain[K] }",
    "From<Plain, Coded>",
    "Fill<Plain, Code>",
    "FillByDefault<Plain>",
    "Partial<Fill<Plain, Code>>",
    'Readonly<Plain & Record<"a", Code>>',
    "Readonly<Plain & Coded>",
    "Swapped<Plain>",
    "Readonly<Inner<{ inner: Fill<Plain, Code> }>>",
    'Readonly<Nested["inner"]>',
    "Readonly<Heir>",
    "Readonly<Box<Code>>",
    "Readonly<typeof value>",
  ];
  const tools = inputs.map((input, index) => `t${index}: tool((input: ${input}) => input)`);
  const { inputOf, send } = serve(`
    /** @maxLength 3 */ type Code = string;
    /** @hidden */ type Secret = string;
    interface Plain { a: string }
    interface Coded { a: Code }
    interface Box<T> { a: T }
    interface Nested { inner: Fill<Plain, Code> }
    interface Heir extends Fill<Plain, Code> {}
    type From<T, U> = { [K in keyof T]: U[K & keyof U] };
    type Fill<T, V> = { [K in keyof T]: V };
    type Either<T, V = Code> = T extends string ? V : T;
    type FillByDefault<T> = { [K in keyof T]: Either<T[K]> };
    type Swap<T> = T extends string ? Code : T;
    type Swapped<T> = { [K in keyof T]: Swap<T[K]> };
    type Inner<T> = T extends { inner: infer U } ? U : never;
    const value: Fill<Plain, Code> = { a: "" };
    class Query { then(give: (row: Fill<Plain, Secret>) => void) { give({ a: "secret" }); } }
    export const tools = { ${tools.join(", ")}, ...toolsOf({ query: (): Query => new Query() }, ["query"]) };`);
  const limits = inputs.map((input, index) => [input, inputOf(`t${index}`).properties.a]);
  expect(limits).toEqual(inputs.map((input) => [input, { type: "string", maxLength: 3 }]));
  expect(await send("query")).toEqual({});
});

test("a helper that changes a property is read by what it gives", async () => {
  const { inputOf } = serve(`
    interface Task { size: number; state: "open" | "done" | null; on?: boolean }
    type Sure<T> = T extends null | false | "done" ? never : T extends number ? string : T;
    type Changed<T> = { [K in keyof T]-?: Sure<T[K]> };
    /** @maxLength 3 */ type Code = string;
    type Widen<T> = T extends string ? string : T;
    type Widened<T> = { [K in keyof T]: Widen<T[K]> };
    type Loose<T> = { [K in keyof T]: T[K] | undefined };
    export const tools = {
      changed: tool((input: Changed<Task>) => input),
      widened: tool((input: Widened<{ code: Code }>) => input),
      loose: tool((input: Loose<{ size: number }>) => input.size ?? 0),
    };`);
  expect(inputOf("changed")).toMatchObject({
    properties: { size: { type: "string" }, state: { const: "open" }, on: { const: true } },
    required: ["size", "state", "on"],
  });
  expect(inputOf("widened").properties.code).toEqual({ type: "string" });
  expect(inputOf("loose").required).toBeUndefined();
});
