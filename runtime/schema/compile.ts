// Generates code for a hot schema. It only ever says yes: whatever it does not take goes to
// `Parse`, which also serves it for the parts that are not plain.

import { Refusal } from "../base/issues.js";
import { breaksLimits } from "../base/json.js";
import { CONVERSIONS } from "./conversions.js";
import { containersOf, discriminatorOf, overlaps, scalarsFirst, tagsOf } from "./members.js";
import { resolve, type ListNode, type Node, type ObjectNode } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";
import { meaningOf } from "./rules.js";
import { strayIssues } from "./strays.js";

export const NOT_TAKEN = Symbol("not taken");

/** It does not take a value that is nested deeper than `levels`. */
export type Compiled = (value: unknown, levels: number) => unknown;

const IS_OBJECT = 'typeof x === "object" && x !== null && !Array.isArray(x)';

class Generator {
  readonly constants: unknown[] = [];
  readonly functions: string[] = [];
  readonly #names = new Map<Node, string>();

  constructor(readonly options: ParseOptions) {}

  /** Nothing of a schema is written into the code but keys and literals, as JSON. */
  #constant(value: unknown): string {
    const isJson = value === null || !["object", "function"].includes(typeof value);
    return isJson ? JSON.stringify(value) : `c${this.constants.push(value) - 1}`;
  }

  #isOneOf(values: Iterable<unknown>, x: string): string {
    const tests = [...values].map((value) => `${x} === ${this.#constant(value)}`);
    if (tests.length > 16) return `${this.#constant(new Set(values))}.has(${x})`;
    return `(${tests.join(" || ") || false})`;
  }

  #ruled(test: string, { rules = [] }: Node, x: string): string {
    const calls = rules.map(
      (rule) => `${this.#constant(meaningOf(rule).holds)}(${x}, ${this.#constant(rule.value)})`,
    );
    return `(${[test, ...calls].join(" && ")})`;
  }

  /** Statements that replace the variable with its parsed value, or give up. */
  #parse(given: Node, x: string): string {
    const node = resolve(given);
    const unless = (test: string): string => `if (!${this.#ruled(test, node, x)}) return NO;`;
    switch (node.kind) {
      case "string":
      case "boolean":
        return unless(`typeof ${x} === "${node.kind}"`);
      case "number":
        return unless(`Number.isFinite(${x})`);
      case "null":
        return unless(`${x} === null`);
      case "literal":
        return unless(this.#isOneOf(node.values, x));
      case "never":
        return "return NO;";
      case "unknown":
        return unless(`${x} !== undefined && !breaksLimits(${x}, levels)`);
      case "optional": {
        const parse = this.#parse(node.inner, x);
        if (node.fallback === undefined) return `if (${x} !== undefined) { ${parse} }`;
        return `if (${x} === undefined) ${x} = structuredClone(${this.#constant(node.fallback)}); ${parse}`;
      }
      case "nullable":
        return `if (${x} !== null) { ${this.#parse(node.inner, x)} }`;
      case "conversion":
      case "foreign":
      case "opaque":
      case "union":
      case "object":
      case "list":
      case "named":
        return `if ((${x} = ${this.functionFor(node)}(${x}, levels)) === NO) return NO;`;
    }
  }

  /** Statements for the key `key` of `x`, which the object does not name. */
  #extra(node: ObjectNode): string {
    const { rest, hidden = [] } = node;
    if (rest) {
      const isBarred = this.#isOneOf(["__proto__", ...hidden], "key");
      return `if (${isBarred} || !Object.hasOwn(x, key)) return NO;
        let v = x[key]; ${this.#parse(rest, "v")} out[key] = v;`;
    }
    const { strays } = this.options;
    const members = [node];
    const isRefused = this.#constant((x: never) => strayIssues(strays, members, x).length > 0);
    return `if (breaksLimits(x[key], levels) || (!isJudged && ${isRefused}(x))) return NO;
      isJudged = true;`;
  }

  #object(node: ObjectNode): string | undefined {
    const { fields, patterns, keys } = node;
    if (patterns || keys) return;
    const steps: string[] = [];
    const leading: string[] = [];
    const later: string[] = [];
    for (const [name, field] of fields) {
      if (name in Object.prototype) return;
      const [key, v] = [JSON.stringify(name), `v${steps.length}`];
      const isOptional = resolve(field).kind === "optional";
      const isSent = isOptional ? "" : `if (${v} === undefined) return NO;`;
      steps.push(`let ${v} = x[${key}]; ${isSent} ${this.#parse(field, v)}`);
      // The keys keep the order of the fields.
      if (isOptional) later.push(`if (${v} !== undefined || ${key} in x) out[${key}] = ${v};`);
      else if (later.length > 0) later.push(`out[${key}] = ${v};`);
      else leading.push(`${key}: ${v}`);
    }
    const isNamed = this.#isOneOf([...fields.keys()], "key");
    return `if (!(${IS_OBJECT}) || levels-- === 0) return NO; ${steps.join(" ")}
      const out = { ${leading.join(", ")} }; ${later.join(" ")} let isJudged = false;
      for (const key in x) if (!${isNamed}) { ${this.#extra(node)} }
      return out;`;
  }

  #list(node: ListNode): string | undefined {
    const { head, rest, tail, rules = [] } = node;
    if (!rest || head.length + tail.length > 0 || rules.some(({ name }) => name === "uniqueItems"))
      return;
    return `if (!${this.#ruled("Array.isArray(x)", node, "x")} || levels-- === 0) return NO;
      const out = new Array(x.length);
      for (let i = 0; i < x.length; i++) { let v = x[i]; ${this.#parse(rest, "v")} out[i] = v; }
      return out;`;
  }

  /** Where members do not overlap, the first that takes a value is the only one that could. */
  #union(node: Node & { kind: "union" }): string | undefined {
    if (overlaps(node)) return;
    const call = (member: Node): string => `${this.functionFor(member)}(x, levels)`;
    const tries = scalarsFirst(node.members).map(
      (each) => `if ((v = ${call(each)}) !== NO) return v;`,
    );
    const firstFit = `let v; ${tries.join(" ")} return NO;`;
    const objects = containersOf(node.members).object;
    const key = objects.length > 1 ? discriminatorOf(objects) : undefined;
    if (key === undefined) return firstFit;

    const places = new Map<unknown, number>();
    const cases = objects.map((member, place) => {
      for (const value of tagsOf(member).get(key)!) places.set(value, place);
      return `case ${place}: return ${call(member)};`;
    });
    const place = `${this.#constant(places)}.get(x[${JSON.stringify(key)}])`;
    return `if (${IS_OBJECT}) switch (${place}) { ${cases.join(" ")} default: return NO; } ${firstFit}`;
  }

  #body(node: Node): string | undefined {
    if (node.kind === "object") return this.#object(node);
    if (node.kind === "list") return this.#list(node);
    if (node.kind === "union") return this.#union(node);
    if (node.kind === "conversion" && node.wire.kind === "string" && !node.rules) {
      const decode = this.#constant(CONVERSIONS[node.name].decode);
      return `${this.#parse(node.wire, "x")} return ${decode}(x) ?? NO;`;
    }
    if ("wire" in node || node.kind === "opaque") return;
    return `${this.#parse(node, "x")} return x;`;
  }

  functionFor(given: Node): string {
    const node = resolve(given);
    if (this.#names.has(node)) return this.#names.get(node)!;
    const name = `f${this.#names.size}`;
    this.#names.set(node, name);
    const body =
      this.#body(node) ?? `return ${this.#constant(this.#interpreter(node))}(x, levels);`;
    this.functions.push(`function ${name}(x, levels) { ${body} }`);
    return name;
  }

  #interpreter(node: Node): Compiled {
    return (input, levels) => {
      const result = new Parse(this.options).value(node, input);
      return result instanceof Refusal || breaksLimits(input, levels) ? NOT_TAKEN : result;
    };
  }
}

/** Undefined where the runtime forbids generated code. */
export function compile(root: Node, options: ParseOptions): Compiled | undefined {
  const generator = new Generator(options);
  const entry = generator.functionFor(root);
  const constants = generator.constants.map((_, index) => `const c${index} = constants[${index}];`);
  const source = `"use strict"; ${constants.join(" ")} ${generator.functions.join("\n")} return ${entry};`;
  try {
    const link = new Function("NO", "breaksLimits", "constants", source);
    return link(NOT_TAKEN, breaksLimits, generator.constants) as Compiled;
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    return undefined;
  }
}
