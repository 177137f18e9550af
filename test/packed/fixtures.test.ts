// Each `fixtures/<group>/<name>.ts` has a golden beside it: the emitted Zod and the published JSON
// Schema, or the rendered errors. Run with UPDATE_GOLDENS=1 to write them.
//
// A fixture may export samples for its tool `subject`: `accepted` (they arrive unchanged), `parsed`
// (pairs of what is sent and what arrives), `refused` (by the published schema too) and
// `refusedByParser` (where that is looser, as the docs say).
import fs from "node:fs";
import path from "node:path";
import { callFaults } from "../../transformer/model/call-faults.js";
import { faults } from "../../transformer/model/problems.js";
import { validatorFor } from "../support/ajv.js";
import { Consumer, PLUGIN, REPO, succeeded, tsconfig, type Version } from "../support/consumer.js";
import { inMatrix } from "../support/matrix.js";

const FIXTURES = path.join(REPO, "test/fixtures");
const GROUPS = {
  basic: { plugins: [{ ...PLUGIN, types: "basic" }] },
  full: {},
  output: { plugins: [{ ...PLUGIN, inferOutput: true }] },
  errors: {},
  project: {
    allowJs: true,
    plugins: [{ ...PLUGIN, warnings: "error", external: ["src/project/generated/**"] }],
  },
  "loose-nulls": { strict: false },
};

const namesIn = (group) =>
  fs
    .readdirSync(path.join(FIXTURES, group))
    .flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);

const configOf = (group) => `tsconfig.${group}.json`;

/** Each group is a project of its own. One process plans them all, since a cold compiler is slow. */
function install(version: Version) {
  const app = new Consumer({}, version);
  const copy = (from, to) =>
    fs.cpSync(path.join(FIXTURES, from), app.path(to), { recursive: true });
  copy("support", "src/support");
  copy("vendor-sdk", "node_modules/vendor-sdk");
  const groups = Object.keys(GROUPS);
  for (const group of groups) {
    const options = { types: ["node"], paths: { "#support/*": ["./src/support/*"] } };
    const include = [`src/${group}`, "src/support"];
    app.write({ [configOf(group)]: tsconfig({ ...options, ...GROUPS[group] }, { include }) });
    copy(group, `src/${group}`);
  }
  const projects = groups.map((group) => [
    configOf(group),
    ...namesIn(group).map((name) => `src/${group}/${name}.ts`),
  ]);
  const script = path.join(REPO, "test/support/print-plans.cjs");
  const plans = JSON.parse(succeeded(app.run(script, JSON.stringify(projects))));
  return { app, plans: Object.fromEntries(groups.map((group, at) => [group, plans[at]])) };
}

async function checkSamples(
  app,
  { subject, accepted = [], parsed = [], refused = [], refusedByParser = [] },
) {
  const { createRegistry, tool } = jest.requireActual(app.path("node_modules/toolshape"));
  let received;
  const spy = tool({ ...subject, output: undefined, execute: (input) => void (received = input) });
  const registry = createRegistry({ tools: { spy } });
  const isPublished = validatorFor(registry.list()[0].inputSchema);

  for (const [sent, expected] of [...accepted.map((value) => [value, value]), ...parsed]) {
    expect({ sent, result: await registry.call("spy", sent) }).toEqual({
      sent,
      result: { content: [] },
    });
    expect(received).toEqual(expected);
    expect({ sent, isPublished: isPublished(sent) }).toEqual({ sent, isPublished: true });
  }
  const feedback = [];
  for (const sent of [...refused, ...refusedByParser]) {
    const { isError, content } = await registry.call("spy", sent);
    expect({ sent, isError, isPublished: isPublished(sent) }).toEqual({
      sent,
      isError: true,
      isPublished: !refused.includes(sent),
    });
    feedback.push(
      `${JSON.stringify(sent)}\n${content[0].text.replace("Invalid arguments:\n", "")}`,
    );
  }
  return feedback;
}

