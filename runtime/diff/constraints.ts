// Whether one node's own constraints follow from another's. Each "yes" is a proof.

import type { JsonSchema } from "../base/descriptor.js";
import { typeOf } from "../base/json.js";
import { constrains, KEYWORDS_OF_TYPE, TYPED_KEYWORDS } from "../schema/keywords.js";
import { isOptional, minimumLength, type Literal, type Node } from "../schema/node.js";
import { createIdentify, meaningOf, type Rule } from "../schema/rules.js";
import { mayTake } from "../schema/wire.js";
import { isSame } from "./fingerprint.js";

/** A range of integers counts as a list of them up to this size. */
const MAX_RANGE = 256;
/** Keywords that mean something only together. */
const GROUPS = [
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
];

export function constraintsIn(keywords: JsonSchema = {}): JsonSchema {
  return Object.fromEntries(Object.entries(keywords).filter(([name]) => constrains(name)));
}

/** The constraints in a leaf's notes, less those that are about another type than this. */
export function ownConstraints(leaf: Node, type = typeOfLeaf(leaf)): JsonSchema {
  const applies = ([name]: [string, unknown]): boolean =>
    !TYPED_KEYWORDS.has(name) || (KEYWORDS_OF_TYPE[type]?.includes(name) ?? true);
  return Object.fromEntries(Object.entries(constraintsIn(leaf.notes)).filter(applies));
}

function typeOfLeaf({ kind }: Node): string {
  return kind === "list" ? "array" : kind;
}

/** A leaf's rules, with the bounds that a tuple's length implies. */
function rulesOf(leaf: Node): readonly Rule[] {
  if (leaf.kind !== "list") return leaf.rules ?? [];
  const rules: Rule[] = [...(leaf.rules ?? []), { name: "minItems", value: minimumLength(leaf) }];
  if (!leaf.rest) rules.push({ name: "maxItems", value: leaf.head.length });
  return rules;
}

function boundsIn(leaf: Node, name: Rule["name"]): number[] {
  const rules = rulesOf(leaf).filter((rule) => rule.name === name);
  return rules.map(({ value }) => value as number);
}

function isInteger(leaf: Node): boolean {
  const steps = boundsIn(leaf, "multipleOf");
  return rulesOf(leaf).some(({ name }) => name === "integer") || steps.some(Number.isInteger);
}

/** No value is under the first number, or over the second. */
function rangeOf(leaf: Node): [number, number] {
  const [above, under] = [boundsIn(leaf, "exclusiveMinimum"), boundsIn(leaf, "exclusiveMaximum")];
  const least = Math.max(...boundsIn(leaf, "minimum"), ...above);
  const most = Math.min(...boundsIn(leaf, "maximum"), ...under);
  if (!isInteger(leaf)) return [least, most];
  return [
    above.includes(least) ? Math.floor(least) + 1 : Math.ceil(least),
    under.includes(most) ? Math.ceil(most) - 1 : Math.floor(most),
  ];
}

export function mostItems(leaf: Node): number {
  return Math.min(...boundsIn(leaf, "maxItems"));
}

