import { compile } from "../support/in-memory.js";

const PRELUDE = `
import { z } from "zod";
import * as mini from "zod/mini";
import { createRegistry, mcpResult, schemaOf, tool, toolsOf, type InferSchema, type Middleware, type Registry, type RegistryOptions, type ToolContext, type ToolDefinition } from "toolshape";
import { type } from "arktype";
import { createServer, registerTools, type ServerOptions } from "toolshape/mcp";
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <Actual>(value: Actual, ...proof: Same<Actual, Expected> extends true ? [] : [never]) => void;
const output = z.object({ state: z.enum(["on", "off"]), ids: z.array(z.number()), n: z.number().default(1) });
const record = { n: z.number(), s: z.string().optional() };
declare const flag: boolean;
declare const mcpServer: Parameters<typeof registerTools>[0];
const info = { name: "n", version: "1" };
const plain = tool((input: { n: number }, { signal }: ToolContext) => input.n + Number(signal.aborted));
const mine = tool((input: { n: number }, { locals }: ToolContext<{ user: string }>) => locals.user + input.n);
const stored = tool({ input: record, execute: (_input, { locals }: ToolContext<{ db: number }>) => locals.db });
const both = createRegistry({ tools: { plain, mine, stored } });
class Desk {
  open(id: string, context: ToolContext<{ user: string }>, count?: number) { return [id, context, count]; }
  find(query: { text: string }) { return query.text; }
  size = 1;
}
const user = ({ locals }: { locals: { user: string } }) => locals.user;
const db = async ({ locals }: { locals: { db: number } }) => locals.db;
const filled = createRegistry({ tools: { t: tool({ fill: { user, db }, execute: (input: { user: string; db: number; n: 1 }) => input.n }) } });`;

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
  // Tools that declare no locals.
  "plain.execute({ n: 1 }, { signal: new AbortController().signal, progress() {} });",
  "{ interface Wider extends ToolContext { more: 1 } interface More extends ServerOptions { port: 1 } const more = (options: More) => createServer(options); }",
  "tool((_input: {}, { signal }: { signal: AbortSignal }) => signal.aborted);",
  "{ const tools: Record<string, ToolDefinition> = { plain }; void createRegistry({ tools }).call('plain'); createServer({ ...info, tools }); }",
  "{ const inner = createRegistry({ tools: {} }); const outer: Registry = { list: () => inner.list(), call: (name, args, options) => inner.call(name, args, options) }; void outer.call('a'); }",
  "{ let one = createRegistry({ tools: { plain } }); one = createRegistry({ tools: { other: tool(() => 1) } }); const any: Registry = one; one = any; }",
  "{ const make = (options: RegistryOptions): ReturnType<typeof createRegistry> => createRegistry(options); void make({ tools: { plain } }).call('plain'); }",
  // Locals.
  "void both.call('mine', {}, { locals: { user: 'a', db: 1 } }); both.list();",
  "createServer({ ...info, tools: { plain, mine }, locals: async ({ authInfo }) => ({ user: '', admin: !authInfo }), visible: (_name, { admin }) => admin });",
  "createRegistry({ tools: { mine }, visible: (_name, { user }) => user === '', use: [(call, next) => (is<string>()(call.context.locals.user), next())] });",
  "{ const log: Middleware = (_call, next) => next(); createRegistry({ tools: { mine }, use: [log] }); }",
  "void createRegistry({ tools: { mine }, visible: (_name, locals: { admin: boolean }) => locals.admin }).call('mine', {}, { locals: { user: '', admin: true } });",
  "void createRegistry({ tools: { t: tool((_: {}, { locals }: ToolContext<{ user: string } | undefined>) => locals?.user) } }).call('t');",
  "createServer({ ...info, locals: ({ request }) => ({ user: '', url: request?.url }), use: [({ context }) => context.locals.url], tools: { t: tool((_: {}, { locals }: ToolContext<{ user: string }>) => locals.user) } });",
  "registerTools(mcpServer, both, { locals: { user: '', db: 1 } });",
  "tool({ output: 'infer', timeoutMs: 1, execute: () => 1 }); tool({ ...tool({ output: false, execute: () => 1 }) });",
  "void createRegistry({ tools: { plain, ...toolsOf(new Desk(), ['find']) } }).call('find');",
  "is<{ text: string }>()(toolsOf(new Desk(), ['find']).find.input.parse({}));",
  "createServer({ ...info, tools: { plain, ...toolsOf(new Desk()) }, locals: () => ({ user: '' }) });",
  // Fill, approval and the options of toolsOf.
  "void filled.call('t', {}, { locals: { user: '', db: 1 }, approve: ({ question }) => question === '' });",
  "void createRegistry({ tools: { t: tool({ fill: { user: ({ locals }) => locals.user }, execute: (input: { user: string }) => input }) } }).call('t');",
  "tool({ fill: { at: () => new Date(), signal: ({ signal }) => is<AbortSignal>()(signal) }, execute: (input: { at: Date; signal: void }) => 1 });",
  "tool({ input: record, fill: { user }, execute: (input) => is<string>()(input.user) });",
  "tool({ confirm: ({ rows }) => rows > 1 && `Delete ${is<number>()(rows)}?`, scopes: ['write'], execute: (input: { rows: number }) => input });",
  "tool({ input: record, confirm: ({ n }) => n > 1 && 'Sure?', execute: ({ n }) => is<number>()(n) });",
  "tool({ ...mine, confirm: ({ n }) => n > 1, fill: { n: () => 1 } as {} });",
  "toolsOf(new Desk(), { only: ['find'], prefix: 'desk_', confirm: ({ text }) => text, schemas: [output] }).desk_find.input.parse({});",
  "void createRegistry({ tools: toolsOf(new Desk(), { only: ['find'], fill: { db } }) }).call('find', {}, { locals: { db: 1 } });",
  "void createRegistry({ tools: toolsOf(new Desk(), { only: ['find'], fill: { db: ({ locals }) => locals.db } }) }).call('find');",
  "createRegistry({ tools: { mine }, onCall: ({ locals }) => locals?.user.length, onError: (_error, { locals }) => locals?.user.length });",
  "toolsOf({ list: (limit = 10) => limit }, ['list']).list.input.parse({});",
  // Another library's schemas.
  "tool({ input: type({ n: 'number' }), output: type({ s: 'string' }), execute: ({ n }) => ({ s: String(is<number>()(n)) }) });",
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
  ["createRegistry({ tools: { a: { execute: () => 1 } } });", "~toolshape"],
  ["void both.call('mine', {});", "3 arguments"],
  ["void both.call('mine', {}, { locals: { user: 'a' } });", "'db'"],
  ["void both.call('mine', {}, { locals: { user: 1, db: 1 } });", "'string'"],
  ["createServer({ ...info, tools: { plain, mine } });", "'locals'"],
  ["createServer({ ...info, tools: { mine }, locals: () => ({}) });", "user: string"],
  ["createServer({ ...info, tools: { plain, ...toolsOf(new Desk()) } });", "'locals'"],
  ["createServer({ ...info, tools: { mine: tool({ ...mine, title: '' }) } });", "'locals'"],
  ["registerTools(mcpServer, both);", "3 arguments"],
  ["{ const tools: Record<string, ToolDefinition> = { mine }; }", "not assignable"],
  ["{ const any: Registry = both; }", "not assignable"],
  ["createRegistry({ tools: {}, visible: async () => true });", "boolean"],
  ["toolsOf(new Desk(), ['size']);", '"size"'],
  ["toolsOf(new Desk(), { only: ['size'] });", '"size"'],
  ["toolsOf(new Desk(), { only: ['find'], prefix: 'desk_' }).find;", "'find' does not exist"],
  ["void filled.call('t', {}, { locals: { user: '' } });", "'db'"],
  [
    "createServer({ ...info, tools: toolsOf(new Desk(), { only: ['find'], fill: { db } }) });",
    "'locals'",
  ],
  [
    "tool({ fill: { user }, execute: (input: { user: number }) => input });",
    "'string' is not assignable",
  ],
  [
    "tool({ fill: { user }, confirm: ({ user }) => user, execute: (input: { user: string }) => input });",
    "'user' does not exist",
  ],
  ["tool({ output: type({ s: 'string' }), execute: () => ({ s: 1 }) });", "not assignable"],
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
