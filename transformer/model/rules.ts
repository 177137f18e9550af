// Puts a comment's rules on a shape.

import { faults, type Fault } from "./problems.js";
import { alternativesOf, mapChildren, type Literal, type Rules, type Shape } from "./shape.js";

type Target = "number" | "string" | "array";

/** In the order in which they are emitted, however the comment had them. */
const TARGETS: Record<keyof Rules, Target> = {
  integer: "number",
  minimum: "number",
  maximum: "number",
  exclusiveMinimum: "number",
  exclusiveMaximum: "number",
  multipleOf: "number",
  format: "string",
  minLength: "string",
  maxLength: "string",
  pattern: "string",
  minItems: "array",
  maxItems: "array",
  uniqueItems: "array",
};
const NAMES = Object.keys(TARGETS) as (keyof Rules)[];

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

function tighter(name: keyof Rules, a: Rules[keyof Rules], b: Rules[keyof Rules]): unknown {
  if (Array.isArray(a) && Array.isArray(b)) return [...new Set([...a, ...b])];
  if (typeof a !== "number" || typeof b !== "number") return a ?? b;
  return /min/i.test(name) ? Math.max(a, b) : Math.min(a, b);
}

/** Both sets at once, or why no value could satisfy them. */
function combine(a: Rules, b: Rules): Rules | Fault {
  if (a.format && b.format && a.format !== b.format) return faults.duplicateTag("format");
  const names = NAMES.filter((name) => name in a || name in b);
  const rules: Rules = Object.fromEntries(
    names.map((name) => [name, tighter(name, a[name], b[name])]),
  );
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
  const { minimum = -Infinity, maximum = Infinity, minLength = 0, maxLength = Infinity } = rules;
  if (typeof value === "string") {
    const { length } = [...value];
    const matches = (rules.pattern ?? []).every((source) => new RegExp(source, "u").test(value));
    return matches && length >= minLength && length <= maxLength;
  }
  if (typeof value !== "number") return true;
  const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = rules;
  const steps = [...(rules.multipleOf ?? []), ...(rules.integer ? [1] : [])];
  const isInRange =
    value >= minimum && value <= maximum && value > exclusiveMinimum && value < exclusiveMaximum;
  return isInRange && steps.every((step) => Number.isInteger(value / step));
}

const KIND_NAMES: Partial<Record<Shape["kind"], string>> = {
  literal: "a literal type",
  array: "an array",
  object: "an object",
  date: "a Date",
  unknown: "unknown",
};

function takes(shape: Shape, name: keyof Rules, rules: Rules, wasNarrowed: boolean): boolean {
  const target = TARGETS[name];
  if (shape.kind === "date") return name === "format" && rules.format === "date-time";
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
  const suited = NAMES.filter((name) => {
    if (!(name in rules)) return false;
    if (members.length > 0 && members.every((member) => takes(member, name, rules, wasNarrowed)))
      return true;
    found.push(faults.tagOnWrongType(name, `${TARGETS[name]}s`, describe(members)));
    return false;
  });
  if (suited.length === 0) return shape;
  return constrain(shape, Object.fromEntries(suited.map((name) => [name, rules[name]])), found);
}