async function runFixture(app, group, name) {
  const { createRegistry } = jest.requireActual(app.path("node_modules/toolshape"));
  const exported = jest.requireActual(app.path(`out/${group}/${name}.js`));
  const tools = Object.fromEntries(
    Object.entries<object>(exported).filter(([, value]) => "execute" in value),
  );
  const registry = createRegistry({ tools });
  const results = [];
  for (const { name: toolName, outputSchema } of group === "output" ? registry.list() : []) {
    const result = await registry.call(toolName);
    if (outputSchema && !result.isError)
      expect(validatorFor(outputSchema)(result.structuredContent)).toBe(true);
    results.push(`${toolName}: ${JSON.stringify(result)}`);
  }
  return {
    published: registry.list().map((listed) => JSON.stringify(listed)),
    feedback: exported.subject ? await checkSamples(app, exported) : [],
    results,
  };
}

let app, plans;
beforeAll(() => ({ app, plans } = install("6")));

describe.each(Object.keys(GROUPS))("%s", (group) => {
  let built;
  beforeAll(() => (built = app.run("tspc", "-p", configOf(group))));

  test.each(namesIn(group))("%s", async (name) => {
    const { emitted, notes, warnings, errors } = plans[group][namesIn(group).indexOf(name)];
    let sections = { errors };
    if (errors.length === 0) {
      expect(built.output).not.toMatch(new RegExp(`src/${group}/${name}\\.ts.*: error`));
      sections = { emitted, notes, warnings, ...(await runFixture(app, group, name)) };
    } else {
      expect(built.status).not.toBe(0);
      for (const error of errors) expect(built.output).toContain(error.split("\n")[0]);
      expect(app.read(`out/${group}/${name}.js`)).toContain(
        'throw new Error("toolshape error TS91',
      );
    }
    const golden = Object.entries<string[]>(sections)
      .filter(([, entries]) => entries.length > 0)
      .map(
        ([title, entries]) =>
          `# ${title}\n\n${entries.map((entry) => entry.trimEnd()).join("\n\n")}\n`,
      )
      .join("\n");
    const goldenPath = path.join(FIXTURES, group, `${name}.golden`);
    if (process.env.UPDATE_GOLDENS) fs.writeFileSync(goldenPath, golden);
    expect(golden).toBe(fs.readFileSync(goldenPath, "utf8"));
  });
});

test.each<Version>(["7", ...inMatrix("5.9")])("TypeScript %s gives the same bytes", (version) => {
  expect(install(version).plans).toEqual(plans);
});

test("TypeScript 7 refuses an unpaired surrogate, which it would misread", () => {
  const source = `import { tool } from "toolshape";
    tool((input: { literal: "\\ud800"; template: \`\\udc00\${string}\`; "\\ud800": 1 }) => 1);`;
  const app = new Consumer({ "tsconfig.json": tsconfig(), "src/a.ts": source }, "7");
  expect(app.run("toolshape", "check").output.match(/error TS91012/g)).toHaveLength(3);
});

/** A test of its own has each of these. */
const ELSEWHERE = [91012];

test("every error code has a golden and an entry in the docs", () => {
  const goldens = Object.keys(GROUPS).flatMap((group) =>
    namesIn(group).map((name) =>
      fs.readFileSync(path.join(FIXTURES, group, `${name}.golden`), "utf8"),
    ),
  );
  // These need a project or a command of their own, and have a snapshot beside the test that has one.
  const snapshots = ["tspc", "cli"].map((name) =>
    fs.readFileSync(path.join(REPO, `test/hosts/__snapshots__/${name}.test.ts.snap`), "utf8"),
  );
  const docs = fs.readFileSync(path.join(REPO, "docs/errors.md"), "utf8");
  const makers = [...Object.values(faults), ...Object.values(callFaults)];
  for (const { code } of [...makers.map((make) => make("", [])), { code: 91303 }]) {
    const isShown = [...goldens, ...snapshots].some((text) => text.includes(`TS${code}`));
    expect({ code, isShown: isShown || ELSEWHERE.includes(code) }).toEqual({ code, isShown: true });
    expect(docs).toContain(`### TS${code}`);
  }
});
