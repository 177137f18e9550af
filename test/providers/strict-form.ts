// Plays a model that keeps to a strict schema, and holds such a schema to each provider's rules.
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { toStrictJsonSchema } from "openai/lib/transform";
import { createRegistry, tool } from "../../runtime/index.js";
import { typeOf } from "../../runtime/base/json.js";
import { ANTHROPIC_STRICT, OPENAI_STRICT } from "../../runtime/providers/dialects.js";
import { marksOf, typeOfLeaf } from "../../runtime/providers/encoding.js";
import { toStrict } from "../../runtime/providers/strict.js";
import { catalogOf } from "../../runtime/registry/registry.js";
import { isOptional, leavesOf } from "../../runtime/schema/node.js";
import { normalized } from "../../runtime/schema/reading/normalized.js";
import { objectRoot } from "../../runtime/schema/root.js";
import { APIS } from "./clients.js";

export const STRICT_APIS = ["responses", "anthropic"];

const product = (choices) =>
  choices.reduce(
    (all, some) => all.flatMap((each) => some.map((one) => [...each, one])).slice(0, 8),
    [[]],
  );

/** The ways to write a value: one for each member of a union that could hold it. */
function encodings(node, value) {
  return leavesOf(node).flatMap((leaf) => {
    const type = typeOf(value);
    switch (marksOf(leaf).encoding) {
      case "null":
        return value === null ? [{ isNull: true }] : [];
      case "json":
        return type === "object" || type === "array" ? [{ json: JSON.stringify(value) }] : [];
      case "tuple": {
        if (type !== "array") return [];
        const head = [...leaf.fields.keys()].filter((key) => key !== "rest").length;
        const rest = (leaf.fields.has("rest") || value.length > head) && {
          rest: value.slice(head),
        };
        return objects(leaf, { ...value.slice(0, head), ...rest });
      }
    }
    if (typeOfLeaf(leaf) !== type) return [];
    if (type === "array") return product(value.map((item) => encodings(leaf.rest, item)));
    if (type === "object") return objects(leaf, value);
    return leaf.values?.has(value) === false ? [] : [value];
  });
}

function objects({ fields, nullIsAbsent = new Set() }, value) {
  const keys = [...fields.keys()];
  const list = keys.find((key) => marksOf(fields.get(key)).encoding === "entries");
  const others = Object.entries(value).filter(([key]) => key === list || !fields.has(key));
  if (!list && others.length > 0) return [];
  const choices = [...fields].map(([key, field]) => {
    if (key === list)
      return encodings(
        field,
        others.map(([name, item]) => ({ key: name, value: item })),
      );
    if (!Object.hasOwn(value, key))
      return nullIsAbsent.has(key) ? [null] : isOptional(field) ? [undefined] : [];
    return encodings(field, value[key]).filter((each) => each !== null || !nullIsAbsent.has(key));
  });
  return product(choices).map((values) =>
    Object.fromEntries(
      keys.map((key, at) => [key, values[at]]).filter(([, item]) => item !== undefined),
    ),
  );
}

/** Every schema that is written out. */
export function nodesOf(schema) {
  const { properties = {}, $defs = {}, anyOf = [], items = [] } = schema;
  const children = [Object.values(properties), Object.values($defs), anyOf, items].flat();
  return [schema, ...children.flatMap(nodesOf)];
}

/** What a schema demands, less what an oracle rewrites although its API takes it. */
const demands = (schema) =>
  nodesOf(schema).map(({ description: _, pattern: __, $defs: ___, anyOf, items, ...node }) => ({
    ...node,
    type: node.enum || "const" in node ? [] : [node.type].flat(),
    properties: Object.keys(node.properties ?? {}),
    required: node.required ?? [],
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
export function strictly(api, input, toolOptions = {}) {
  let received;
  const registry = createRegistry({
    tools: { t: tool({ input, ...toolOptions, execute: (args) => void (received = args) }) },
  });
  const { adapt, declared, reply } = APIS[api];
  const { tools, notes, answer } = adapt(registry, { strict: true });
  const [{ schema, strict = false }] = declared(tools);
  const published = registry.list()[0].inputSchema;
  const root = objectRoot(normalized(catalogOf(registry).all.get("t").input()));
  const subset = api === "anthropic" ? ANTHROPIC_STRICT : OPENAI_STRICT;
  const tree = strict && toStrict(root, subset, () => {});
  return {
    schema,
    strict,
    notes,
    published,
    tree,
    encode: (value) => encodings(tree, value),
    async send(args) {
      received = undefined;
      const [{ output, content }] = await answer(reply([{ id: "a", name: "t", args }]));
      return received ? { received } : { feedback: output ?? content[0].content };
    },
  };
}
