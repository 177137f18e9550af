// Each API through its real client, on a `fetch` that plays the model and reaches no network.
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { forAnthropic, forGemini, forOpenAI } from "../../runtime/providers/index.js";

const [model, apiKey, baseURL] = ["mock", "mock", "http://mock.invalid"];
const json = (args) => (typeof args === "string" ? args : JSON.stringify(args));

export const APIS = {
  responses: {
    adapt: forOpenAI,
    declared: (tools) => tools.map((each) => ({ ...each, schema: each.parameters })),
    reply: (calls) => ({
      object: "response",
      output: [
        { type: "reasoning", id: "r", summary: [] },
        { type: "custom_tool_call", call_id: "other", name: "other", input: "" },
        ...calls.map(({ id, name, args }) => ({
          type: "function_call",
          id: `item_${id}`,
          call_id: id,
          name,
          arguments: json(args),
        })),
      ],
    }),
    send: (fetch, tools, input) =>
      new OpenAI({ apiKey, baseURL, fetch }).responses.create({ model, tools, input }),
    results: ({ input }) => input.map(({ call_id, output }) => ({ id: call_id, said: output })),
  },
  chat: {
    adapt: (registry, options) => forOpenAI(registry, { ...options, api: "chat" }),
    declared: (tools) => tools.map(({ function: each }) => ({ ...each, schema: each.parameters })),
    reply: (calls) => {
      const tool_calls = calls.map(({ id, name, args }) => ({
        type: "function",
        id,
        function: { name, arguments: json(args) },
      }));
      return { choices: [{ message: { role: "assistant", ...(calls[0] && { tool_calls }) } }] };
    },
    send: (fetch, tools, messages) =>
      new OpenAI({ apiKey, baseURL, fetch }).chat.completions.create({ model, tools, messages }),
    results: ({ messages }) =>
      messages.map((each) => ({ id: each.tool_call_id, said: each.content })),
  },
  anthropic: {
    adapt: forAnthropic,
    declared: (tools) => tools.map((each) => ({ ...each, schema: each.input_schema })),
    reply: (calls) => ({
      content: [
        { type: "server_tool_use", id: "other", name: "web_search", input: {} },
        ...calls.map(({ args, ...call }) => ({ type: "tool_use", ...call, input: args })),
      ],
    }),
    send: (fetch, tools, messages) =>
      new Anthropic({ apiKey, baseURL, fetch }).messages.create({
        model,
        max_tokens: 9,
        tools,
        messages,
      }),
    results: ({ messages: [{ content }] }) =>
      content.map((each) => ({
        id: each.tool_use_id,
        said: each.content,
        isError: !!each.is_error,
      })),
  },
  gemini: {
    adapt: forGemini,
    declared: (tools) =>
      tools
        .flatMap((each) => each.functionDeclarations)
        .map((each) => ({ ...each, schema: each.parametersJsonSchema })),
    reply: (calls) => {
      const parts = [{ text: "Well." }, ...calls.map((functionCall) => ({ functionCall }))];
      return { candidates: [{ content: { role: "model", parts } }] };
    },
    send: (fetch, tools, contents) =>
      new GoogleGenAI({
        apiKey,
        vertexai: false,
        httpOptions: { baseUrl: baseURL, fetch },
      }).models.generateContent({ model, contents, config: { tools } }),
    results: ({ contents: [{ parts }] }) =>
      parts.map(({ functionResponse: { response, ...rest } }) => ({
        ...rest,
        said: response.output ?? response.error,
        isError: "error" in response,
      })),
  },
};

export function connect(api, registry, options?) {
  const { adapt, declared, reply, send, results } = APIS[api];
  const adapter = adapt(registry, options);

  /** The model makes these [name, arguments] calls. Gives the results, as the next request has them. */
  async function ask(pairs, answerOptions?) {
    const calls = pairs.map(([name, args], index) => ({ id: `call_${index}`, name, args }));
    let request;
    const fetch = async (_url, { body }) => {
      request = JSON.parse(body);
      return Response.json(reply(calls));
    };
    const opening = api === "gemini" ? "Go." : [{ role: "user", content: "Go." }];
    const response = await send(fetch, adapter.tools, opening);
    expect(request.tools).toEqual(adapter.tools);
    const answers = await adapter.answer(response, answerOptions);
    if (answers.length === 0) return [];
    await send(fetch, adapter.tools, answers);
    expect(results(request).map(({ id }) => id)).toEqual(calls.map(({ id }) => id));
    return results(request);
  }
  return { ...adapter, declared: declared(adapter.tools), ask };
}
