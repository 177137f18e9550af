// Puts a comment's rules on a shape.

import { faults, type Fault } from "./problems.js";
import { alternativesOf, mapChildren, type Literal, type Rules, type Shape } from "./shape.js";
import { RULE_NAMES, ruleTag } from "./tags.js";

const INT32: Rules = { integer: true, minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };

const BOUND_PAIRS = [
  ["minimum", "maximum"],
  ["minimum", "exclusiveMaximum"],
  ["exclusiveMinimum", "maximum"],
  ["exclusiveMinimum", "exclusiveMaximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
] as const;

export function hasRules(rules: Rules): boolean {
  return Object.keys(rules).length > 0;
}

/** Both sets at once, or why no value could satisfy them. */
function combine(a: Rules, b: Rules): Rules | Fault {
  const rules: Rules = {};
  for (const name of RULE_NAMES) {
    const [first, second] = [a[name], b[name]];
    if (first === undefined && second === undefined) continue;
    const isBoth = first !== undefined && second !== undefined;
    const value = isBoth ? ruleTag(name).both(first, second) : (first ?? second);
    if (value === undefined) return faults.duplicateTag(name);
    Object.assign(rules, { [name]: value });
  }
  for (const [lower, upper] of BOUND_PAIRS) {
    const [low = -Infinity, high = Infinity] = [rules[lower], rules[upper]];
    const isOpen = lower === "exclusiveMinimum" || upper === "exclusiveMaximum";
    if (low > high || (isOpen && low === high)) {
      return faults.reversedBounds(`@${lower} ${low}`, `@${upper} ${high}`);
    }
  }
  return rules;
}

function satisfies(value: Literal, rules: Rules): boolean {
  return RULE_NAMES.every(
    (name) => rules[name] === undefined || ruleTag(name).allows(value as never, rules[name]),
  );
}

const KIND_NAMES: Partial<Record<Shape["kind"], string>> = {
  literal: "a literal type",
  array: "an array",
  object: "an object",
  date: "a Date",
  url: "a URL",
  bytes: "bytes",
  listed: "checked by a listed schema",
  unknown: "unknown",
};

/** A `@format` that only repeats how a value travels is harmless. */
const WIRE_FORMATS: Partial<Record<Shape["kind"], string>> = {
  date: "date-time",
  url: "uri",
  bytes: "byte",
};

function takes(shape: Shape, name: keyof Rules, rules: Rules, wasNarrowed: boolean): boolean {
  const target = ruleTag(name).target(rules[name]);
  if (shape.kind in WIRE_FORMATS)
    return name === "format" && rules.format === WIRE_FORMATS[shape.kind];
  if (shape.kind === "literal")
    return wasNarrowed && shape.values.every((value) => typeof value === target);
  return (
    shape.kind === target ||
    shape.kind === "unsupported" ||
    (shape.kind === "tuple" && target === "array")
  );
}

function describe(members: Shape[]): string {
  const [kind = "null", ...others] = new Set(members.map((member) => member.kind));
  return others.length > 0 ? "a mixed union" : (KIND_NAMES[kind] ?? `a ${kind}`);
}

function constrain(shape: Shape, rules: Rules, found: Fault[]): Shape {
  switch (shape.kind) {
    case "array":
    case "tuple":
      return constrain({ kind: "limited", inner: shape, rules: {} }, rules, found);
    case "string":
    case "number":
    case "limited": {
      const combined = combine(shape.rules, rules);
      if (!("code" in combined)) return { ...shape, rules: combined };
      found.push(combined);
      return shape;
    }
    case "literal": {
      const values = shape.values.filter((value) => satisfies(value, rules));
      return values.length > 0 ? { ...shape, values } : { kind: "never" };
    }
    default:
      return mapChildren(shape, (child) => constrain(child, rules, found));
  }
}

/**
 * Applies the rules that suit the shape, and adds a fault for each that does not.
 * `wasNarrowed` says that they were written for a wider type, so literals are filtered by them.
 */
export function applyRules(
  shape: Shape,
  rules: Rules,
  wasNarrowed: boolean,
  found: Fault[],
): Shape {
  if (!hasRules(rules)) return shape;
  const members = alternativesOf(shape).filter(({ kind }) => kind !== "null");
  if (wasNarrowed && members.every(({ kind }) => kind === "never")) return shape;
  const suited = RULE_NAMES.filter((name) => {
    if (!(name in rules)) return false;
    if (members.length > 0 && members.every((member) => takes(member, name, rules, wasNarrowed)))
      return true;
    found.push(
      faults.tagOnWrongType(name, `${ruleTag(name).target(rules[name])}s`, describe(members)),
    );
    return false;
  });
  if (suited.length === 0) return shape;
  const applied: Rules = Object.fromEntries(suited.map((name) => [name, rules[name]]));
  const wide = applied.format === "int32" ? constrain(shape, INT32, found) : shape;
  return constrain(wide, applied, found);
}
