// One loop for each API: ask, run the calls, append both, and stop when there are no more.
import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GoogleGenAI } from "@google/genai";
import type OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { forAnthropic, forGemini, forOpenAI } from "toolshape/providers";
import { registry, type Locals } from "./tools.js";

export interface Task {
  model: string;
  prompt: string;
  locals: Locals;
}

const MAX_TURNS = 8;
const GAVE_UP = `No answer in ${MAX_TURNS} turns.`;

export async function onOpenAI(client: OpenAI, { model, prompt, locals }: Task): Promise<string> {
  const { tools, answer } = forOpenAI(registry, { strict: true, locals });
  const input: OpenAI.Responses.ResponseInputItem[] = [{ role: "user", content: prompt }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await client.responses.create({ model, input, tools });
    const results = await answer(response);
    if (results.length === 0) return response.output_text;
    input.push(...toResponseInputItems(response.output), ...results);
  }
  return GAVE_UP;
}

export async function onAnthropic(
  client: Anthropic,
  { model, prompt, locals }: Task,
): Promise<string> {
  const { tools, answer } = forAnthropic(registry, { strict: true, locals });
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await client.messages.create({ model, max_tokens: 1024, messages, tools });
    const results = await answer(response);
    if (results.length === 0)
      return response.content.map((block) => (block.type === "text" ? block.text : "")).join("");
    messages.push({ role: "assistant", content: response.content }, ...results);
  }
  return GAVE_UP;
}

export async function onGemini(
  client: GoogleGenAI,
  { model, prompt, locals }: Task,
): Promise<string> {
  const { tools, answer } = forGemini(registry, { locals });
  const contents: Content[] = [{ role: "user", parts: [{ text: prompt }] }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await client.models.generateContent({ model, contents, config: { tools } });
    const results = await answer(response);
    const content = response.candidates?.[0]?.content;
    if (!content || results.length === 0) return response.text ?? "";
    contents.push(content, ...results);
  }
  return GAVE_UP;
}
