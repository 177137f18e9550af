// The same tools three ways: inferred from types, in hand-written Zod, and through typia.
import fs from "node:fs";
import path from "node:path";

const TOOLS_PER_FILE = 10;

/** 22 fields go in and 6 come out. Each tool has its own types, so nothing is read once for many. */
const typeOf = (name, maximum = 100) => `
interface ${name}Input {
  /** The order's id.
   * @minLength 1 */
  id: string;
  /** A short title.
   * @maxLength 80 */
  title: string;
  /** How many.
   * @minimum 1
   * @maximum ${maximum} */
  count: number;
  price: number;
  gift: boolean;
  note?: string;
  coupon: string | null;
  status: "draft" | "open" | "${name}";
  tags: string[];
  address: { street: string; city: string; zip?: string };
  lines: { sku: string; quantity: number }[];
  payment: { by: "card"; last4: string } | { by: "invoice"; days: number } | { by: "cash" };
}
interface ${name}Receipt {
  id: string;
  total: number;
  status: "placed" | "${name}";
  lines: { sku: string; quantity: number }[];
}`;

const RECEIPT = '({ id: input.id, total: 58.5, status: "placed", lines: [] })';

const zodOf = (name) => `z.object({
  id: z.string().min(1).describe("The order's id."),
  title: z.string().max(80).describe("A short title."),
  count: z.number().min(1).max(100).describe("How many."),
  price: z.number(),
  gift: z.boolean(),
  note: z.string().optional(),
  coupon: z.string().nullable(),
  status: z.enum(["draft", "open", "${name}"]),
  tags: z.array(z.string()),
  address: z.object({ street: z.string(), city: z.string(), zip: z.string().optional() }),
  lines: z.array(z.object({ sku: z.string(), quantity: z.number() })),
  payment: z.discriminatedUnion("by", [
    z.object({ by: z.literal("card"), last4: z.string() }),
    z.object({ by: z.literal("invoice"), days: z.number() }),
    z.object({ by: z.literal("cash") }),
  ]),
})`;

export const ARGUMENTS = {
  id: "o-1",
  title: "A first order",
  count: 3,
  price: 19.5,
  gift: false,
  note: "Ring twice",
  coupon: null,
  status: "open",
  tags: ["a", "b", "c"],
  address: { street: "1 Mill Lane", city: "Townsville", zip: "12345" },
  lines: [
    { sku: "k-1", quantity: 1 },
    { sku: "k-2", quantity: 2 },
  ],
  payment: { by: "card", last4: "4242" },
};

/** Shared by all the tools whose tags are on aliases. */
const ALIASES = `
/** @minLength 1 */
export type Id = string;
/** @maxLength 80 */
export type Title = string;
/** @minimum 1 @maximum 100 */
export type Count = number;
export type DeepPartial<T> = T extends object ? { [Key in keyof T]?: DeepPartial<T[Key]> } : T;
export type Simplify<T> = { [Key in keyof T]: T[Key] } & {};
export type Update<T extends { id: unknown }> = Simplify<Pick<T, "id"> & DeepPartial<Omit<T, "id">>>;
`;

/** The same 22 fields, with the tags on aliases. */
const aliasedTypeOf = (name) =>
  typeOf(name)
    .replace(/\s+\* @\w+ \d+/g, "")
    .replace("id: string", "id: Id")
    .replace("title: string", "title: Title")
    .replace("count: number", "count: Count")
    .replace("sku: string; quantity: number", "sku: Id; quantity: Count");

const STYLES = {
  types: {
    header: 'import { tool } from "toolshape";',
    define: (name, maximum) =>
      `${typeOf(name, maximum)}\n/** Place an order. */\nexport const ${name} = tool({ execute: (input: ${name}Input): ${name}Receipt => ${RECEIPT} });`,
  },
  aliases: {
    header:
      'import { tool } from "toolshape";\nimport type { Count, Id, Title, Update } from "./extras.js";',
    define: (name) =>
      `${aliasedTypeOf(name)}\n/** Change an order. */\nexport const ${name} = tool({ execute: (input: Update<${name}Input>): ${name}Receipt => ${RECEIPT} });`,
  },
  zod: {
    header: 'import { tool } from "toolshape";\nimport { z } from "zod";',
    define: (name) =>
      `export const ${name} = tool({ description: "Place an order.", input: ${zodOf(name)}, execute: (input) => ${RECEIPT} });`,
  },
  typia: {
    header: 'import typia from "typia";',
    define: (name) => `${typeOf(name)}
export const ${name} = {
  description: "Place an order.",
  validate: typia.misc.createValidateClone<${name}Input>(),
  schema: typia.json.schema<${name}Input>(),
  execute: (input: ${name}Input): ${name}Receipt => ${RECEIPT},
};`,
  },
};

/** Three sizes of input. They return a string, so that a call's time is that of its parsing. */
const EXTRAS = {
  types: `${typeOf("tool0")}
export const order = tool((input: tool0Input) => input.id);
export const small = tool((input: { id: string; count: number; gift: boolean }) => input.id);
export const long = tool((input: { id: string; lines: { sku: string; quantity: number }[] }) => input.id);`,
  zod: `export const order = tool({ input: ${zodOf("tool0")}, execute: (input) => input.id });
export const small = tool({ input: { id: z.string(), count: z.number(), gift: z.boolean() }, execute: (input) => input.id });
export const long = tool({ input: { id: z.string(), lines: z.array(z.object({ sku: z.string(), quantity: z.number() })) }, execute: (input) => input.id });`,
  typia: "",
};

export function fileText(style, file, maximum) {
  const { header, define } = STYLES[style];
  const tools = Array.from({ length: TOOLS_PER_FILE }, (_, index) =>
    define(`tool${file * TOOLS_PER_FILE + index}`, index === 0 ? maximum : undefined),
  );
  return `${header}\n${tools.join("\n")}\n`;
}

export function writeProject(root, style, toolCount, plugins, more = {}) {
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "nodenext",
    types: [],
    skipLibCheck: true,
    rootDir: "src",
    outDir: "out",
    plugins,
  };
  const numbers = Array.from({ length: toolCount / TOOLS_PER_FILE }, (_, file) => file);
  const files = {
    "package.json": "{}",
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }),
    "src/index.ts": numbers.map((file) => `export * from "./tools${file}.js";`).join("\n"),
    "src/extras.ts": style === "aliases" ? ALIASES : `${STYLES[style].header}\n${EXTRAS[style]}`,
    ...Object.fromEntries(numbers.map((file) => [`src/tools${file}.ts`, fileText(style, file)])),
    ...more,
  };
  fs.mkdirSync(path.join(root, "src"), { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text);
  return root;
}
