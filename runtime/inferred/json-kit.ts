// Runs emitted code to get its JSON Schema directly. Listing then builds no Zod, and leaves out
// what Zod would add at a cost in tokens: patterns beside formats, and the safe-integer bounds.

import type { JsonSchema } from "../types.js";
import type { Build, Direction, ExtraKeys, Kit, Literal } from "./kit.js";
import { anyOf, inlineRoot, isNever, objectRoot } from "./root.js";

const BOUNDS: Record<string, [min: string, max: string]> = {
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
};

class Published {
  constructor(
    readonly json: JsonSchema,
    readonly isOptional = false,
  ) {}

  meta(keywords: JsonSchema): Published {
    return new Published({ ...this.json, ...keywords }, this.isOptional);
  }

  describe(description: string): Published {
    return this.meta({ description });
  }

  optional(): Published {
    return new Published(this.json, true);
  }

  nullable(): Published {
    return new Published(anyOf([this.json, { type: "null" }]), this.isOptional);
  }

  min(bound: number): Published {
    return this.meta({ [BOUNDS[this.json.type as string]?.[0] ?? "minimum"]: bound });
  }

  max(bound: number): Published {
    return this.meta({ [BOUNDS[this.json.type as string]?.[1] ?? "maximum"]: bound });
  }

  gt(exclusiveMinimum: number): Published {
    return this.meta({ exclusiveMinimum });
  }

  lt(exclusiveMaximum: number): Published {
    return this.meta({ exclusiveMaximum });
  }

  int(): Published {
    return this.meta({ type: "integer" });
  }

  multipleOf(step: number): Published {
    return this.#add("multipleOf", step);
  }

  regex(pattern: RegExp): Published {
    return this.#add("pattern", pattern.source);
  }

  catchall(rest: Published): Published {
    const { properties, ...json } = this.json;
    const hasNames = Object.keys(properties as object).length > 0;
    const additionalProperties = isNever(rest.json) ? false : rest.json;
    return new Published({ ...(hasNames ? this.json : json), additionalProperties });
  }

  /** For keywords that can apply twice, once from a property and once from its alias. */
  #add(keyword: string, value: unknown): Published {
    if (!(keyword in this.json)) return this.meta({ [keyword]: value });
    return this.meta({
      allOf: [...((this.json.allOf as JsonSchema[]) ?? []), { [keyword]: value }],
    });
  }
}

const ofType = (type: string) => (): Published => new Published({ type });
const jsonOf = (schemas: readonly Published[]): JsonSchema[] => schemas.map(({ json }) => json);
const union = (members: readonly Published[]): Published => new Published(anyOf(jsonOf(members)));

function literal(given: Literal | readonly Literal[]): Published {
  const values = [given].flat();
  const [type, ...others] = new Set(
    values.map((value) => (value === null ? "null" : typeof value)),
  );
  const allowed = values.length === 1 ? { const: values[0] } : { enum: values };
  return new Published(others.length === 0 ? { type, ...allowed } : allowed);
}

function object(shape: Record<string, Published>, extra: ExtraKeys<Published> = {}): Published {
  const fields = Object.entries(shape).filter(([, field]) => !isNever(field.json));
  const required = fields.filter(([, field]) => !field.isOptional).map(([key]) => key);
  const patterns = (extra.patterns ?? []).map(([pattern, value]) => [pattern.source, value.json]);
  const published = new Published({
    type: "object",
    properties: Object.fromEntries(fields.map(([key, field]) => [key, field.json])),
    ...(required.length > 0 && { required }),
    // Implied by `required`, but Ajv, which most clients use, overlooks a required "".
    ...(required.includes("") && { minProperties: required.length }),
    ...(patterns.length > 0 && { patternProperties: Object.fromEntries(patterns) }),
  });
  return extra.rest ? published.catchall(extra.rest) : published;
}

function tuple(
  items: readonly Published[],
  rest?: Published,
  tail: readonly Published[] = [],
): Published {
  const minItems = items.filter((item) => !item.isOptional).length + tail.length;
  return new Published({
    type: "array",
    ...(items.length > 0 && { prefixItems: jsonOf(items) }),
    // JSON Schema cannot count from the end, so a tail is published as further choices.
    ...(rest ? { items: anyOf(jsonOf([rest, ...tail])) } : { maxItems: items.length }),
    ...(minItems > 0 && { minItems }),
  });
}

const kit: Omit<Kit<Published>, "named"> = {
  string: ofType("string"),
  number: ofType("number"),
  boolean: ofType("boolean"),
  null: ofType("null"),
  unknown: () => new Published({}),
  never: () => new Published({ not: {} }),
  literal,
  enum: literal,
  array: (element) => new Published({ type: "array", items: element.json }),
  tuple,
  object,
  union,
  discriminatedUnion: (_key, members) => union(members),
  format: (format) => new Published({ type: "string", format }),
  jsonDate: () => new Published({ type: "string", format: "date-time" }),
  exactObject: object,
  losslessUnion: union,
  spreadTuple: tuple,
  items: (list, rules) => list.meta({ ...rules }),
};

export function publishInferred(build: Build, direction: Direction): JsonSchema {
  const pending: [string, () => Published][] = [];
  const named: Kit<Published>["named"] = (name, define) => {
    pending.push([name, define]);
    return new Published({ $ref: `#/$defs/${name}` });
  };
  const { json } = build({ ...kit, named }) as Published;
  const defs = Object.fromEntries(pending.map(([name, define]) => [name, define().json]));
  return inlineRoot(objectRoot(json, defs, direction), defs);
}
