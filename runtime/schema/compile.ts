// Generates code for a hot schema. It only ever says yes: whatever it does not take goes to
// `Parse`, which also serves it for the parts that are not plain.
//
// In that code `v` is the value in hand, and statements replace it with its parsed form or return
// `NO`. A container is read from `x`, and its copy is built in `out`.

import { Refusal } from "../base/issues.js";
import { breaksLimits } from "../base/json.js";
import { CONVERSIONS } from "./conversions.js";
import { entryOf } from "./maps.js";
import { containersOf, discriminatorOf, overlaps, scalarsFirst, tagsOf } from "./members.js";
import type { Container, Members } from "./members.js";
import { isOptional, resolve, type ListNode, type Node, type ObjectNode } from "./node.js";
import { Parse, type ParseOptions } from "./parse.js";
import { meaningOf } from "./rules.js";
import { strayIssues } from "./strays.js";

export const NOT_TAKEN = Symbol("not taken");

/** It does not take a value that is nested deeper than `levels`. */
export type Compiled = (value: unknown, levels: number) => unknown;

/** More literals than this are looked up in a set. */
const MAX_COMPARISONS = 16;

/** As `isRecord`, written out to save a call for each object. */
const IS_OBJECT = 'typeof v === "object" && v !== null && !Array.isArray(v)';

const lines = (statements: string[]): string => statements.join("\n");
const demand = (test: string): string => `if (!(${test})) return NO;`;
const take = (parsed: string): string => demand(`(v = ${parsed}) !== NO`);

