import * as sdk from "@modelcontextprotocol/server";
import { z } from "zod";
import { schemaOf, tool, ToolError } from "../../runtime/index.js";
import { createServer } from "../../runtime/mcp/index.js";
import { PRIVATE_FAILURE } from "../support/calls.js";
import { answerOf, callOf, ERAS, INFO, post, send } from "./support.js";

const onError = jest.fn();
let thrown;
function fail() {
  throw thrown;
}
const argsSchema = schemaOf({
  format: 2,
  input: (z) =>
    z.object({
      days: z.number(),
      brief: z.boolean().optional(),
      code: z.string().optional(),
      limit: z.union([z.number(), z.literal("all")]).optional(),
      either: z.union([z.number(), z.string()]).optional(),
    }),
});
const echo = (args) => ({
  messages: [{ role: "user", content: { type: "text", text: JSON.stringify(args) } }],
});

const server = createServer({
  ...{ ...INFO, onError, tools: { fail: tool(fail) } },
  extend(mcp) {
    mcp.registerPrompt("report", { argsSchema }, echo);
    mcp.registerPrompt("shaped", { argsSchema: { days: z.number() } }, echo);
    const dish = sdk.completable(z.string(), fail);
    mcp.registerPrompt("pair", { argsSchema: z.object({ dish }) }, fail);
    mcp.registerPrompt("picky", { argsSchema: z.object({}).refine(async () => fail()) }, echo);
    const template = new sdk.ResourceTemplate("app://{id}", { list: fail, complete: { id: fail } });
    mcp.registerResource("row", template, {}, async () => fail());
  },
});

beforeEach(() => onError.mockClear());

describe.each(ERAS)("for a %s client", (era) => {
  const ask = (method, params) => answerOf(send(server, post(era, method, params)));
  const completing = (ref, name) => ["completion/complete", { ref, argument: { name, value: "" } }];

  describe.each([
    ["prompts/get", { name: "pair", arguments: { dish: "a" } }],
    ["prompts/get", { name: "picky" }],
    ["resources/read", { uri: "app://1" }],
    ["resources/list", {}],
    completing({ type: "ref/prompt", name: "pair" }, "dish"),
    completing({ type: "ref/resource", uri: "app://{id}" }, "id"),
  ])("%s %j", (method, params) => {
    test("keeps what is thrown private", async () => {
      const errors = [
        Object.assign(new Error("secret"), { code: -32602, data: "secret" }),
        new sdk.ProtocolError(-32603, "secret"),
        undefined,
      ];
      for (thrown of errors) {
        const { error } = await ask(method, params);
        expect(error).toEqual({ code: -32603, message: "The request failed" });
      }
      expect(onError.mock.calls).toEqual(errors.map((error) => [error, { toolName: method }]));
    });

    test("passes on what is meant for the client", async () => {
      thrown = new ToolError("Closed today.", { cause: "secret" });
      expect((await ask(method, params)).error).toEqual({ code: -32603, message: "Closed today." });
      thrown = new sdk.ResourceNotFoundError("app://1");
      expect((await ask(method, params)).error.message).toContain("app://1");
      expect(onError).not.toHaveBeenCalled();
    });
  });

  test("the SDK's own refusals stand", async () => {
    expect((await ask("prompts/get", { name: "absent" })).error.message).toContain("not found");
    expect((await ask("resources/subscribe", { uri: "app://1" })).error.code).toBe(-32601);
    expect(onError).not.toHaveBeenCalled();
  });

  test("a prompt's numbers and booleans are read from their text", async () => {
    const get = async (name, args) => {
      const { result, error } = await ask("prompts/get", { name, arguments: args });
      return error?.code ?? JSON.parse(result.messages[0].content.text);
    };
    const sent = { days: "-1.5e1", brief: "false", code: "7", limit: "3", either: "3" };
    expect(await get("report", sent)).toEqual({ ...sent, days: -15, brief: false, limit: 3 });
    expect(await get("report", { days: "0", limit: "all" })).toEqual({ days: 0, limit: "all" });
    expect(await get("shaped", { days: "7" })).toEqual({ days: 7 });
    for (const days of ["", "7 days", "0x10", "true", "1e999"])
      expect(await get("report", { days })).toBe(-32602);
    const { result } = await ask("prompts/list");
    expect(result.prompts[0].arguments[0]).toEqual({ name: "days", required: true });
  });
});

test("the author is told that a current client has no error for URL elicitation", async () => {
  thrown = new sdk.UrlElicitationRequiredError([]);
  expect((await answerOf(send(server, callOf("modern", "fail")))).result).toMatchObject(
    PRIVATE_FAILURE,
  );
  await answerOf(send(server, post("modern", "resources/read", { uri: "app://1" })));
  const told = onError.mock.calls.map(([{ message }]) => message);
  expect(told).toEqual([expect.stringMatching("elicitUrl"), expect.stringMatching("elicitUrl")]);
});
