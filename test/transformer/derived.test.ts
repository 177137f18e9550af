import { messagesOf, planOf, serve } from "../support/built.js";

const SCHEMAS = `import * as z from "zod";
  const Mail = z.email();
  const Page = z.object({ size: z.int().max(9), mail: Mail });
  const Role = z.enum(["admin", "guest"]);
  type Page = z.infer<typeof Page>;`;

describe("the type of a parsed value", () => {
  const VALUES = `${SCHEMAS}
    const parsed = Mail.parse("a@b.example");
    const copy = parsed;
    const tried = Mail.safeParse("a@b.example");
    const viaFunction = z.parse(Mail, "a@b.example");
    const { mail } = Page.parse({ size: 1, mail: parsed });
    const defaults = { to: Mail.parse(parsed) };
    const read = async (text: string) => await Mail.parseAsync(text);`;
  const INPUTS = [
    "{ to: typeof parsed }",
    "{ to: typeof copy }",
    "{ to: NonNullable<typeof tried.data> }",
    '{ to: Extract<typeof tried, { success: true }>["data"] }',
    "{ to: typeof viaFunction }",
    "{ to: typeof mail }",
    "{ to: typeof defaults.to }",
    "{ to: Awaited<ReturnType<typeof read>> }",
    "{ to: Awaited<ReturnType<typeof Mail.parseAsync>> }",
    "Readonly<{ to: typeof parsed }>",
    "typeof defaults",
  ];
  const toolsWith = (options) =>
    INPUTS.map((input) => `tool({ ${options} execute: (input: ${input}) => input })`);

  test("is refused until its schema is listed", () => {
    const { inferences } = planOf(`${VALUES} ${toolsWith("").join(";")}`);
    expect(inferences.map(({ problems }) => messagesOf(problems))).toEqual(
      INPUTS.map(() => [expect.stringMatching(/^91013 .*Add schemas: \[Mail\]/)]),
    );
  });

  test("is checked by the listed schema", async () => {
    const all = toolsWith("schemas: [Mail],").map((text, index) => `t${index}: ${text}`);
    const { send } = serve(`${VALUES} export const tools = { ${all.join(", ")} };`);
    for (const index of INPUTS.keys()) {
      expect(await send(`t${index}`, { to: "a@b.example" })).toEqual({ to: "a@b.example" });
      expect(await send(`t${index}`, { to: "nobody" })).toHaveProperty("refused");
    }
  });
});

test("an ArkType definition that is written as a type is refused", () => {
  const inputs = [
    'type.infer<{ n: "number > 0" }>',
    '{ n: type.infer<"number > 0"> }',
    'Partial<type.infer.In<{ n: "number > 0" }>>',
    "type.infer<Definition>",
    "type.infer<typeof definition>",
  ];
  const { inferences } = planOf(`import { type } from "arktype";
    type Definition = { n: "number > 0" };
    const definition = { n: "number > 0" } as const;
    ${inputs.map((input) => `tool((input: ${input}) => input);`).join("\n")}`);
  expect(inferences.map(({ problems }) => messagesOf(problems))).toEqual(
    inputs.map(() => [expect.stringMatching(/^91013 .*has no name/)]),
  );
});

test("a type that takes only a schema's keys or options loses no check", async () => {
  const app = serve(`${SCHEMAS}
    type Flags<T> = Partial<Record<keyof T, boolean>>;
    export const tools = {
      record: tool((input: Record<keyof Page, boolean>) => input),
      helper: tool((input: Flags<Page>) => input),
      mapped: tool((input: { [Key in keyof Page]: boolean }) => input),
      names: tool((input: { by: keyof Page; role: (typeof Role.options)[number] }) => input),
    };`);
  for (const name of ["record", "helper", "mapped"]) {
    expect(app.keysOf(name).sort()).toEqual(["mail", "size"]);
    expect(await app.send(name, { size: true, mail: false })).toEqual({ size: true, mail: false });
  }
  expect(await app.send("names", { by: "size", role: "owner" })).toHaveProperty("refused");
});

test("a helper that keeps a schema's values is still refused", () => {
  const { inferences } = planOf(`${SCHEMAS}
    tool((input: Partial<Page>) => input);
    tool((input: { [Key in keyof Page]: Page[Key] | null }) => input);
    tool((input: Record<keyof Page, Page["size"]>) => input);
    tool((input: Record<keyof Page, boolean> & { page: Omit<Page, "mail"> }) => input);`);
  expect(inferences.map(({ problems }) => problems[0]?.code)).toEqual([91013, 91013, 91013, 91013]);
});
