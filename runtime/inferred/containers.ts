// Objects and tuples that Zod's own cannot express.

import * as z from "zod";
import {
  $constructor,
  processSchema,
  type $ZodCheck,
  type $ZodType,
  type ParsePayload,
} from "zod/v4/core";
import { isRecord } from "../json.js";
import { addIssues, after, runSync, type Run } from "../parse/run.js";
import type { AnyDef } from "../parse/tree.js";
import type { ExtraKeys } from "./kit.js";

export type ContainerDef = AnyDef & { patterns?: RegExp[]; hidden?: readonly string[] };

/**
 * A compiler, ours or `z.compile`, goes by a schema's type and would give these Zod's behaviour.
 * Neither compiles this check, so both leave a schema that carries it to the interpreter.
 */
export function interpretedOnly(): $ZodCheck[] {
  return [z.refine(() => true, { when: () => false })];
}

/** What a key that is not in an object's shape must satisfy. */
export function extraKeySchemas(def: ContainerDef, key: string): $ZodType[] {
  if (def.hidden?.includes(key)) return [];
  const matched = def.patternValues?.filter((_, index) => def.patterns?.[index]?.test(key)) ?? [];
  const rest = def.rest ?? def.catchall;
  return matched.length === 0 && rest ? [rest] : matched;
}

export function itemSchema(def: ContainerDef, index: number, length: number): $ZodType | undefined {
  const { element, items = [], rest, tail = [] } = def;
  return element ?? items[index] ?? tail[index - length + tail.length] ?? rest;
}

function declaredValues(input: Record<string, unknown>, keys: string[]): object {
  const values = Object.create(null) as Record<string, unknown>;
  for (const key of keys) {
    if (key in Object.prototype ? Object.hasOwn(input, key) : key in input)
      values[key] = input[key];
  }
  return values;
}

const ExactObject = $constructor<z.ZodObject>("ExactObject", (inst, zodDef) => {
  z.ZodObject.init(inst, zodDef);
  const def = zodDef as ContainerDef;
  const parseShape: Run = inst._zod.parse;

  inst._zod.parse = (payload, context) => {
    const input: unknown = payload.value;
    if (!isRecord(input)) return parseShape(payload, context);
    const keys = Object.keys(zodDef.shape);
    payload.value = declaredValues(input, keys);
    return after(parseShape(payload, context), (result) => {
      const output = result.value as Record<string, unknown>;
      for (const key of Object.keys(input)) {
        if (Object.hasOwn(zodDef.shape, key) || key === "__proto__") continue;
        for (const schema of extraKeySchemas(def, key)) {
          const parsed = runSync(schema, input[key], context);
          addIssues(result.issues, parsed.issues, key);
          output[key] = parsed.value;
        }
      }
      // An absent `toString?: number` must read as undefined, not as the inherited function.
      for (const key of keys) {
        if (!(key in Object.prototype) || Object.hasOwn(output, key)) continue;
        Object.defineProperty(output, key, {
          value: undefined,
          writable: true,
          configurable: true,
        });
      }
      return result;
    });
  };

  const publishShape = inst._zod.processJSONSchema;
  inst._zod.processJSONSchema = (context, json, params) => {
    publishShape?.(context, json, params);
    if (def.rest) json.additionalProperties = processSchema(def.rest, context, params);
    def.patternValues?.forEach((value, index) => {
      const pattern = def.patterns?.[index]?.source ?? "";
      json.patternProperties = {
        ...json.patternProperties,
        [pattern]: processSchema(value, context, params),
      };
    });
  };
});

export function exactObject(
  shape: Record<string, z.ZodType>,
  extra: ExtraKeys<z.ZodType> = {},
): z.ZodType {
  const { patterns = [], ...others } = extra;
  const def = {
    type: "object" as const,
    shape,
    ...others,
    patterns: patterns.map(([pattern]) => pattern),
    patternValues: patterns.map(([, value]) => value),
    checks: interpretedOnly(),
  };
  return new ExactObject(def);
}

const SpreadTuple = $constructor<z.ZodTuple>("SpreadTuple", (inst, zodDef) => {
  z.ZodTuple.init(inst, zodDef);
  const def = zodDef as unknown as ContainerDef;
  const { items = [], tail = [] } = def;
  const minimum = items.filter((item) => item._zod.def.type !== "optional").length + tail.length;

  inst._zod.parse = (payload, context): ParsePayload => {
    const input: unknown = payload.value;
    if (!Array.isArray(input)) {
      payload.issues.push({ code: "invalid_type", expected: "array", input, inst });
    } else if (input.length < minimum) {
      payload.issues.push({
        code: "too_small",
        origin: "array",
        minimum,
        inclusive: true,
        input,
        inst,
      });
    } else {
      payload.value = input.map((item, index) => {
        const parsed = runSync(itemSchema(def, index, input.length) as $ZodType, item, context);
        addIssues(payload.issues, parsed.issues, index);
        return parsed.value;
      });
    }
    return payload;
  };

  const publishHead = inst._zod.processJSONSchema;
  inst._zod.processJSONSchema = (context, json, params) => {
    publishHead?.(context, json, params);
    const anyOf = [def.rest as $ZodType, ...tail].map((item) =>
      processSchema(item, context, params),
    );
    json[Array.isArray(json.items) ? "additionalItems" : "items"] = { anyOf };
    json.minItems = minimum;
    if (items.length === 0) delete json.prefixItems;
  };
});

export function spreadTuple(
  items: readonly z.ZodType[],
  rest: z.ZodType,
  tail: readonly z.ZodType[],
): z.ZodType {
  const def = { type: "tuple" as const, items, rest, tail, checks: interpretedOnly() };
  return new SpreadTuple(def);
}
