import { z } from "zod";
import { createRegistry, tool } from "../../runtime/index.js";

export const text = (value) => [{ type: "text", text: value }];
export const PRIVATE_FAILURE = { isError: true, content: text("Tool execution failed") };

/** A registry of one tool, `t`, and the failures that it has reported. */
export function single(options, registryOptions = {}) {
  const failures = [];
  const tools = { t: tool({ input: z.object({}), execute: () => "ok", ...options }) };
  const registry = createRegistry({
    tools,
    onError: (error) => failures.push(error),
    ...registryOptions,
  });
  return {
    registry,
    failures,
    call: (args?, callOptions?) => registry.call("t", args, callOptions),
  };
}

export function deferred() {
  const parts: { promise?; resolve?; reject? } = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

/** Lets all that is ready to run, run. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function nested(depth, wrap = (inner) => ({ next: inner }), leaf: unknown = {}) {
  let value = leaf;
  for (let level = 1; level < depth; level++) value = wrap(value);
  return value;
}

/** A registry of one tool whose schema is emitted text. Its handler returns what it got. */
export function inferred(input, registryOptions = {}, toolOptions = {}) {
  const failures = [];
  const t = tool({ execute: (args) => args, ...toolOptions }, { format: 2, input });
  const onError = (error) => failures.push(error);
  const registry = createRegistry({ tools: { t }, onError, ...registryOptions });
  const call = (args?, callOptions?) => registry.call("t", args, callOptions);
  return { definition: t, registry, failures, call };
}

export const said = ({ content }) => content[0]?.text;
