// Runs in a consumer, on whichever `ai` it has, and prints what happened in each scene.
import * as ai from "ai";
import * as mocks from "ai/test";
import { toAiTools } from "toolshape/ai";
import { guarded, log, registry, searched } from "./out/tools.js";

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

/** Three calls: one with no question, one that a person approves, and one that they decline. */
async function confirming(source, toCall, run = ai.generateText) {
  const model = modelCalling(...[["1"], ["1", "2"], ["1", "3"]].map((ids) => toCall({ ids })));
  const first = await run({ model, prompt: "Go.", tools: toAiTools(source) });
  const answers = (await first.content)
    .filter(({ type }) => type === "tool-approval-request")
    .map(({ approvalId, toolCall: { toolCallId } }) => {
      log.push(["requested", toolCallId]);
      return { type: "tool-approval-response", approvalId, approved: toolCallId === "c1" };
    });
  const stored = JSON.stringify([
    { role: "user", content: "Go." },
    ...(await first.response).messages,
    { role: "tool", content: answers },
  ]);
  await (
    await run({ model, messages: JSON.parse(stored), tools: toAiTools(source) })
  ).content;
  const { prompt } = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1);
  const results = prompt.flatMap(({ role, content }) => (role === "tool" ? content : []));
  return Object.fromEntries(
    results.map(({ toolCallId, output }) => [toolCallId, output.value ?? output.type]),
  );
}

const purge = (input) => ["rows_purge", input];

const scenes = {
  confirm: () => confirming(guarded, purge),
  confirmStreamed: () => confirming(guarded, purge, ai.streamText),
  confirmSearched: () =>
    confirming(searched, (input) => ["call_tool", { name: "rows.purge", arguments: input }]),
  async bypass() {
    const model = modelCalling(purge({ ids: ["1", "2"] }));
    const tools = toAiTools(guarded);
    if (!isSeven) tools.rows_purge.needsApproval = false;
    await ai.generateText({ model, ...twoSteps, tools, toolApproval: () => "approved" });
    return toldTo(model).flatMap((output) => output?.value ?? []);
  },
  async defer() {
    try {
      const model = modelCalling(["tool_search", { query: "purge" }]);
      await ai.generateText({ model, ...twoSteps, tools: toAiTools(guarded, { defer: true }) });
      return model.doGenerateCalls.map(({ tools }) => tools.map(({ name }) => name));
    } catch (error) {
      return error.message;
    }
  },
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
