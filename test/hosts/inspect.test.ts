import { Consumer, succeeded, tsconfig } from "../support/consumer.js";

const SERVICE = `import { tool, toolsOf } from "toolshape";
import { z } from "zod";
import type { ListIssues } from "vendor-sdk";

class Decimal { #value = 0; plus(): number { return this.#value; } }
const Money = z.codec(z.string(), z.instanceof(Decimal), { decode: () => new Decimal(), encode: () => "0" });
const Page = z.object({ size: z.number().max(50) });

interface Account { id: bigint; opened: Date; tags: Set<string>; /** @hidden */ salt: string }
declare const account: Account;

class Accounts {
  /** Open an account. @tool */
  open(actor: { name: string }, deposit: Decimal, signal: AbortSignal, homepage?: URL): Account { return account; }
  /** Close one. @tool */
  close(id: bigint): void {}
}
export const tools = toolsOf(new Accounts(), { prefix: "bank_", fill: { actor: () => ({ name: "a" }) }, schemas: [Money] });

/** Page through them. */
export const page = tool({ schemas: [Page], annotations: { readOnlyHint: true }, execute: (_: z.infer<typeof Page>): Account[] | undefined => [] });
/** Count them. */
export const count = tool({ output: z.object({ n: z.number() }), execute: (_: ListIssues) => ({ n: 1 }) });
`;

const HEAVY = `import { tool } from "toolshape";
type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;
/** Start a checkout. */
export const checkout = tool((_: { mode: string; options?: { [Key in \`option\${Digit}\${Digit}\${Digit}\`]?: number } }) => "");
/** Say hello. */
export const hello = tool(() => "");
`;

describe("a service", () => {
  const app = new Consumer(
    {
      "tsconfig.json": tsconfig({ types: ["node"] }),
      "src/tools.ts": SERVICE,
      "node_modules/vendor-sdk/index.d.ts":
        "export interface ListIssues { repo: string; baseUrl?: string }",
    },
    "7",
  );
  const inspect = (...args) => succeeded(app.run("toolshape", "inspect", ...args));

  test("inspect shows results, conversions, and what is filled, hidden or left to run time", () => {
    expect(inspect()).toMatchSnapshot();
  });

  test("--json marks what only the user's schemas can say", () => {
    const [open, , page, count] = JSON.parse(inspect("--json"));
    expect([open.name, open.inputSchema.properties]).toEqual([
      "bank_open",
      {
        deposit: { $comment: "Known only at run time: Money" },
        homepage: { type: "string", format: "uri" },
      },
    ]);
    expect(page).toEqual({
      name: "page",
      description: "Page through them.",
      annotations: { readOnlyHint: true },
    });
    expect(count.outputSchema.$comment).toBe("Known only at run time");
  });

  test("--types gives wire types that a client can use", () => {
    app.write({
      "wire/tools.d.ts": inspect("--types"),
      "wire/client.ts": `import type { Tools } from "./tools.js";
        export const sent: Tools["bank_close"]["input"] = { id: "7" };
        export const got: Tools["bank_open"]["result"] = { id: "7", opened: "2030-01-01T00:00:00Z", tags: [] };
        // @ts-expect-error It is hidden.
        got.salt;`,
      "wire/tsconfig.json": { compilerOptions: { strict: true, noEmit: true, types: [] } },
    });
    expect(app.run("tsc", "-p", "wire")).toMatchObject({ status: 0, output: "" });
  });
});

describe("check, on a heavy tool,", () => {
  const app = new Consumer({ "src/tools.ts": HEAVY }, "7");
  const check = (...args) => app.run("toolshape", "check", ...args);

  test("names its heaviest keys, and passes", () => {
    expect(succeeded(check()).match(/warning TS.*/g)).toEqual([
      expect.stringMatching(
        /TS91404: Tool "checkout": it takes 30,\d+ bytes.* "options" \(30,\d+ bytes\), "mode" \(17 bytes\)/,
      ),
    ]);
  });

  test("fails from one token over --max-tokens", () => {
    const { status, output } = check("--max-tokens", "1000");
    const [, total] = /about ([\d,]+) tokens, over .* The heaviest: checkout .*, hello/.exec(
      output,
    );
    const tokens = Number(total.replace(",", ""));
    const statusAt = (budget) => check("--max-tokens", String(budget)).status;
    expect([status, statusAt(tokens - 1), statusAt(tokens)]).toEqual([1, 1, 0]);
    expect(check("--max-tokens", "10k").output).toContain('takes a whole number, not "10k"');
  });
});
