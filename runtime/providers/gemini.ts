import type { Registry } from "../registry/registry.js";
import type { LocalsArgument } from "../define/types.js";
import { isText, partsOf, PDF, textOf, type Media } from "./content.js";
import { GEMINI } from "./dialects.js";
import type { ObjectSchema } from "./forms.js";
import { refuseDefer } from "./listing.js";
import { createToolset, isFinished, type AdapterOptions, type ProviderTools } from "./toolset.js";

interface Declaration {
  name: string;
  description?: string;
  parametersJsonSchema: ObjectSchema;
}

interface FunctionCall {
  id?: string;
  name?: string;
  args?: unknown;
  /** These two mark a piece of a streamed call. */
  willContinue?: boolean;
  partialArgs?: readonly unknown[];
}

interface Candidate {
  content?: { parts?: readonly { functionCall?: FunctionCall }[] };
  finishReason?: string;
}

interface FunctionResponse {
  id?: string;
  name: string;
  response: { output: string } | { error: string };
  parts?: { inlineData: Media }[];
}

export type GeminiTools = ProviderTools<
  { functionDeclarations: Declaration[] },
  { candidates?: readonly Candidate[] },
  { role: "user"; parts: { functionResponse: FunctionResponse }[] }
>;

const FINISHED = ["STOP"];
const MEDIA = ["image/png", "image/jpeg", "image/webp", PDF];

/** A registry's tools for Gemini's `generateContent`. */
export function forGemini<Locals = unknown>(
  registry: Registry<Locals>,
  ...[options]: LocalsArgument<NoInfer<Locals>, AdapterOptions>
): GeminiTools {
  refuseDefer(options, "Gemini");
  const { offers, notes, run } = createToolset(registry as Registry, options ?? {}, {
    dialect: GEMINI,
  });
  const declarations = offers.map(({ label, schema }) => ({
    ...label,
    parametersJsonSchema: schema,
  }));
  return {
    tools: declarations.length > 0 ? [{ functionDeclarations: declarations }] : [],
    notes,
    async answer({ candidates }, answerOptions) {
      const { content, finishReason } = candidates?.[0] ?? {};
      const calls = (content?.parts ?? []).flatMap(({ functionCall }) => {
        if (!functionCall) return [];
        const { id, name = "", args, willContinue, partialArgs } = functionCall;
        const isWhole = !willContinue && !partialArgs?.length;
        return { id, name, args, isFinished: isWhole && isFinished(finishReason, FINISHED) };
      });
      const parts = (await run(calls, answerOptions)).map(([{ id, name }, result]) => {
        const all = partsOf(result, MEDIA);
        const media = all.flatMap((part) => (isText(part) ? [] : { inlineData: part }));
        // Always text, since Gemini reads a `$ref` key in a result's data as a reference.
        const response = result.isError ? { error: textOf(all) } : { output: textOf(all) };
        return {
          functionResponse: {
            ...(id && { id }),
            name,
            response,
            ...(media.length > 0 && { parts: media }),
          },
        };
      });
      return parts.length > 0 ? [{ role: "user", parts }] : [];
    },
  };
}
