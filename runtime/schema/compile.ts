// Generates code for a hot schema. It only ever says yes: whatever it does not take goes to
// `Parse`, which also serves it for the parts that are not plain.

import { Refusal } from "../base/issues.js";
import { breaksLimits, MAX_DEPTH } from "../base/json.js";
import { discriminatorOf, overlaps, tagsOf } from "./members.js";
import { leavesOf, resolve } from "./node.js";
import type { Direction, ListNode, Node, ObjectNode } from "./node.js";
import { Parse } from "./parse.js";
import { meaningOf } from "./rules.js";
import { maySlip, type Strays } from "./strays.js";

export const NOT_TAKEN = Symbol("not taken");

/** It does not take a value that is nested deeper than `levels`. */
export type Compiled = (value: unknown, levels: number) => unknown;

const IS_OBJECT = 'typeof x === "object" && x !== null && !Array.isArray(x)';

class Generator {
  readonly constants: unknown[] = [];
  readonly functions: string[] = [];
  readonly #names = new Map<Node, string>();

  constructor(
    readonly direction: Direction,
    readonly strays: Strays,
  ) {}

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

  /** An output's limits are judged after parsing, since the schema may strip what breaks them. */
  #isWithinLimits(x: string): string {
    return this.direction === "output" ? "true" : `!breaksLimits(${x}, levels)`;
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
        return unless(`${x} !== undefined && ${this.#isWithinLimits(x)}`);
      case "optional":
        return `if (${x} !== undefined) { ${this.#parse(node.inner, x)} }`;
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

  #object(node: ObjectNode): string | undefined {
    const { fields, rest, patterns, hidden, keys } = node;
    if (patterns || keys || [...fields.keys()].some((key) => key in Object.prototype)) return;
    const steps: string[] = [];
    const leading: string[] = [];
    const later: string[] = [];
    for (const [name, field] of fields) {
      const [key, v] = [JSON.stringify(name), `v${steps.length}`];
      const isOptional = resolve(field).kind === "optional";
      const isSent = isOptional ? "" : `if (${v} === undefined) return NO;`;
      steps.push(`let ${v} = x[${key}]; ${isSent} ${this.#parse(field, v)}`);
      // The keys keep the order of the fields.
      if (isOptional) later.push(`if (${v} !== undefined || ${key} in x) out[${key}] = ${v};`);
      else if (later.length > 0) later.push(`out[${key}] = ${v};`);
      else leading.push(`${key}: ${v}`);
    }
    let extra = `if (!${this.#isWithinLimits("x[key]")}) return NO;`;
    if (this.strays === "refuse" || this.strays === "destructive") extra = "return NO;";
    if (this.strays === "slips" && !rest) {
      steps.push("let isSearched = false;");
      const args = `${this.#constant(node)}, x, levels === ${MAX_DEPTH - 1}`;
      extra += `if (!isSearched && ${this.#constant(maySlip)}(${args})) return NO;
        isSearched = true;`;
    }
    if (rest) {
      extra = `if (key === "__proto__" || !Object.hasOwn(x, key) || ${this.#isOneOf(hidden ?? [], "key")}) return NO;
        let v = x[key]; ${this.#parse(rest, "v")} out[key] = v;`;
    }
    if (rest || this.direction === "input")
      later.push(
        `for (const key in x) if (!${this.#isOneOf([...fields.keys()], "key")}) { ${extra} }`,
      );
    return `if (!(${IS_OBJECT}) || levels-- === 0) return NO; ${steps.join(" ")}
      const out = { ${leading.join(", ")} }; ${later.join(" ")} return out;`;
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
    const objects = leavesOf(node).filter(({ kind }) => kind === "object");
    const key = objects.length > 1 ? discriminatorOf(objects) : undefined;
    const call = (member: Node): string => `${this.functionFor(member)}(x, levels)`;
    const firstFit = node.members.map((member) => `if ((v = ${call(member)}) !== NO) return v;`);
    if (key === undefined) return `let v; ${firstFit.join(" ")} return NO;`;
    const branches = objects.map(
      (member) => `if (${this.#isOneOf(tagsOf(member).get(key)!, "v")}) return ${call(member)};`,
    );
    return `let v; if (${IS_OBJECT}) { v = x[${JSON.stringify(key)}]; ${branches.join(" ")} return NO; }
      ${firstFit.join(" ")} return NO;`;
  }

  #body(node: Node): string | undefined {
    if (node.kind === "object") return this.#object(node);
    if (node.kind === "list") return this.#list(node);
    if (node.kind === "union") return this.#union(node);
    return "wire" in node || node.kind === "opaque"
      ? undefined
      : `${this.#parse(node, "x")} return x;`;
  }

  functionFor(given: Node): string {
    const node = resolve(given);
    let name = this.#names.get(node);
    if (name) return name;
    this.#names.set(node, (name = `f${this.#names.size}`));
    const body =
      this.#body(node) ?? `return ${this.#constant(this.#interpreter(node))}(x, levels);`;
    this.functions.push(`function ${name}(x, levels) { ${body} }`);
    return name;
  }

  #interpreter(node: Node): Compiled {
    return (input, levels) => {
      const parse = new Parse(this.direction, this.strays);
      const result = levels === MAX_DEPTH ? parse.whole(node, input) : parse.value(node, input);
      if (result instanceof Refusal) return NOT_TAKEN;
      return this.direction === "input" && breaksLimits(input, levels) ? NOT_TAKEN : result;
    };
  }
}

/** Undefined where the runtime forbids generated code. */
export function compile(root: Node, direction: Direction, strays: Strays): Compiled | undefined {
  const generator = new Generator(direction, strays);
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
