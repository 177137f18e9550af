// JavaScript that a released transformer emitted must run on every later runtime.
import fs from "node:fs";
import path from "node:path";
import * as runtime from "../../runtime/index.js";
import { validatorFor } from "../support/ajv.js";
import { REPO } from "../support/repo.js";

function load(name) {
  const exported = {};
  new Function(
    "exports",
    "require",
    fs.readFileSync(path.join(REPO, "test/formats", name), "utf8"),
  )(exported, () => runtime);
  return exported;
}

describe("format 1", () => {
  const { echo, either, dates } = load("1.cjs");
  const registry = runtime.createRegistry({ tools: { echo, either } });
  const [listed, listedEither] = registry.list();
  const whole = {
    ...{ text: "a/", count: 4, flag: null, nothing: null, anything: [{}], choice: "b", numbers: 2 },
    ...{
      list: ["a", 1],
      set: ["a", "b"],
      pair: ["a"],
      spread: ["a", 1, 2, true],
      email: "a@example.com",
    },
    ...{
      at: "2030-01-31T09:30:00.000Z",
      counts: { a: 1 },
      open: { a: "b" },
      prefixed: { "x-a": 1 },
    },
    ...{ tagged: { by: "a", a: 1 }, overlapping: { id: 1, note: "n" }, next: { text: "a" } },
  };

  test("takes and returns a whole value", async () => {
    const sent = { ...whole, open: { a: "b", token: "t" }, unknown: 1 };
    expect((await registry.call("echo", sent)).structuredContent).toEqual(whole);
    expect(
      [listed.inputSchema, listed.outputSchema].map((schema) => validatorFor(schema)(whole)),
    ).toEqual([true, true]);
    expect(listed).toMatchObject({
      title: "Echo",
      description: "Echo it.",
      annotations: { readOnlyHint: true },
    });
  });

  test.each(
    Object.entries({
      ...{
        text: "b",
        count: 3,
        flag: 0,
        nothing: 0,
        banned: 1,
        choice: "c",
        numbers: 3,
        list: [],
        set: ["a", "a"],
      },
      ...{
        pair: [],
        spread: ["a", 1],
        email: "a",
        at: "soon",
        counts: { a: "1" },
        open: { a: 1 },
        prefixed: { y: 1 },
      },
      ...{ tagged: { by: "a" }, overlapping: { id: 1, note: 1 }, next: {} },
    }),
  )("refuses a wrong %s", async (key, value) => {
    expect((await registry.call("echo", { ...whole, [key]: value })).content[0].text).toMatch(
      new RegExp(`^Invalid arguments:\n- ${key}`),
    );
  });

  test("has its root union and its schemaOf", async () => {
    expect(Object.keys(listedEither.inputSchema.properties)).toEqual(["a", "b"]);
    expect((await registry.call("either", { b: 2 })).content[0].text).toBe('{"b":2}');
    expect(dates.parse([whole.at])).toEqual([new Date(whole.at)]);
  });
});

describe("format 2", () => {
  const { echo, say, desk, named } = load("2.cjs");
  const registry = runtime.createRegistry({ tools: { echo, say, ...desk, ...named } });
  const [listed, , listedMove] = registry.list();
  const call = async (name, args) => {
    const result = await registry.call(name, args, { locals: { user: "guest" } });
    return result.structuredContent ?? result.content[0].text;
  };
  const whole = {
    ...{ link: "../a?b", data: "AA==", size: "1e3px", version: "v1-a" },
    ...{ byEmail: { "a@example.com": 1 }, prefixed: { "x-a": 1 } },
  };

  test("takes and returns a whole value", async () => {
    expect([await call("echo", whole), await call("say", {})]).toEqual([whole, "text"]);
    expect(
      [listed.inputSchema, listed.outputSchema].map((schema) => validatorFor(schema)(whole)),
    ).toEqual([true, true]);
  });

  test.each(
    Object.entries({
      link: "a b",
      data: "A",
      size: "px",
      version: "v1.5-a",
      byEmail: { a: 1 },
      prefixed: { y: 1 },
    }),
  )("refuses a wrong %s", async (key, value) => {
    expect(await call("echo", { ...whole, [key]: value })).toMatch(
      new RegExp(`^Invalid arguments:\n- ${key}`),
    );
  });

  test("has the tools of a service", async () => {
    expect(listedMove).toMatchObject({
      name: "move",
      title: "Move",
      annotations: { destructiveHint: true },
    });
    expect(await call("move", { id: "a", notes: ["n"] })).toEqual([
      "desk",
      "a",
      "guest",
      null,
      ["n"],
    ]);
    expect(await call("move", { id: "a", position: 0.5 })).toContain("position");
    expect(await call("find", { text: "t" })).toEqual(["t", false]);
    expect(await call("add", { b: 1, a: 2 })).toBe(3);
  });
});
