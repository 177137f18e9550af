import { Consumer, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";
import { solution } from "../support/orders.js";

const SOURCE = `import { tool } from "toolshape";
import { z } from "zod";
import type { Vendor } from "vendor-sdk";

interface Filter { any?: Filter[]; /** @format email */ from?: string }
interface Search extends Vendor {
  /** What to look for.
   * @minLength 1 */
  query: string;
  filter?: Filter;
  since?: Date;
  sort?: { by: "date" } | { by: "size"; /** @integer */ unit: number };
  pageToken?: string;
  maxTokens?: number;
  connection?: { api_key: string; headers: Record<string, string> };
}

/** Search the mail.
 * @readOnly */
export const search = tool((input: Search) => input.query);
export const ping = tool({ description: "Say hello.", input: { n: z.number() }, execute: () => "" });
export const bare = tool(() => "");
(globalThis as any).console.log("The user's code ran.");
`;
const FILES = {
  "src/tools.ts": SOURCE,
  "node_modules/vendor-sdk/index.d.ts": "export interface Vendor { onRetry?: () => void }",
};
const BROKEN = {
  "src/broken.ts":
    'import { tool } from "toolshape";\n/** Broken. */\nexport const broken = tool((input: {\n\tbig: symbol;\n}) => 1);\n',
};

describe("check and inspect", () => {
  const app = new Consumer(FILES);
  const native = new Consumer(FILES, "7");
  const printed = {};
  beforeAll(() => {
    for (const command of ["check", "inspect"]) printed[command] = app.run("toolshape", command);
  });

  test("check warns, exits 0 and writes nothing", () => {
    expect(succeeded(printed.check)).toMatchSnapshot();
    expect(app.has("out")).toBe(false);
  });

  test("an error fails both, with a code frame", () => {
    const broken = new Consumer(BROKEN, "7");
    const checked = broken.run("toolshape", "check", "-p", "tsconfig.json");
    expect([checked.status, checked.output]).toMatchSnapshot();
    expect(broken.run("toolshape", "inspect", "--json")).toMatchObject({
      status: 1,
      stdout: "[]\n",
      output: expect.stringContaining("TS91004"),
    });
  });

  test("inspect shows a tree", () => {
    expect(succeeded(printed.inspect)).toMatchSnapshot();
  });

  test("--json is what the built tool publishes, and --zod compiles to a schema that agrees", () => {
    const zod = succeeded(native.run("toolshape", "inspect", "search", "--zod"));
    expect(zod).toMatchSnapshot();
    const built = new Consumer({
      ...FILES,
      "src/taken.ts": `import { z } from "zod";\n${zod}\nexport { searchInput };`,
    });
    succeeded(built.run("tspc"));
    const script = `const { search } = require("./out/tools.js"), { searchInput } = require("./out/taken.js");
      const values = [{ query: "a", since: "2030-01-01T00:00:00Z", filter: { any: [{}] } }, { query: "" }, { query: "a", filter: { from: "x" } }];
      const parse = (schema) => values.map((value) => schema.safeParse(value).data);
      JSON.stringify([require("toolshape").createRegistry({ tools: { search } }).list(), parse(search.input), parse(searchInput)])`;
    const [listed, inferred, taken] = JSON.parse(built.run("-p", script).stdout.split("\n")[1]);
    expect(JSON.parse(succeeded(native.run("toolshape", "inspect", "search", "--json")))).toEqual(
      listed,
    );
    expect([taken, taken.map(Boolean)]).toEqual([inferred, [true, false, false]]);
  });

  test.each<Version>(["7", ...inMatrix("5.9")])("both say the same on TypeScript %s", (version) => {
    const other = new Consumer(FILES, version);
    for (const command of ["check", "inspect"])
      expect(other.run("toolshape", command)).toEqual(printed[command]);
  });

  test.each<Version>(["6", ...inMatrix("7")])(
    "inspect follows references on TypeScript %s",
    (version) => {
      expect(
        succeeded(new Consumer(solution(tsconfig), version).run("toolshape", "inspect", "order")),
      ).toContain("count: number (maximum 9)");
    },
  );

  test.each([
    [["frobnicate"], 'unknown command "frobnicate"'],
    [["build", "--outDir", "x"], '"build" does not take --outDir'],
    [["check", "-p", "absent.json"], "absent.json does not exist"],
    [["check", "-p"], "-p"],
    [["inspect", "serch"], "The tools are: search, ping, bare"],
  ])("%j fails with its cause", (args, cause) => {
    const result = native.run("toolshape", ...args);
    expect(result).toMatchObject({ status: 1, output: expect.stringMatching(/^toolshape: .*\n$/) });
    expect(result.output).toContain(cause);
  });

  test("--help and --version", () => {
    expect(succeeded(app.run("toolshape", "build", "--help"))).toBe(
      succeeded(app.run("toolshape", "--help")),
    );
    expect(succeeded(app.run("toolshape", "--version"))).toMatch(/^\d+\.\d+\.\d+\n$/);
  });
});