/** Undefined where the runtime forbids generated code. */
export function compile(root: Node, options: ParseOptions): Compiled | undefined {
  const constants = new Map<unknown, string>();
  const names = new Map<Node, string>();

  /** Nothing of a schema is written into the code but keys, literals and defaults, as JSON. */
  function constant(value: unknown): string {
    if (Object(value) !== value) return JSON.stringify(value);
    return entryOf(constants, value, () => `c${constants.size}`);
  }

  /** A call of the node's own function, which is written later. */
  function call(node: Node): string {
    return `${entryOf(names, resolve(node), () => `f${names.size}`)}(v, levels)`;
  }

  function isOneOf(values: unknown[], variable: string): string {
    if (values.length > MAX_COMPARISONS) return `${constant(new Set(values))}.has(${variable})`;
    return values.map((value) => `${variable} === ${constant(value)}`).join(" || ") || "false";
  }

  /** Demands the test, and then the node's rules. */
  function ruled(test: string, { rules = [] }: Node): string {
    const holds = rules.map(
      (rule) => `${constant(meaningOf(rule).holds)}(v, ${constant(rule.value)})`,
    );
    return lines([test, ...holds].map(demand));
  }

  const withinLimits = (value: string): string =>
    demand(`!${constant(breaksLimits)}(${value}, levels)`);
  const enter = `${demand("levels-- > 0")} const x = v;`;

  /** Statements for a node that needs no function of its own. */
  function inline(node: Node): string | undefined {
    switch (node.kind) {
      case "string":
      case "boolean":
        return ruled(`typeof v === "${node.kind}"`, node);
      case "number":
        return ruled("Number.isFinite(v)", node);
      case "null":
        return demand("v === null");
      case "literal":
        return demand(isOneOf([...node.values], "v"));
      case "unknown":
        return withinLimits("v");
      case "nullable":
        return `if (v !== null) { ${parse(node.inner)} }`;
      case "optional":
        if (node.fallback === undefined) return `if (v !== undefined) { ${parse(node.inner)} }`;
        return `if (v === undefined) v = ${JSON.stringify(node.fallback)}; ${parse(node.inner)}`;
      case "conversion":
        if (node.wire.kind !== "string") return;
        return parse(node.wire) + take(`${constant(CONVERSIONS[node.name].decode)}(v) ?? NO`);
    }
  }

  function parse(node: Node): string {
    return inline(resolve(node)) ?? take(call(node));
  }

  /** Statements for `key`, which the object does not name. */
  function extra(node: ObjectNode): string {
    const { rest, hidden = [] } = node;
    if (rest) {
      const isPlain = `Object.hasOwn(x, key) && !(${isOneOf(["__proto__", ...hidden], "key")})`;
      return `${demand(isPlain)} v = x[key]; ${parse(rest)} out[key] = v;`;
    }
    const isHarmless = (x: Container): boolean =>
      strayIssues(options.strays, [node], x).length === 0;
    return `${withinLimits("x[key]")} ${demand(`isJudged ||= ${constant(isHarmless)}(x)`)}`;
  }

  function object(node: ObjectNode): string | undefined {
    if (node.patterns || node.keys) return;
    // The copy starts with the required keys that come first, which is faster than adding each.
    const leading: string[] = [];
    const later: string[] = [];
    const steps: string[] = [];
    for (const [name, field] of node.fields) {
      if (name in Object.prototype) return;
      const key = constant(name);
      const isRequired = !isOptional(field);
      const own = `v${steps.length}`;
      const sent = isRequired ? demand("v !== undefined") : "";
      steps.push(`v = x[${key}]; ${sent} ${parse(field)} const ${own} = v;`);
      if (!isRequired) later.push(`if (${own} !== undefined || ${key} in x) out[${key}] = ${own};`);
      else if (later.length > 0) later.push(`out[${key}] = ${own};`);
      else leading.push(`${key}: ${own}`);
    }
    return lines([
      demand(IS_OBJECT),
      enter,
      ...steps,
      `let out = { ${leading.join()} }, isJudged;`,
      ...later,
      `for (const key in x) if (!(${isOneOf([...node.fields.keys()], "key")})) { ${extra(node)} }`,
      "v = out;",
    ]);
  }

  function list(node: ListNode): string | undefined {
    const { head, rest, tail, rules } = node;
    const isUnique = rules?.some(({ name }) => name === "uniqueItems");
    if (!rest || head.length + tail.length > 0 || isUnique) return;
    return lines([
      ruled("Array.isArray(v)", node),
      enter,
      "const out = new Array(x.length);",
      `for (let i = 0; i < x.length; i++) { v = x[i]; ${parse(rest)} out[i] = v; }`,
      "v = out;",
    ]);
  }

  /** For members that do not overlap, so the first that takes a value is the only one that could. */
  function union(members: Members): string {
    const tries = scalarsFirst(members).map(
      (member) => `if ((out = ${call(member)}) !== NO) return out;`,
    );
    const firstFit = `let out; ${lines(tries)} v = NO;`;
    const objects = containersOf(members).object;
    if (objects.length < 2) return firstFit;

    return `if (${IS_OBJECT}) { ${byTag(objects)} return NO; } ${firstFit}`;
  }

  /** Statements that go to the member whose tag the value has, if any does. */
  function byTag(objects: Members): string {
    const key = discriminatorOf(objects)!;
    const choices = objects.flatMap((member) =>
      Array.from(tagsOf(member).get(key)!, (tag) => ({ tag, member })),
    );
    // A switch compares with one case after another, unless they are consecutive numbers.
    const isWide = choices.length > MAX_COMPARISONS;
    const cases = choices.map(
      ({ tag, member }, place) => `case ${constant(isWide ? place : tag)}: return ${call(member)};`,
    );
    const places = new Map(choices.map(({ tag }, place) => [tag, place]));
    const sent = `v[${constant(key)}]`;
    return `switch (${isWide ? `${constant(places)}.get(${sent})` : sent}) { ${lines(cases)} }`;
  }

  function interpreted(node: Node): string {
    const run: Compiled = (value, levels) => {
      const parsed = new Parse(options).value(node, value);
      return parsed instanceof Refusal || breaksLimits(value, levels) ? NOT_TAKEN : parsed;
    };
    return take(`${constant(run)}(v, levels)`);
  }

  function body(node: Node): string | undefined {
    if (node.kind === "object") return object(node);
    if (node.kind === "list") return list(node);
    if (node.kind === "union" && !overlaps(node)) return union(node.members);
    return inline(node);
  }

  // Writing one function names those that it calls, which the loop then comes to.
  names.set(resolve(root), "root");
  const functions: string[] = [];
  for (const [node, name] of names)
    functions.push(`function ${name}(v, levels) { ${body(node) ?? interpreted(node)} return v; }`);
  const source = lines([
    `"use strict"; const [NO, ${[...constants.values()].join()}] = constants;`,
    ...functions,
    "return root;",
  ]);
  try {
    return new Function("constants", source)([NOT_TAKEN, ...constants.keys()]) as Compiled;
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
  }
}
