// Builds and runs what the README and the docs show. CONTRIBUTING.md has the convention.

import fs from "node:fs";
import path from "node:path";
import { Consumer, REPO, run, tsconfig } from "../support/consumer.js";

const PAGES = [
  "README.md",
  ...fs.readdirSync(path.join(REPO, "docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

function blocksOf(page, markdown, language) {
  const fence = new RegExp(`^( *)\`\`\`${language}\\n([^]*?)^\\1\`\`\`$`, "gm");
  return [...markdown.matchAll(fence)].map(({ 1: indent, 2: text, index }) => ({
    folder: path.basename(page, ".md"),
    line: markdown.slice(0, index).split("\n").length,
    text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

function snippetsOf(page, markdown) {
  return blocksOf(page, markdown, "ts").flatMap(({ folder, line, text }) => {
    const name = /^\/\/ ([\w./-]+)\.ts\n/.exec(text)?.[1];
    if (name === undefined && !text.startsWith("import ")) return [];
    return [{ file: `${folder}/${name ?? `line-${line}`}`, text }];
  });
}

/** The others need something from the reader, a network or a model. */
function canRun({ file, text }) {
  const isRunnable = (specifier) => {
    if (!specifier.startsWith("."))
      return /^(toolshape|zod|@modelcontextprotocol\/server)(\/|$)/.test(specifier);
    const imported = path.posix.join(file, "..", specifier).replace(/\.[jt]s$/, "");
    return snippets.some((each) => each.file === imported && canRun(each));
  };
  const imports = [...text.matchAll(/^import (?!type )[^"]*"(.*)"/gm)].map((match) => match[1]);
  return !/^declare |\b(serveHttp|listen|fetch)\(/m.test(text) && imports.every(isRunnable);
}

function commandsOf(page, markdown) {
  return blocksOf(page, markdown, "console").flatMap(({ folder, text }) =>
    [...text.matchAll(/^\$ npx toolshape (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(
      ([, command, printed]) => ({ folder, command, printed }),
    ),
  );
}

const read = (page) => fs.readFileSync(path.join(REPO, page), "utf8");
const withoutCode = (markdown) => markdown.replace(/^ *```[^]*?^ *```$/gm, "");

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...withoutCode(read(page)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function brokenLinksOf(page, markdown) {
  const prose = withoutCode(markdown).replace(/`.*?`/g, "");
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)]
    .filter(([, file, anchor]) => {
      const target = file ? path.join(page, "..", file) : page;
      if (!fs.existsSync(path.join(REPO, target))) return true;
      return anchor !== undefined && !anchorsOf(target).includes(anchor);
    })
    .map(([link]) => `${page}: ${link.slice(2, -1)}`);
}

const fromPages = (extract) => PAGES.flatMap((page) => extract(page, read(page)));
const snippets = fromPages(snippetsOf);
const commands = fromPages(commandsOf);

const OPTIONS = {
  types: ["node"],
  moduleDetection: "force",
  rewriteRelativeImportExtensions: true,
};

const FILES = {
  "package.json": { type: "module" },
  "tsconfig.json": tsconfig({ ...OPTIONS, lib: ["es2023", "dom", "dom.iterable"] }),
  ...Object.fromEntries(snippets.map(({ file, text }) => [`src/${file}.ts`, text])),
};
const app = new Consumer(FILES);
// Each command starts a compiler, and this one starts soonest.
const shell = new Consumer(FILES, "7");

let built;
beforeAll(() => (built = app.run("toolshape", "build")));

test("every link leads to a file and a heading", () => {
  expect(fromPages(brokenLinksOf)).toEqual([]);
});

test("the complete snippets build, with no error or warning", () => {
  const files = snippets.map(({ file }) => file);
  expect(files).toContainEqual(expect.stringMatching(/^README\//));
  expect(files).toEqual([...new Set(files)]);
  expect(built).toMatchObject({ status: 0, output: "" });
});

test.each(snippets.filter(canRun))("$file runs", ({ file }) => {
  const { status, stdout, output } = app.run(`out/${file}.js`);
  // A failure inside a tool does not end the program, but is reported on stderr.
  expect({ status, stderr: output.slice(stdout.length) }).toEqual({ status: 0, stderr: "" });
});

test.each(commands)("$folder: toolshape $command", ({ folder, command, printed }) => {
  shell.write({
    [`src/${folder}/tsconfig.json`]: tsconfig({ ...OPTIONS, rootDir: "." }, { include: ["."] }),
  });
  const args = command.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'(.*)'$/, "$1"));
  const { output } = run(shell.path(`src/${folder}`), shell.node, [
    shell.script("toolshape"),
    ...args,
  ]);
  expect(output.trimEnd()).toBe(printed.trimEnd());
});
