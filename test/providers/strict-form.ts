// Plays a model that keeps to a strict schema, and holds such a schema to each provider's rules.
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { toStrictJsonSchema } from "openai/lib/transform";
import { createRegistry, tool } from "../../runtime/index.js";
import { ANTHROPIC, OPENAI } from "../../runtime/providers/dialects.js";
import { toStrict } from "../../runtime/providers/strict.js";
import { typeOf } from "../../runtime/base/json.js";
import { ENCODING, leavesOf, nodesOf, NULL_IS_ABSENT } from "../../runtime/providers/wire.js";
import { literalsOf } from "../../runtime/schema/root.js";
import { APIS } from "./clients.js";

export const STRICT_APIS = ["responses", "anthropic"];

const product = (choices) =>
  choices.reduce(
    (all, some) => all.flatMap((each) => some.map((one) => [...each, one])).slice(0, 8),
    [[]],
  );

/** The ways to write a value: one for each member of a union that could hold it. */
function encodings(wire, value) {
  return leavesOf(wire).flatMap((leaf) => {
    const type = typeOf(value);
    switch (leaf[ENCODING]) {
      case "null":
        return value === null ? [{ isNull: true }] : [];
      case "json":
        return type === "object" || type === "array" ? [{ json: JSON.stringify(value) }] : [];
      case "tuple": {
        if (type !== "array") return [];
        const head = Object.keys(leaf.properties).filter((key) => key !== "rest").length;
        const rest = (leaf.properties.rest || value.length > head) && { rest: value.slice(head) };
        return objects(leaf, { ...value.slice(0, head), ...rest });
      }
    }
    if (leaf.type.replace("integer", "number") !== type) return [];
    if (type === "array") return product(value.map((item) => encodings(leaf.items, item)));
    if (type === "object") return objects(leaf, value);
    return literalsOf(leaf)?.includes(value) === false ? [] : [value];
  });
}

function objects({ properties, required, [NULL_IS_ABSENT]: filled }, value) {
  const list = Object.keys(properties).find((key) => properties[key][ENCODING] === "entries");
  const others = Object.entries(value).filter(
    ([key]) => key === list || !Object.hasOwn(properties, key),
  );
  if (!list && others.length > 0) return [];
  const choices = Object.entries(properties).map(([key, wire]) => {
    if (key === list)
      return encodings(
        wire,
        others.map(([name, item]) => ({ key: name, value: item })),
      );
    if (!Object.hasOwn(value, key))
      return filled.has(key) ? [null] : required.includes(key) ? [] : [undefined];
    return encodings(wire, value[key]).filter((each) => each !== null || !filled.has(key));
  });
  return product(choices).map((values) =>
    Object.fromEntries(
      Object.keys(properties)
        .map((key, at) => [key, values[at]])
        .filter(([, item]) => item !== undefined),
    ),
  );
}

/** What a schema demands, less what an oracle rewrites although its API takes it. */
const demands = (schema) =>
  nodesOf(schema).map(({ description: _, pattern: __, $defs: ___, anyOf, items, ...node }) => ({
    ...node,
    type: literalsOf(node) ? [] : [node.type].flat(),
    properties: Object.keys(node.properties ?? {}),
    holds: [anyOf?.length, Boolean(items)],
  }));

/** The SDK's oracle has nothing to change, and nor has the API, where it is known to be stricter. */
export function expectAccepted(api, schema) {
  const oracle = api === "anthropic" ? transformJSONSchema : toStrictJsonSchema;
  expect(demands(oracle(schema))).toEqual(demands(schema));
  const isRefused = (node) =>
    !(node.type ?? node.anyOf?.[0] ?? node.$ref) ||
    /\(\?<?[=!]/.test(node.pattern ?? "") ||
    (api !== "anthropic" && (node.format === "uri" || (node.$ref && Object.keys(node).length > 1)));
  expect(nodesOf(schema).filter(isRefused)).toEqual([]);
}

/** One tool in strict mode. `send` says what its handler got, or else the feedback. */
export function strictly(api, input) {
  let received;
  const registry = createRegistry({
    tools: { t: tool({ input, execute: (args) => void (received = args) }) },
  });
  const { adapt, declared, reply } = APIS[api];
  const { tools, notes, answer } = adapt(registry, { strict: true });
  const [{ schema, strict = false }] = declared(tools);
  const published = registry.list()[0].inputSchema;
  const wire = strict && toStrict(published, api === "anthropic" ? ANTHROPIC : OPENAI, () => {});
  return {
    schema,
    strict,
    notes,
    published,
    encode: (value) => encodings(wire, value),
    async send(args) {
      received = undefined;
      const [{ output, content }] = await answer(reply([{ id: "a", name: "t", args }]));
      return received ? { received } : { feedback: output ?? content[0].content };
    },
  };
}
