// What has changed between two tool lists, and which of it can break a client.

import type { JsonSchema, ToolAnnotations, ToolMetadata } from "../base/descriptor.js";
import type { Direction, Node } from "../schema/node.js";
import { fromAnySchema, type ToFields } from "../schema/reading/any-schema.js";
import { constraintsIn } from "./constraints.js";
import { LazyFields } from "./lazy-fields.js";
import { withRootUnion } from "./root-union.js";
import type { Finding } from "./step.js";
import { NOT_KNOWN, shown } from "./summary.js";
import { compareTrees } from "./trees.js";
import { createIsUnchanged, isEqual } from "./unchanged.js";

export { NOT_KNOWN };

export interface ListedTool extends ToolMetadata {
  readonly name: string;
  readonly inputSchema: JsonSchema;
  readonly outputSchema?: JsonSchema | undefined;
}

export interface Change extends Finding {
  readonly tool: string;
}

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] as const;

/** A tool that does not say is taken to be destructive, unless it is read-only. */
function mayDestroy({ readOnlyHint, destructiveHint }: ToolAnnotations): boolean {
  return readOnlyHint !== true && destructiveHint !== false;
}

function compareHints(before: ToolAnnotations, after: ToolAnnotations): Finding[] {
  return HINTS.filter((hint) => before[hint] !== after[hint]).map((hint) => {
    let harm: string | undefined;
    if (hint === "readOnlyHint" && before[hint] === true) harm = "is no longer read-only";
    const isNowHarmful = after[hint] === true || (mayDestroy(after) && !mayDestroy(before));
    if (hint === "destructiveHint" && isNowHarmful) harm = "has become destructive";
    const values = `was ${shown(before[hint])}; is ${shown(after[hint])}`;
    const message = harm ? `${harm}: ${values}` : values;
    return { path: `annotations.${hint}`, breaking: harm !== undefined, message };
  });
}

const lazily: ToFields = (schemas, read, required) => new LazyFields(schemas, read, required);

function treeOf(schema: JsonSchema, direction: Direction): Node {
  if (direction === "output") return fromAnySchema(schema, lazily);
  // That is how many servers list a tool that takes nothing. It does not invite keys.
  const isBare = Object.keys(constraintsIn(schema)).join() === "type";
  return withRootUnion(fromAnySchema(isBare ? { ...schema, properties: {} } : schema, lazily));
}

function compareSchemas(
  before: JsonSchema | undefined,
  after: JsonSchema | undefined,
  direction: Direction,
): Finding[] {
  const whole = (breaking: boolean, message: string): Finding[] => [
    { path: direction, breaking, message },
  ];
  if (!before) return after ? whole(false, "now has a schema") : [];
  if (!after) return whole(true, "no longer has a schema");
  try {
    if (isEqual(before, after)) return [];
    const [sent, taken] = direction === "input" ? [before, after] : [after, before];
    const isUnchanged = createIsUnchanged(sent, taken);
    return compareTrees(treeOf(sent, direction), treeOf(taken, direction), direction, isUnchanged);
  } catch (error) {
    // One schema that is malformed or out of bounds does not hide the changes to the others.
    return whole(true, `has changed, and cannot be compared: ${(error as Error).message}`);
  }
}

function compareTools(before: ListedTool | undefined, after: ListedTool | undefined): Finding[] {
  if (!before) return [{ path: "", breaking: false, message: "is new" }];
  if (!after) return [{ path: "", breaking: true, message: "is gone" }];
  const prose = (["title", "description"] as const).filter((key) => before[key] !== after[key]);
  return [
    ...compareSchemas(before.inputSchema, after.inputSchema, "input"),
    ...compareSchemas(before.outputSchema, after.outputSchema, "output"),
    ...compareHints(before.annotations ?? {}, after.annotations ?? {}),
    ...prose.map((key) => ({ path: "", breaking: false, message: `has another ${key}` })),
  ];
}

function byName(tools: readonly ListedTool[]): Map<string, ListedTool[]> {
  const groups = new Map<string, ListedTool[]>();
  for (const tool of tools) {
    const group = groups.get(tool.name) ?? [];
    group.push(tool);
    groups.set(tool.name, group);
  }
  return groups;
}

/** Grouped by tool. Tools with a breaking change come first, and so do those changes. */
export function diffTools(before: readonly ListedTool[], after: readonly ListedTool[]): Change[] {
  const [was, is] = [byName(before), byName(after)];
  const breakingFirst = (a?: Finding, b?: Finding): number =>
    Number(b?.breaking ?? false) - Number(a?.breaking ?? false);
  const groups = [...new Set([...was.keys(), ...is.keys()])].sort().map((tool) => {
    // A project with several servers may use a name twice. Those are paired in their order.
    const [olds, news] = [was.get(tool) ?? [], is.get(tool) ?? []];
    const longer = olds.length > news.length ? olds : news;
    const findings = longer.flatMap((_, at) => compareTools(olds[at], news[at]));
    return findings.sort(breakingFirst).map((finding) => ({ tool, ...finding }));
  });
  return groups.sort(([a], [b]) => breakingFirst(a, b)).flat();
}
