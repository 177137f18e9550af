import type { Registry, ToolDescriptor } from "../../../runtime/index.js";
import { forAnthropic, forGemini, forOpenAI } from "../../../runtime/providers/index.js";
import type { ProviderNote } from "../../../runtime/providers/index.js";
import { SetupError } from "../../model/options.js";
import type { Inference } from "../../model/plan.js";
import { hasKnownInput, publish } from "./publish.js";
import { counted, paint } from "./terminal.js";

const ADAPTERS: Record<string, (registry: Registry) => { notes: ProviderNote[] }> = {
  openai: (registry) => forOpenAI(registry, { strict: true }),
  anthropic: (registry) => forAnthropic(registry, { strict: true }),
  gemini: forGemini,
};

/** Each tool is taken alone, since which of them share a registry is known only at run time. */
export function reportFor(target: string): (tools: Inference[]) => string {
  const adapt = Object.hasOwn(ADAPTERS, target) ? ADAPTERS[target] : undefined;
  if (!adapt)
    throw new SetupError(
      `--target is one of ${Object.keys(ADAPTERS).join(", ")}, not "${target}".`,
    );

  function notesOn(tool: Inference): string[] {
    // A name such as "(unnamed)" is not the one that a registry will give it.
    const name = /^[\w.-]+$/.test(tool.name) ? tool.name : "tool";
    const { notes } = adapt!({
      list: () => [{ ...publish(tool), name } as ToolDescriptor],
      call: () => Promise.reject(new Error("No tool is called at build time.")),
    });
    return notes.map(
      ({ path, message }) => `${paint("bold", tool.name)}${path && `, at ${path}`}: ${message}`,
    );
  }

  return (tools) => {
    const inferred = tools.filter(hasKnownInput);
    const lines = inferred.flatMap(notesOn);
    const explicit = tools.length - inferred.length;
    const unchecked = explicit > 0 ? ` Not checked: ${counted(explicit, "explicit input")}.` : "";
    return [...lines, `${counted(lines.length, "note")} for ${target}.${unchecked}`].join("\n");
  };
}
