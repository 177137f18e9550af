// Which calls of a response run: only finished ones, and only ours.
import { z } from "zod";
import { single } from "../support/calls.js";
import { APIS } from "./clients.js";

const RESPONSES = {
  responses: (status, call = {}) => ({
    status,
    output: [{ type: "function_call", call_id: "a", name: "t", arguments: "{}", ...call }],
  }),
  chat: (finish_reason) => ({
    choices: [{ ...APIS.chat.reply([{ id: "a", name: "t", args: {} }]).choices[0], finish_reason }],
  }),
  anthropic: (stop_reason, call = {}) => ({
    stop_reason,
    content: [{ type: "tool_use", id: "a", name: "t", input: {}, ...call }],
  }),
  gemini: (finishReason, call = {}) => ({
    candidates: [{ finishReason, content: { parts: [{ functionCall: { name: "t", ...call } }] } }],
  }),
};

async function answerTo(api, response) {
  const execute = jest.fn(() => "ran");
  const { registry } = single({ input: { dryRun: z.boolean().optional() }, execute });
  const answers = await APIS[api].adapt(registry).answer(response);
  return { answers, text: JSON.stringify(answers), runs: execute.mock.calls.length };
}

const NOT_RUN = { runs: 0, text: expect.stringContaining("Send it again") };

describe.each([
  ["responses", ["completed"], ["incomplete", "failed", "cancelled", "in_progress", "queued"]],
  ["chat", ["tool_calls", "stop"], ["length", "content_filter"]],
  [
    "anthropic",
    ["tool_use", "end_turn"],
    ["max_tokens", "refusal", "pause_turn", "stop_sequence", "schema_enforcement_failed"],
  ],
  ["gemini", ["STOP"], ["MAX_TOKENS", "SAFETY", "UNEXPECTED_TOOL_CALL"]],
])("%s", (api, finished, unfinished) => {
  test.each([...finished, undefined, null])("a call runs under %s", async (state) => {
    expect(await answerTo(api, RESPONSES[api](state))).toMatchObject({ runs: 1 });
  });

  test.each([...unfinished, "new_state"])("a call is refused under %s", async (state) => {
    expect(await answerTo(api, RESPONSES[api](state))).toMatchObject(NOT_RUN);
  });
});

test.each([
  ["responses", "completed", { status: "in_progress" }],
  ["responses", "completed", { status: "incomplete" }],
  ["gemini", "STOP", { willContinue: true }],
  ["gemini", "STOP", { partialArgs: [{ jsonPath: "$.dryRun", boolValue: true }] }],
])("%s: under %s, a call with %j is refused", async (api, state, call) => {
  expect(await answerTo(api, RESPONSES[api](state, call))).toMatchObject(NOT_RUN);
});

test("a call before a fallback block is refused, and one after it runs", async () => {
  const [use] = RESPONSES.anthropic("tool_use").content;
  const content = [use, { type: "fallback" }, { ...use, id: "b" }];
  const { answers, runs } = await answerTo("anthropic", { stop_reason: "tool_use", content });
  expect(runs).toBe(1);
  expect(answers[0].content).toMatchObject([{ is_error: true }, { content: "ran" }]);
});

test.each([
  ["responses", { namespace: "billing" }],
  ["anthropic", { toolset_name: "browser" }],
])("%s: a call with %j is passed over", async (api, call) => {
  const response = RESPONSES[api](undefined, call);
  expect(await answerTo(api, response)).toMatchObject({ runs: 0, answers: [] });
});

test("a call's caller is copied to its result", async () => {
  const caller = { type: "program", caller_id: "p" };
  const { answers } = await answerTo("responses", RESPONSES.responses("completed", { caller }));
  expect(answers).toEqual([{ type: "function_call_output", call_id: "a", output: "ran", caller }]);
});
