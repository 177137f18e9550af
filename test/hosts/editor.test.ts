import { once } from "node:events";
import fs from "node:fs";
import { Consumer, PLUGIN, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";
import { ORDERS, orderType, solution, UNSUPPORTED } from "../support/orders.js";

const EDITOR = { name: "toolshape/editor" };
const TYPES = "src/types.ts";
const config = (options = {}) => tsconfig({ plugins: [{ ...PLUGIN, ...options }, EDITOR] });

/** A real tsserver, asked as an editor asks. */
class Editor {
  app;
  #server;
  #seq = 0;

  constructor(files = {}, version: Version = "6") {
    this.app = new Consumer({ ...ORDERS, "tsconfig.json": config(), ...files }, version);
    this.#server = this.app.start(
      "node_modules/typescript/lib/tsserver.js",
      "--disableAutomaticTypingAcquisition",
      ...["--pluginProbeLocations", this.app.root, "--cancellationPipeName", this.app.path("stop")],
      ...["--logVerbosity", "normal", "--logFile", this.app.path("server.log")],
    );
    started.push(this);
  }

  async ask(command, args = {}) {
    const request = { seq: ++this.#seq, type: "request", command, arguments: args };
    this.#server.child.stdin.write(`${JSON.stringify(request)}\n`);
    const output = await this.#server.until(new RegExp(`"request_seq":${this.#seq},.*\n`));
    const { success, message, body } = JSON.parse(output.trimEnd().split("\n").at(-1));
    if (!success) throw new Error(message);
    return body;
  }

  /** Opens a file, with this unsaved text if any. */
  open(name, fileContent?) {
    return this.ask("updateOpen", { openFiles: [{ file: this.app.path(name), fileContent }] });
  }

  replace(name, line, offset, length, newText) {
    const textChanges = [
      { start: { line, offset }, end: { line, offset: offset + length }, newText },
    ];
    return this.ask("updateOpen", {
      changedFiles: [{ fileName: this.app.path(name), textChanges }],
    });
  }

  diagnostics(name) {
    const projectFileName = name === "tsconfig.json" ? this.app.path(name) : undefined;
    return this.ask("semanticDiagnosticsSync", { file: this.app.path(name), projectFileName });
  }

  /** As the build prints them. */
  async lines(name) {
    return (await this.diagnostics(name)).map(
      ({ start, category, code, text }) =>
        `${name}(${start.line},${start.offset}): ${category} TS${code}: ${text}`,
    );
  }

  async places(name) {
    return (await this.diagnostics(name)).map(
      ({ start, category, code }) => `${start.line}:${start.offset} ${category} ${code}`,
    );
  }

  configure(json) {
    this.app.write({ "tsconfig.json": json });
    return this.ask("reloadProjects");
  }

  stop() {
    this.#server.stop();
    return once(this.#server.child, "close");
  }
}

const started: Editor[] = [];
afterEach(() => Promise.all(started.splice(0).map((editor) => editor.stop())));

const TYPO = "/** @maxlength 3 */ code: string;";
const dist = (name) => `node_modules/toolshape/dist/transformer/${name}.js`;

describe.each<Version>(["6", ...inMatrix("5.9")])("TypeScript %s", (version) => {
  test("shows what check prints, beside the compiler's own errors", async () => {
    const text = `\uFEFF${orderType(9, `${UNSUPPORTED}\n${TYPO}`)}export const n: number = "";\n`;
    const editor = new Editor({ [TYPES]: text.replaceAll("\n", "\r\n") }, version);
    await editor.open(TYPES);
    const [own, ...ours] = await editor.lines(TYPES);
    expect(own).toContain("TS2322");
    expect(ours).toEqual([
      expect.stringContaining("(4,3): error TS91002"),
      expect.stringContaining("warning TS91501"),
    ]);
    const { output } = editor.app.run("toolshape", "check");
    for (const line of ours) expect(output).toContain(`${line}\n`);
    expect(await editor.lines("src/main.ts")).toEqual([]);
  });

  test("follows unsaved edits, in whichever file", async () => {
    const editor = new Editor({ "src/clean.ts": orderType(1) }, version);
    await editor.open(TYPES);
    expect(await editor.places(TYPES)).toEqual([]);
    await editor.replace(TYPES, 4, 3, 0, UNSUPPORTED);
    expect(await editor.places(TYPES)).toEqual(["4:3 error 91002"]);
    await editor.replace(TYPES, 1, 1, 0, "\n");
    expect(await editor.places(TYPES)).toEqual(["5:3 error 91002"]);
    await editor.open("src/barrel.ts", 'export type { Order } from "./clean.js";');
    expect(await editor.places(TYPES)).toEqual([]);
    await editor.open("src/ambient.d.ts", "interface Extras { big?: symbol }");
    expect(await editor.lines("src/ambient.d.ts")).toEqual([
      expect.stringMatching(/\(1,20\): error TS91.*"big"/),
    ]);
  });

  test("takes the transformer's options, as the tsconfig changes", async () => {
    const editor = new Editor({ [TYPES]: orderType(9, TYPO) }, version);
    await editor.open(TYPES);
    expect(await editor.places(TYPES)).toEqual([expect.stringMatching("warning 91501")]);
    await editor.configure(config({ warnings: "error" }));
    expect(await editor.places(TYPES)).toEqual([expect.stringMatching("error 91501")]);
    await editor.configure(config({ warnigs: "error" }));
    expect(await editor.lines("tsconfig.json")).toEqual([
      expect.stringMatching(/TS91303: .*unknown option "warnigs"/),
    ]);
    await editor.configure(tsconfig());
    expect(await editor.places(TYPES)).toEqual([]);
  });
});

test("shows a result's error at its type, and a misspelt key of fill at the call", async () => {
  const editor = new Editor({
    [TYPES]: "export interface Report {\n  rows: Iterator<string>;\n}",
    "src/load.ts": `import type { Report } from "./types.js";
declare const report: Report;
export const load = async () => ({ report });`,
    "src/main.ts": `import { tool, toolsOf } from "toolshape";
import { load } from "./load.js";
export const report = tool(load);
export const tools = toolsOf({ greet: (actor: string) => actor }, { only: ["greet"], fill: { acter: () => "" } });`,
  });
  await editor.open(TYPES);
  expect(await editor.lines(TYPES)).toEqual([
    expect.stringMatching(/\(2,3\): error TS91\d+: Tool "report": .*"report.rows"/),
  ]);
  await editor.open("src/main.ts");
  expect(await editor.lines("src/main.ts")).toContainEqual(
    expect.stringMatching(/\(4,\d+\): error TS91\d+: .*"acter"/),
  );
});

test("reads toolsOf, external and tags that pass through a helper, in unsaved text", async () => {
  const types = (tag) => `import type { Generated } from "./generated.js";
/** ${tag} */
export type Count = number;
type Boxed<T> = T extends unknown ? { [Key in "count"]: T } : never;
export type Order = Boxed<Count> & { more: Generated };`;
  const editor = new Editor({
    "tsconfig.json": config({ external: ["src/generated.ts"] }),
    "src/generated.ts": "export interface Generated { id: string; notify?: () => void }",
    [TYPES]: types("@maximum 9"),
    "src/main.ts": `import { toolsOf } from "toolshape";
import type { Order } from "./types.js";
export const tools = toolsOf({ place: (order: Order) => order.count }, ["place"]);`,
  });
  await editor.open("src/generated.ts");
  expect(await editor.lines("src/generated.ts")).toEqual([]);
  await editor.open(TYPES);
  expect(await editor.lines("src/main.ts")).toEqual([]);
  await editor.open(TYPES, types("@maxLength 9"));
  expect(await editor.lines("src/main.ts")).toEqual([
    expect.stringMatching(/error TS912.*"place".*"count"/),
  ]);
});

test("shows at the call what is wrong in another project", async () => {
  const files = solution((options, others) => tsconfig({ ...options, plugins: [EDITOR] }, others));
  const editor = new Editor({ ...files, "core/src/types.ts": orderType(9, UNSUPPORTED) });
  await editor.open("app/src/main.ts");
  expect(await editor.diagnostics("app/src/main.ts")).toMatchObject([
    {
      code: 91002,
      start: { line: 3 },
      relatedInformation: [
        { span: { file: editor.app.path("core/src/types.ts"), start: { line: 4, offset: 3 } } },
      ],
    },
  ]);
});

describe("with an analyzer that always fails", () => {
  const FAILING = {
    [dist("analyze")]:
      "exports.createAnalyzer = () => ({ plan(file) { throw new Error(`Planned ${file.fileName}.`); } });",
  };
  const planned = ({ app }) => app.read("server.log").match(/(?<=Planned .*)\w+(?=\.ts\.)/g);

  test("the compiler's errors remain, and only tools that see the file are read", async () => {
    const editor = new Editor({ ...FAILING, [TYPES]: `${orderType(9)}missing;` });
    await editor.open(TYPES);
    expect(await editor.places(TYPES)).toEqual(["6:1 error 2304"]);
    expect(planned(editor)).toEqual(["main"]);
  });
});

test("loads no analyzer until a project has toolshape, and outlives one that cannot load", async () => {
  const editor = new Editor({
    [dist("analyze")]: 'throw new Error("Loaded.");',
    "src/main.ts": "export const n: number = '';",
    "src/other.ts": "",
  });
  await editor.open("src/main.ts");
  expect(await editor.places("src/main.ts")).toEqual(["1:14 error 2322"]);
  expect(editor.app.read("server.log")).not.toContain("toolshape: ");
  await editor.open("src/other.ts", ORDERS["src/other.ts"]);
  expect(await editor.places("src/main.ts")).toEqual(["1:14 error 2322"]);
  expect(editor.app.read("server.log")).toContain("toolshape: Error: Loaded.");
});

test("stops between files when the editor cancels, and then goes on", async () => {
  const editor = new Editor({
    [TYPES]: orderType(9, UNSUPPORTED),
    "src/second.ts": ORDERS["src/main.ts"].replaceAll("order", "second"),
  });
  const stop = editor.app.path("stop");
  // The first analysis cancels the request, as a keystroke during it would.
  fs.appendFileSync(
    editor.app.path(dist("analyze")),
    `const create = exports.createAnalyzer;
exports.createAnalyzer = (...args) => {
  exports.createAnalyzer = create;
  require("node:fs").writeFileSync(${JSON.stringify(stop)}, "");
  return create(...args);
};`,
  );
  await editor.open(TYPES);
  expect(await editor.diagnostics(TYPES)).toEqual({ canceled: true });
  fs.rmSync(stop);
  expect(await editor.places(TYPES)).toEqual(["4:3 error 91002", "4:3 error 91002"]);
});
