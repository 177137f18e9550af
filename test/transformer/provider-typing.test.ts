import { compile } from "../support/in-memory.js";

const SOURCE = `
import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GoogleGenAI } from "@google/genai";
import type OpenAI from "openai";
import { createRegistry, tool, type Registry, type ToolContext } from "toolshape";
import { forAnthropic, forGemini, forOpenAI } from "toolshape/providers";

declare const openai: OpenAI, anthropic: Anthropic, google: GoogleGenAI, model: string, signal: AbortSignal;
declare const input: OpenAI.Responses.ResponseInputItem[], chat: OpenAI.ChatCompletionMessageParam[];
declare const messages: Anthropic.MessageParam[], betaMessages: Anthropic.Beta.BetaMessageParam[], contents: Content[];
const registry = createRegistry({ tools: { t: tool((input: { n: number }) => input.n) } });

const r = forOpenAI(registry), c = forOpenAI(registry, { api: "chat", strict: true });
const a = forAnthropic(registry, { strict: true }), g = forGemini(registry);
input.push(...(await r.answer(await openai.responses.create({ model, input, tools: r.tools }), { signal })));
input.push(...(await r.answer(await openai.responses.stream({ model, input, tools: r.tools }).finalResponse())));
await openai.responses.create({ model, input, tools: [...forOpenAI(registry, { api: "responses" }).tools, { type: "web_search" }] });
chat.push(...(await c.answer(await openai.chat.completions.create({ model, messages: chat, tools: c.tools }))));
chat.push(...(await c.answer(await openai.chat.completions.stream({ model, messages: chat, tools: c.tools }).finalChatCompletion())));
messages.push(...(await a.answer(await anthropic.messages.create({ model, max_tokens: 9, messages, tools: a.tools }))));
messages.push(...(await a.answer(await anthropic.messages.stream({ model, max_tokens: 9, messages, tools: a.tools }).finalMessage())));
betaMessages.push(...(await a.answer(await anthropic.beta.messages.create({ model, max_tokens: 9, messages: betaMessages, tools: a.tools }))));
contents.push(...(await g.answer(await google.models.generateContent({ model, contents, config: { tools: g.tools } }))));
await r.answer({ output: [{ type: "function_call", call_id: "a", name: "t", arguments: "{}" }] });

// @ts-expect-error: Chat's tools
await openai.responses.create({ model, input, tools: c.tools });
// @ts-expect-error: Chat's answers
messages.push(...(await c.answer({ choices: [] })));
// @ts-expect-error: a Chat response
await r.answer(await openai.chat.completions.create({ model, messages: chat }));
// @ts-expect-error: Gemini has no strict mode
forGemini(registry, { strict: true });

await openai.responses.create({ model, input, tools: forOpenAI(registry, { defer: true }).tools });
const later = forAnthropic(registry, { defer: ["t"], strict: true, approve: async ({ name, question }) => name < question });
messages.push(...(await later.answer(await anthropic.messages.create({ model, max_tokens: 9, messages, tools: later.tools }))));
await anthropic.beta.messages.create({ model, max_tokens: 9, messages: betaMessages, tools: later.tools });
const firstKeys: unknown[] = [r.tools[0]?.parameters, a.tools[0]?.input_schema];
forGemini(registry, { approve: () => true });
// @ts-expect-error: the search tool has no name
forOpenAI(registry, { defer: true }).tools[0]?.name;
// @ts-expect-error: Gemini has no tool search
forGemini(registry, { defer: true });

const wrapper: Registry = { list: () => registry.list(), call: (name, args) => registry.call(name, args) };
forOpenAI(wrapper, { locals: { any: 1 } });
forGemini({ list: () => registry.list(), call: (name: string, args?: unknown) => registry.call(name, args) });

const mine = createRegistry({ tools: { me: tool((_: {}, { locals }: ToolContext<{ user: string }>) => locals.user) } });
const locals = { user: "Ada" };
await openai.chat.completions.create({ model, messages: chat, tools: forOpenAI(mine, { api: "chat", locals }).tools });
forAnthropic(mine, { locals });
forGemini(mine, { locals });
// @ts-expect-error: no locals
forOpenAI(mine);
// @ts-expect-error: no locals
forAnthropic(mine, { strict: true });
// @ts-expect-error: the wrong locals
forGemini(mine, { locals: { user: 1 } });`;

test.each([{}, { exactOptionalPropertyTypes: true }])(
  "tools and answers fit each SDK's types with no cast, and locals are demanded, with %j",
  (options) => expect(compile(SOURCE, options).typeErrors()).toEqual([]),
);
