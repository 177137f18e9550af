import { compile } from "../support/in-memory.js";

const PRELUDE = `
import { z } from "zod";
import * as mini from "zod/mini";
import { createRegistry, mcpResult, schemaOf, tool, type InferSchema, type ToolContext } from "toolshape";
import "toolshape/mcp";
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <Actual>(value: Actual, ...proof: Same<Actual, Expected> extends true ? [] : [never]) => void;
const output = z.object({ state: z.enum(["on", "off"]), ids: z.array(z.number()), n: z.number().default(1) });
const record = { n: z.number(), s: z.string().optional() };
declare const flag: boolean;`;

const ACCEPTED = [
  "tool({ input: z.object({ n: z.string().transform(Number) }), execute: ({ n }) => is<number>()(n) });",
  "tool({ input: mini.object({ n: mini.number() }), execute: ({ n }) => is<number>()(n) });",
  "tool({ input: record, execute: ({ s }) => is<string | undefined>()(s) });",
  "tool({ input: record, execute: (input: InferSchema<typeof record>) => input.n });",
  "tool({ input: {}, execute: (_input, context) => is<ToolContext>()(context) });",
  "tool((_input: {}, { mcp }) => is<string | undefined>()(mcp?.http?.authInfo?.clientId));",
  "is<{ n: number }>()(tool((input: { n: number }) => input).input.parse({}));",
  "is<z.ZodNumber>()(tool({ input: record, execute: () => 1 }).input.shape.n);",
  'tool({ output, execute: () => ({ state: "on", ids: [1, 2] }) });',
  'tool({ output, execute: async (input: { ids: number[] }) => ({ state: "on", ids: input.ids }) });',
  'tool({ input: record, output, execute: async ({ n }) => ({ state: "off", ids: [n] }) });',
  'tool({ output, execute: () => mcpResult({ content: [], structuredContent: { state: "on", ids: [] } }) });',
  'tool({ output, async execute() { if (flag) return mcpResult({ isError: true, content: [] }); return { state: "on", ids: [] }; } });',
  'tool({ ...tool({ output, execute: (_input: { n: number }) => ({ state: "on", ids: [] }) }), description: "" });',
  'tool({ omit: ["b"], execute: (input: { a: 1 } | { a: 2; b?: 1 }) => input });',
  "createRegistry({ tools: { a: tool((input: { n: number }) => input.n), b: tool({ execute: (input: { s: string }) => input.s }), c: tool({ input: record, execute: ({ n }) => n }) } });",
  "tool({ input: schemaOf<{ at: Date }>(), output: schemaOf<Date[]>(), execute: ({ at }) => [at] });",
];

const REFUSED = [
  [
    "tool({ input: record, execute: (input: { n: string }) => input });",
    "Type 'number' is not assignable to type 'string'",
  ],
  [
    "tool({ input: record, execute: ({ missing }) => missing });",
    "Property 'missing' does not exist",
  ],
  ['tool({ output, execute: () => ({ state: "broken", ids: [] }) });', '"broken"'],
  ['tool({ output, execute: async () => ({ state: "on" }) });', "'ids'"],
  ["tool({ output, execute: () => {} });", "void"],
  ["tool({ output, execute: () => mcpResult({ content: [] }) });", "not assignable"],
  [
    "tool({ output, execute: () => mcpResult({ isError: true, content: [], structuredContent: 1 }) });",
    "not assignable",
  ],
  ['tool({ execute: () => 1, descripton: "" });', "'descripton' does not exist"],
  ['tool({ omit: ["tokn"], execute: (input: { token?: string }) => input });', '"tokn"'],
  ["tool({ input: 5, execute: () => 1 });", "InputSchema"],
  ['mcpResult({ content: [{ type: "image", data: "" }] });', "mimeType"],
  ["createRegistry({ tools: { a: { execute: () => 1 } } });", "ToolDefinition"],
];

describe.each([{}, { exactOptionalPropertyTypes: true }])("with %j", (options) => {
  const lines = [...ACCEPTED, ...REFUSED.map(([line]) => line)];
  let errors;
  beforeAll(() => (errors = compile([PRELUDE, ...lines].join("\n"), options).typeErrors()));
  const errorsIn = (line) =>
    errors
      .filter((error) => error.line === PRELUDE.split("\n").length + lines.indexOf(line))
      .map(({ message }) => message)
      .join("\n");

  test.each(ACCEPTED)("takes %s", (line) => expect(errorsIn(line)).toBe(""));
  test.each(REFUSED)("refuses %s", (line, mention) => expect(errorsIn(line)).toContain(mention));
});
