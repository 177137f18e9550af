// Runs a tool's emitted argument, and none of the user's code, on the real runtime.

import { runInThisContext } from "node:vm";
import { createRegistry, tool, type ToolDescriptor } from "../../../runtime/index.js";
import type { CatalogTool } from "../../../runtime/registry/catalog.js";
import { catalogOf } from "../../../runtime/registry/registry.js";
import { argumentText } from "../../emit/argument.js";
import type { Inference } from "../../model/plan.js";
import { alternativesOf } from "../../model/shape.js";
import { RUN_TIME_ONLY } from "./diff-lists.js";

/** An input that is the user's own schema has no `inputSchema` before run time. */
export type Published = Partial<ToolDescriptor>;

/** A Standard Schema that takes the place of the user's, and says only that it does. */
function standIn(name: string | undefined, json: object = {}): object {
  const describe = (): object => ({
    ...json,
    $comment: name === undefined ? RUN_TIME_ONLY : `${RUN_TIME_ONLY}: ${name}`,
  });
  const jsonSchema = { input: describe, output: describe };
  const validate = (value: unknown): object => ({ value });
  return { "~standard": { version: 1, vendor: "toolshape", validate, jsonSchema } };
}

/** False if the input is explicit, or is as a whole one of the tool's `schemas`. */
export function hasKnownInput({ input }: Inference): boolean {
  return input !== undefined && alternativesOf(input).every(({ kind }) => kind !== "listed");
}

/** The tool as an adapter would see it. */
export function catalogToolOf(inference: Inference): CatalogTool {
  const { given, schemas } = inference;
  const textOf = (value: string | true | undefined): string | undefined =>
    value === true ? undefined : value;
  const options = {
    execute: (): void => {},
    title: textOf(given.title),
    description: textOf(given.description),
    annotations: given.annotations,
    schemas: schemas?.map((name) => standIn(name)),
    input: hasKnownInput(inference) ? undefined : standIn(undefined, { type: "object" }),
    output: given.output === true ? standIn(undefined) : undefined,
  };
  const emitted: unknown = runInThisContext(`(${argumentText(inference)})`);
  // A name such as "(unnamed)" is not one that a registry takes.
  const registry = createRegistry({ tools: { tool: tool(options as never, emitted as never) } });
  const found = catalogOf(registry)?.all.get("tool") as CatalogTool;
  return { ...found, name: inference.name };
}

export function publish(inference: Inference, built = catalogToolOf(inference)): Published {
  const descriptor = { ...built.descriptor(), name: inference.name };
  return hasKnownInput(inference) ? descriptor : { ...descriptor, inputSchema: undefined };
}
