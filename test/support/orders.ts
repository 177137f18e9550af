// A project whose one tool has its type three imports away, and which prints what it publishes.
import fs from "node:fs";
import path from "node:path";

/** Node's arguments for running a source on any Node. */
export const TSX = ["--import", "tsx", "--import", "toolshape/register"];

export const BUNDLE_SCRIPT = {
  "bundle.mjs": fs.readFileSync(path.join(__dirname, "bundle.mjs"), "utf8"),
};

export const VITEST = {
  "vitest.config.mjs":
    'import toolshape from "toolshape/vite";\nexport default { plugins: [toolshape()] };',
  "src/main.test.ts":
    'import { test } from "vitest";\nimport "./main.js";\ntest("loads", () => {});',
};

export const orderType = (maximum, extra = "") =>
  `export interface Order {\n  /** @maximum ${maximum} */\n  count: number;\n  ${extra}\n}\n`;
export const UNSUPPORTED = "notify?: () => void;";

export const ORDERS = {
  "src/types.ts": orderType(9),
  "src/ambient.d.ts": "interface Extras { /** @maxLength 1 */ note?: string }\n",
  "src/barrel.ts": 'export type { Order } from "./types.js";\n',
  "src/place.ts":
    'import type { Order } from "./barrel.js";\nexport const place = (order: Order & Extras): number => order.count;\n',
  "src/other.ts":
    'import { tool } from "toolshape";\nexport const other = tool((input: { a: string }) => input.a);\n',
  "src/main.ts": `import { createRegistry, tool } from "toolshape";
import { place } from "./place.js";
const order = tool({ execute: place }); export const where = new Error("here").stack;
export const listed = JSON.stringify(createRegistry({ tools: { order } }).list());
(globalThis as any).console.log("LISTED " + listed + " END");
`,
};

/** The same, to be run with no build: src/start.ts also prints the stack that main.ts took. */
export const SOURCES = {
  ...ORDERS,
  "package.json": { type: "module" },
  "src/main.ts": ORDERS["src/main.ts"].replace("./place.js", "./place.ts"),
  "src/start.ts": 'import { where } from "./main.ts";\n(globalThis as any).console.log(where);\n',
};

/** Where `new Error` stands in main.ts, after the call that gains an argument. */
export const WHERE = `main.ts:3:${ORDERS["src/main.ts"].split("\n")[2].indexOf("new Error") + 1}`;

/**
 * Edits the type again and again. `rebuild` gives what the build printed and then, if it
 * succeeded, what the program did. A stale schema often survives only the second edit.
 */
export async function expectFresh(app, rebuild, { repeatsErrors = true, ambient = true } = {}) {
  function after(files) {
    app.write(files);
    return rebuild();
  }
  for (const maximum of [80, 700])
    expect(await after({ "src/types.ts": orderType(maximum) })).toContain(`"maximum":${maximum}}`);
  if (ambient)
    expect(
      await after({ "src/ambient.d.ts": ORDERS["src/ambient.d.ts"].replace("1", "22") }),
    ).toContain('"maxLength":22');

  const failures = [
    await after({ "src/types.ts": orderType(5, UNSUPPORTED) }),
    ...(repeatsErrors ? [await rebuild()] : []),
  ];
  for (const output of failures) {
    expect(output).toContain(
      'types.ts(4,3): error TS91002: Tool "order": property "notify" is a function',
    );
    expect(output).not.toContain("LISTED [");
  }
  const mended = await after({ "src/types.ts": orderType(4, "gift?: boolean;") });
  expect(mended).toContain('"gift":{"type":"boolean"}');
  expect(mended).not.toContain("TS91002");
}

export function buildAndRun(app, ...command) {
  const built = app.run(...command);
  return built.status === 0 ? built.output + app.run("out/main.js").output : built.output;
}

/** For a watcher that prints as `tsc` does. */
export async function nextBuild(app, watcher, main = "out/main.js") {
  const output = await watcher.until(/Found \d+ errors?\. Watching/);
  return output.includes("Found 0 errors") ? output + app.run(main).output : output;
}

/** From a watcher's first build on. A file whose schemas stay as they are is not written again. */
export async function expectFreshWhileWatching(app, watcher) {
  expect(await nextBuild(app, watcher)).toContain('"maximum":9}');
  const written = app.modified("out/other.js");
  await expectFresh(app, () => nextBuild(app, watcher), { repeatsErrors: false, ambient: false });
  expect(app.modified("out/other.js")).toBe(written);
}

/** Projects app -> api -> core, where app's tool takes a type that api only passes on. */
export function solution(tsconfig, coreOptions = {}) {
  const project = (references, options = {}) =>
    tsconfig(
      { composite: true, ...options },
      { references: references.map((name) => ({ path: `../${name}` })) },
    );
  return {
    "tsconfig.json": { files: [], references: [{ path: "app" }] },
    "core/tsconfig.json": project([], coreOptions),
    "core/src/types.ts": orderType(9),
    "api/tsconfig.json": project(["core"]),
    "api/src/index.ts": 'export type { Order } from "../../core/src/types.js";\n',
    "app/tsconfig.json": project(["api"]),
    "app/src/place.ts":
      'import type { Order } from "../../api/src/index.js";\nexport const place = (order: Order) => order.count;\n',
    "app/src/main.ts": ORDERS["src/main.ts"],
  };
}
