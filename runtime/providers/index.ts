export { forAnthropic } from "./anthropic.js";
export { forGemini } from "./gemini.js";
export { forOpenAI } from "./openai.js";
export type { ProviderNote } from "./toolset.js";
