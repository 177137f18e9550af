// What tools cost a model, which is sent their names, descriptions and inputs with every request.

import { toDocument } from "../../../runtime/schema/json-schema.js";
import { leavesOf, type Node } from "../../../runtime/schema/node.js";
import type { Inference } from "../../model/plan.js";
import type { Problem } from "../../model/problems.js";
import { catalogToolOf, publish, type Published } from "./publish.js";
import { counted } from "./terminal.js";

/** The usual rule of thumb. Each model has a tokenizer of its own. */
const BYTES_PER_TOKEN = 4;
const HEAVY_BYTES = 20_000;
const HEAVY_TOOL = 91404;
const KEYS_NAMED = 3;

export function bytesOf(json: unknown): number {
  return Buffer.byteLength(JSON.stringify(json));
}

function bytesSent(tools: readonly Published[]): number {
  return tools.reduce(
    (sum, { name, description, inputSchema }) => sum + bytesOf({ name, description, inputSchema }),
    0,
  );
}

export function tokensOf(tools: readonly Published[]): number {
  return Math.ceil(bytesSent(tools) / BYTES_PER_TOKEN);
}

export function sizeOf(tools: readonly Published[]): string {
  const unknown = tools.filter(({ inputSchema }) => !inputSchema).length;
  const rest = unknown > 0 ? `, plus ${counted(unknown, "explicit input")}` : "";
  return `${counted(bytesSent(tools), "byte")}, about ${counted(tokensOf(tools), "token")}${rest}`;
}

/** Each key is weighed with the definitions that it uses, so keys that share one both count it. */
function heaviestKeys(input: Node): [key: string, bytes: number][] {
  const weights = new Map<string, number>();
  for (const member of leavesOf(input)) {
    if (member.kind !== "object") continue;
    for (const [key, field] of member.fields)
      weights.set(key, Math.max(weights.get(key) ?? 0, bytesOf(toDocument(field))));
  }
  return [...weights].sort(([, a], [, b]) => b - a).slice(0, KEYS_NAMED);
}

export function sizeWarnings(inference: Inference): Problem[] {
  if (inference.kind !== "tool" || inference.problems.length > 0) return [];
  const built = catalogToolOf(inference);
  const published = [publish(inference, built)];
  if (bytesSent(published) <= HEAVY_BYTES) return [];
  const keys = heaviestKeys(built.input()).map(
    ([key, bytes]) => `${JSON.stringify(key)} (${counted(bytes, "byte")})`,
  );
  const heaviest = keys.length > 0 ? ` Its heaviest keys are ${keys.join(", ")}.` : "";
  const message =
    `Tool "${inference.name}": it takes ${sizeOf(published)}, in every request.${heaviest} ` +
    "List what a model does not need in omit, shorten its prose, or serve it with toolshape/search.";
  return [{ code: HEAVY_TOOL, message, site: inference.site }];
}
