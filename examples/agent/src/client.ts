// Runs the three loops through each provider's real client, with no network and no key.
// For a live model, leave out `fetch`, and give your key and the model's name.
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { onAnthropic, onGemini, onOpenAI } from "./agents.js";
import * as standIn from "./stand-in.js";

const apiKey = "stand-in";
const task = {
  model: "stand-in",
  prompt: "A table for as many of the 14 of us as you can seat, with two soups ready.",
  locals: { guest: "guest-17" },
};

console.log("OpenAI");
console.log(await onOpenAI(new OpenAI({ apiKey, fetch: standIn.openai }), task));

console.log("\nAnthropic");
console.log(await onAnthropic(new Anthropic({ apiKey, fetch: standIn.anthropic }), task));

console.log("\nGemini");
const httpOptions = { fetch: standIn.gemini };
console.log(await onGemini(new GoogleGenAI({ apiKey, vertexai: false, httpOptions }), task));
