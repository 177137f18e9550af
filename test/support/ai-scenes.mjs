// Runs in a consumer, on whichever `ai` it has, and prints what happened in each scene.
import * as ai from "ai";
import * as mocks from "ai/test";
import { toAiTools } from "toolshape/ai";
import { log, registry } from "./out/tools.js";

const isSeven = "MockLanguageModelV4" in mocks;
const Model = isSeven ? mocks.MockLanguageModelV4 : mocks.MockLanguageModelV3;
const warnings = [];
globalThis.AI_SDK_LOG_WARNINGS = (logged) => warnings.push(...logged.warnings);

function modelCalling(...calls) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const end = { finishReason: { unified: "tool-calls" }, usage };
  const content = calls.map(([toolName, input], index) => {
    return { type: "tool-call", toolCallId: `c${index}`, toolName, input: JSON.stringify(input) };
  });
  return new Model({
    doGenerate: async () => ({ content: content.splice(0), ...end, warnings: [] }),
    doStream: async () => ({
      stream: ai.simulateReadableStream({
        chunks: [...content.splice(0), { type: "finish", ...end }],
      }),
    }),
  });
}

function approving(answer) {
  const tools = toAiTools(registry, { locals: { user: "ada" } });
  const ask = (input) => (log.push(["asked", input]), answer);
  if (isSeven)
    return {
      tools,
      toolApproval: ({ toolCall }) => (ask(toolCall.input) ? "user-approval" : undefined),
    };
  for (const each of Object.values(tools)) each.needsApproval = ask;
  return { tools };
}

const toldTo = (model) =>
  model.doGenerateCalls
    .at(-1)
    .prompt.at(-1)
    .content.map(({ output }) => output);
const twoSteps = { prompt: "Go.", stopWhen: ai.stepCountIs(2) };
const AT = { at: "2030-01-02T03:04:05+01:00", other: 1 };

const scenes = {
  async order() {
    const model = modelCalling(
      ["shout", { word: "hi" }],
      ["shout", { word: 5 }],
      ["shout", { word: "boom" }],
    );
    const repair = async ({ toolCall }) => (log.push(["repair", toolCall.toolCallId]), null);
    const hook = { [isSeven ? "repairToolCall" : "experimental_repairToolCall"]: repair };
    await ai.generateText({ model, ...twoSteps, ...approving(false), ...hook });
    return toldTo(model).map(({ value }) => value);
  },
  async stream() {
    const model = modelCalling(["shout", { word: "hi" }]);
    await ai.streamText({ model, ...twoSteps, ...approving(false) }).consumeStream();
  },
  async resume() {
    const model = modelCalling(["book", AT], ["shout", { word: "hi" }], ["shout", { word: "hi" }]);
    const first = await ai.generateText({ model, ...twoSteps, ...approving(true) });
    const answers = first.content
      .filter(({ type }) => type === "tool-approval-request")
      .map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: true }));
    const stored = JSON.stringify([
      { role: "user", content: "Go." },
      ...first.response.messages,
      { role: "tool", content: answers },
    ]);
    log.push(["stored"]);
    await ai.generateText({ model, messages: JSON.parse(stored), ...approving(true) });
    return toldTo(model).map(({ value }) => value);
  },
  async images() {
    const model = modelCalling(["draw", {}]);
    await ai.generateText({ model, ...twoSteps, ...approving(false) });
    return toldTo(model)[0].value;
  },
};

const report = {};
for (const [name, scene] of Object.entries(scenes))
  report[name] = { told: await scene(), log: log.splice(0) };
console.log(JSON.stringify({ ...report, warnings }));
