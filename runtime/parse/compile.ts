// Generates a parser for a hot schema. It only ever says yes: on anything that it does not take,
// Zod runs and has the last word, so every error is Zod's. It leaves to Zod each part of a schema
// that is not plain. `z.compile` is no faster, refuses recursion, and adds 29 KB to a bundle.

import type { $ZodCheck, $ZodType } from "zod/v4/core";
import { exceeds } from "../json.js";
import { runSync, type Context } from "./run.js";
import { defOf, lazyTarget, type AnyDef } from "./tree.js";

export const NOT_TAKEN = Symbol("not taken");

/** It does not take a value that is nested deeper than `levels`. Below zero, there is no limit. */
export type Compiled = (value: unknown, levels: number, context: Context) => unknown;

interface CheckDef {
  check?: string;
  format?: string;
  value?: unknown;
  inclusive?: boolean;
  minimum?: number;
  maximum?: number;
  pattern?: RegExp;
  fn?: (value: string) => unknown;
}

const IS_OBJECT = 'typeof x === "object" && x !== null && !Array.isArray(x)';

function interpret(schema: $ZodType, value: unknown, levels: number, context: Context): unknown {
  if (levels >= 0 && exceeds(value, levels)) return NOT_TAKEN;
  const result = runSync(schema, value, context);
  return result.issues.length === 0 ? result.value : NOT_TAKEN;
}

function countCodePoints(text: string): number {
  return [...text].length;
}

function resolve(schema: $ZodType): $ZodType {
  const { type, checks } = defOf(schema);
  return type === "lazy" && !checks?.length ? resolve(lazyTarget(schema)) : schema;
}

/** All of the conditions, or undefined if one could not be written. */
function join(conditions: (string | undefined)[], operator: "&&" | "||"): string | undefined {
  if (conditions.includes(undefined)) return undefined;
  return conditions.length > 0
    ? `(${conditions.join(` ${operator} `)})`
    : String(operator === "&&");
}

class Generator {
  readonly constants: unknown[] = [];
  readonly functions: string[] = [];
  readonly #names = new Map<AnyDef, string>();

  constructor(readonly isLimited: boolean) {}