function follows(rule: Rule, leaf: Node): boolean {
  const { name, value } = rule;
  // Zod writes these two on every integer. Past them, JSON has already rounded.
  if (name === "minimum" && value === Number.MIN_SAFE_INTEGER && isInteger(leaf)) return true;
  if (name === "maximum" && value === Number.MAX_SAFE_INTEGER && isInteger(leaf)) return true;
  switch (name) {
    case "integer":
      return isInteger(leaf);
    case "minimum":
      return rangeOf(leaf)[0] >= value;
    case "maximum":
      return rangeOf(leaf)[1] <= value;
    case "exclusiveMinimum":
      return rangeOf(leaf)[0] > value || boundsIn(leaf, name).includes(value);
    case "exclusiveMaximum":
      return rangeOf(leaf)[1] < value || boundsIn(leaf, name).includes(value);
    case "multipleOf": {
      // Validators divide, which is exact only for a whole step or one such as 0.5.
      const isExact = Number.isInteger(value) || Number.isInteger(Math.log2(value));
      const steps = [...boundsIn(leaf, name), ...(isInteger(leaf) ? [1] : [])];
      return steps.some((step) => step === value || (isExact && step % value === 0));
    }
    case "minLength":
    case "minItems":
      return Math.max(0, ...boundsIn(leaf, name)) >= value;
    case "maxLength":
    case "maxItems":
      return Math.min(...boundsIn(leaf, name)) <= value;
    case "pattern":
      return rulesOf(leaf).some((own) => own.name === name && own.value.source === value.source);
    case "format":
      return rulesOf(leaf).some((own) => own.name === name && own.value === value);
    case "uniqueItems":
      return rulesOf(leaf).some((own) => own.name === name) || mostItems(leaf) <= 1;
  }
}

/** A keyword that no rule models follows from itself, and from little else. */
function keywordFollows(name: string, taken: Node, sent: Node): boolean {
  const [bound, own] = [taken.notes![name], sent.notes?.[name]];
  if (name === "uniqueItems" && bound === false) return true;
  if (name === "maxProperties") return (own as number) <= (bound as number);
  if (name === "minProperties" && sent.kind === "object") {
    const required = [...sent.fields.values()].filter((field) => !isOptional(field));
    return Math.max(required.length, Number(own ?? 0)) >= (bound as number);
  }
  const group = GROUPS.find((each) => each.includes(name)) ?? [name];
  const alone = (leaf: Node): Node => {
    const json = Object.fromEntries(group.map((each) => [each, leaf.notes?.[each]]));
    return { ...leaf, kind: "opaque", json, rules: undefined, notes: undefined } as Node;
  };
  return isSame(alone(sent), alone(taken));
}

function notesFollow(sent: Node, taken: Node, type: string): boolean {
  if (!Object.keys(taken.notes ?? {}).some(constrains)) return true;
  const names = Object.keys(ownConstraints(taken, type));
  return names.every((name) => keywordFollows(name, taken, sent));
}

/** For two leaves of one kind. What they hold is not looked at. */
export function constraintsFollow(sent: Node, taken: Node): boolean {
  return (
    rulesOf(taken).every((rule) => follows(rule, sent)) &&
    notesFollow(sent, taken, typeOfLeaf(taken))
  );
}

/** Whether two nodes are one kind of scalar under the same constraints, as most pairs are. */
export function isSameScalar(a: Node, b: Node): boolean {
  const isScalar = a.kind === "string" || a.kind === "number" || a.kind === "boolean";
  return isScalar && a.kind === b.kind && constraintsFollow(a, b) && constraintsFollow(b, a);
}

/** Every value that a leaf may have, if they are few. */
export function valuesOf(leaf: Node): Literal[] | undefined {
  if (leaf.kind === "literal") return [...leaf.values];
  if (leaf.kind === "null") return [null];
  if (leaf.kind === "boolean") return [true, false];
  if (leaf.kind !== "number" || !isInteger(leaf)) return undefined;
  const [least, most] = rangeOf(leaf);
  if (!Number.isSafeInteger(least) || most - least >= MAX_RANGE) return undefined;
  return Array.from({ length: most - least + 1 }, (_, at) => least + at);
}

/** Whether a leaf takes this value of another leaf's. */
export function takesValue(taken: Node, value: Literal, sent: Node): boolean {
  const holds = (rule: Rule): boolean =>
    rule.name === "multipleOf"
      ? Number.isInteger((value as number) / rule.value)
      : meaningOf(rule).holds(value, rule.value, createIdentify());
  return (
    taken.kind !== "opaque" &&
    mayTake(taken, value) &&
    (taken.kind === "literal" || rulesOf(taken).every(holds)) &&
    notesFollow(sent, taken, typeOf(value))
  );
}