  /** Nothing of a schema is written into the code but keys and literals, as JSON. */
  #constant(value: unknown): string {
    const isJson =
      ["string", "boolean"].includes(typeof value) || value === null || Number.isFinite(value);
    return isJson ? JSON.stringify(value) : `c${this.constants.push(value) - 1}`;
  }

  #isOneOf(values: Iterable<unknown>, x: string): string {
    const list = [...values];
    if (list.length > 8 || list.includes(NaN)) return `${this.#constant(new Set(list))}.has(${x})`;
    return join(
      list.map((value) => `${x} === ${this.#constant(value)}`),
      "||",
    ) as string;
  }

  #check(def: CheckDef, type: string, x: string): string | undefined {
    const { check, format, pattern, fn, inclusive } = def;
    const bound = (): string => this.#constant(def.value ?? def.minimum ?? def.maximum);
    // A string has between half as many code points as units and as many.
    const points = (): string => `${this.#constant(countCodePoints)}(${x})`;
    switch (`${type} ${check}`) {
      case "number greater_than":
        return `${x} ${inclusive ? ">=" : ">"} ${bound()}`;
      case "number less_than":
        return `${x} ${inclusive ? "<=" : "<"} ${bound()}`;
      case "number number_format":
        return format === "safeint" ? `Number.isSafeInteger(${x})` : undefined;
      case "array min_length":
        return `${x}.length >= ${bound()}`;
      case "array max_length":
        return `${x}.length <= ${bound()}`;
      case "string min_length":
        return `(${x}.length >= 2 * ${bound()} - 1 || ${points()} >= ${bound()})`;
      case "string max_length":
        return `(${x}.length <= ${bound()} || ${points()} <= ${bound()})`;
      case "string string_format":
        if (fn) return `${this.#constant(fn)}(${x})`;
        return format === "regex" && !pattern?.global && !pattern?.sticky
          ? `${this.#constant(pattern)}.test(${x})`
          : undefined;
      default:
        return undefined;
    }
  }

  #checks(schema: $ZodType, x: string): string | undefined {
    const def = defOf(schema);
    const own = schema._zod.traits.has("$ZodCheck") ? [schema as unknown as $ZodCheck] : [];
    const conditions = [...own, ...(def.checks ?? [])].map(({ _zod }) =>
      this.#check(_zod.def, def.type, x),
    );
    return "coerce" in def && def.coerce ? undefined : join(conditions, "&&");
  }

  /** A condition, for a schema that passes its value on as it is. */
  #test(given: $ZodType, x: string): string | undefined {
    const schema = resolve(given);
    const { type, innerType, options } = defOf(schema);
    const withChecks = (test: string | undefined): string | undefined =>
      join([test, this.#checks(schema, x)], "&&");
    switch (type) {
      case "string":
      case "boolean":
        return withChecks(`typeof ${x} === "${type}"`);
      case "number":
        return withChecks(`Number.isFinite(${x})`);
      case "null":
      case "literal":
      case "enum":
        return withChecks(this.#isOneOf(schema._zod.values ?? [], x));
      case "never":
        return "false";
      case "unknown":
        return withChecks(`(levels < 0 || !exceeds(${x}, levels))`);
      case "nullable":
        return withChecks(join([`${x} === null`, this.#test(innerType as $ZodType, x)], "||"));
      case "union":
        return schema._zod.traits.has("$ZodXor")
          ? undefined
          : withChecks(join(options?.map((option) => this.#test(option, x)) ?? [], "||"));
      default:
        return undefined;
    }
  }

  /** Statements that replace the variable with its parsed value, or give up. */
  #parse(schema: $ZodType, x: string): string {
    const test = this.#test(schema, x);
    if (test) return `if (!${test}) return NO;`;
    return `if ((${x} = ${this.functionFor(schema)}(${x}, levels, context)) === NO) return NO;`;
  }

  #object({ shape = {}, catchall }: AnyDef): string | undefined {
    const keys = Object.keys(shape);
    if (keys.includes("__proto__")) return undefined;
    const reads: string[] = [];
    const counts = ["0"];
    const steps: string[] = [];
    const leading: string[] = [];
    const later: string[] = [];
    Object.values(shape).forEach((field, index) => {
      const [key, v] = [JSON.stringify(keys[index]), `v${index}`];
      const { type, innerType, checks } = defOf(field);
      const isOptional =
        type === "optional" && !checks?.length && !field._zod.traits.has("$ZodExactOptional");
      reads.push(`let ${v} = x[${key}];`);
      counts.push(isOptional ? `(${v} === undefined ? 0 : 1)` : "1");
      if (isOptional)
        steps.push(`if (${v} !== undefined) { ${this.#parse(innerType as $ZodType, v)} }`);
      else steps.push(`if (${v} === undefined) return NO;`, this.#parse(field, v));
      // The keys keep the shape's order, as they do in Zod.
      if (isOptional) later.push(`if (${v} !== undefined || ${key} in x) out[${key}] = ${v};`);
      else if (later.length > 0) later.push(`out[${key}] = ${v};`);
      else leading.push(`${key}: ${v}`);
    });
    if (catchall) {
      const isExtra = `!${this.#isOneOf(keys, "key")}`;
      const keep = `let v = x[key]; if (key === "__proto__" || v === undefined) return NO; ${this.#parse(catchall, "v")} out[key] = v;`;
      later.push(`for (const key in x) if (${isExtra}) { ${keep} }`);
    }
    // Only an undeclared key can lead deeper than the schema does, and counting finds one cheaply.
    const limit = `if (levels > 0) { let count = 0; for (const _ in x) count++;
      if (count !== ${counts.join(" + ")}) { if (exceeds(x, levels)) return NO; levels = -1; } }`;
    return `if (!(${IS_OBJECT}) || levels === 0) return NO; ${reads.join(" ")} ${this.isLimited ? limit : ""} levels--;
      ${steps.join(" ")} const out = { ${leading.join(", ")} }; ${later.join(" ")} return out;`;
  }

  #tagged({ options = [], discriminator = "" }: AnyDef): string {
    const branches = options.map((option) => {
      const values = [...(option._zod.propValues?.[discriminator] ?? [])].filter(
        (value) => value !== undefined,
      );
      return `if (${this.#isOneOf(values, "tag")}) return ${this.functionFor(option)}(x, levels, context);`;
    });
    return `if (!(${IS_OBJECT})) return NO; const tag = x[${JSON.stringify(discriminator)}]; ${branches.join(" ")} return NO;`;
  }

  #body(schema: $ZodType): string | undefined {
    const def = defOf(schema);
    const checks = this.#checks(schema, "x");
    if (checks === undefined) return undefined;
    switch (def.type) {
      case "object":
        return this.#object(def);
      case "array":
        return `if (!Array.isArray(x) || !${checks} || levels-- === 0) return NO; const out = new Array(x.length);
          for (let i = 0; i < x.length; i++) { let v = x[i]; ${this.#parse(def.element as $ZodType, "v")} out[i] = v; } return out;`;
      case "nullable":
        return `if (x !== null) { ${this.#parse(def.innerType as $ZodType, "x")} } return x;`;
      case "union":
        return def.discriminator === undefined ? undefined : this.#tagged(def);
      default:
        return undefined;
    }
  }

  functionFor(given: $ZodType): string {
    const schema = resolve(given);
    const known = this.#names.get(defOf(schema));
    if (known) return known;
    const name = `f${this.#names.size}`;
    this.#names.set(defOf(schema), name);
    const body =
      this.#body(schema) ?? `return interpret(${this.#constant(schema)}, x, levels, context);`;
    this.functions.push(`function ${name}(x, levels, context) { ${body} }`);
    return name;
  }
}

/** For a schema that runs no user code. Undefined where code cannot be generated. */
export function compile(schema: $ZodType, isLimited: boolean): Compiled | undefined {
  const generator = new Generator(isLimited);
  const entry = generator.functionFor(schema);
  const constants = generator.constants.map((_, index) => `const c${index} = constants[${index}];`);
  try {
    const source = `"use strict"; ${constants.join(" ")} ${generator.functions.join("\n")} return ${entry};`;
    return new Function("NO", "interpret", "exceeds", "constants", source)(
      NOT_TAKEN,
      interpret,
      exceeds,
      generator.constants,
    ) as Compiled;
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    return undefined;
  }
}
