// Compares an object with an object, and a list with a list.
//
// Two things are allowed on purpose, although a validator could show a value against them. An input
// may name a new optional key, since no client had a reason to send it. A result may gain a key,
// even where it was closed.

import { isNever, isOptional, type Direction } from "../schema/node.js";
import type { ListNode, Node, ObjectNode } from "../schema/node.js";
import { constraintsFollow, mostItems } from "./constraints.js";
import { isUnchangedKey } from "./lazy-fields.js";
import { difference, type Comparison, type Step } from "./step.js";
import { shown, stepTo, summaryOf } from "./summary.js";
import { isEqual } from "./unchanged.js";

const ANYTHING: Node = { kind: "unknown" };
const ANY_KEY: Node = { kind: "string" };

/** Notes on a key whose change breaks nothing, but is worth knowing of. */
const NOTED = ["description", "default", "deprecated"];

function noteOf(node: Node, name: string): unknown {
  return node.notes?.[name] ?? ("inner" in node ? noteOf(node.inner, name) : undefined);
}

function compareOwn(sent: Node, taken: Node, direction: Direction): Step {
  const breaks = !constraintsFollow(sent, taken);
  const isChanged = breaks || !constraintsFollow(taken, sent);
  const findings = isChanged ? [difference(direction, { sent, taken, path: "" }, breaks)] : [];
  return { findings, below: [] };
}

export function compareLists(sent: ListNode, taken: ListNode, { direction }: Comparison): Step {
  const step = compareOwn(sent, taken, direction);
  const heads = Math.max(sent.head.length, taken.head.length);
  // One place past the longer head stands for all the rest.
  const places = Math.min(heads + 1, mostItems(sent), mostItems(taken));
  for (let at = 0; at < places; at++) {
    const path = at < heads ? `[${at}]` : "[]";
    step.below.push({
      sent: sent.head[at] ?? sent.rest!,
      taken: taken.head[at] ?? taken.rest!,
      path,
    });
  }
  return step;
}

/** All that the value of a key must fit. In JSON Schema, a pattern binds a named key too. */
function schemasAt({ fields, patterns = [] }: ObjectNode, key: string, rest?: Node): Node[] {
  const matched = patterns.filter(([pattern]) => pattern.test(key)).map(([, value]) => value);
  const field = fields.get(key);
  if (field) return [field, ...matched];
  return matched.length === 0 && rest ? [rest] : matched;
}

const hasPatterns = ({ patterns = [] }: ObjectNode): boolean => patterns.length > 0;
const patternsOf = ({ patterns = [] }: ObjectNode): Map<string, Node> =>
  new Map(patterns.map(([{ source }, value]) => [source, value]));
const isClosed = ({ rest }: ObjectNode): boolean => rest !== undefined && isNever(rest);

/** Whether an object invites keys that it does not name. */
function hasSignature(object: ObjectNode): boolean {
  return hasPatterns(object) || (object.rest !== undefined && !isClosed(object));
}

/** What is said of a key itself: that it is new, is gone, or has become required or optional. */
function keyChange(
  before: ObjectNode,
  after: ObjectNode,
  key: string,
  isInput: boolean,
): [breaking: boolean, message: string] | undefined {
  const [was, is] = [before, after].map(({ fields }) => {
    const field = fields.get(key);
    return field && isOptional(field) && isNever(field) ? undefined : field;
  });
  if (was && is) {
    if (isOptional(was) === isOptional(is)) return undefined;
    return isOptional(is)
      ? [!isInput, "was required; is optional"]
      : [isInput, "was optional; is required"];
  }
  if (is) {
    const kind = isOptional(is) ? "optional" : "required";
    return [isInput && !isOptional(is), `is new, and ${kind}: ${summaryOf(is)}`];
  }
  if (!was) return undefined;
  // A record reads every key, so it has not lost this one.
  const isRecord = after.fields.size === 0 && schemasAt(after, key, after.rest).length > 0;
  if (isInput && isRecord && hasSignature(after)) return [false, "is now one of any keys"];
  return [true, `is gone: was ${summaryOf(was)}`];
}

export function compareObjects(sent: ObjectNode, taken: ObjectNode, comparison: Comparison): Step {
  const { direction, isUnchanged, fits, spend } = comparison;
  const isInput = direction === "input";
  const [before, after] = isInput ? [sent, taken] : [taken, sent];
  const { findings, below } = compareOwn(sent, taken, direction);
  const takenRest = !isInput && isClosed(taken) ? undefined : taken.rest;

  function compareKey(key: string): void {
    const path = stepTo(key);
    const change = keyChange(before, after, key, isInput);
    if (change) findings.push({ path, breaking: change[0], message: change[1] });
    // Once a key is gone or newly demanded, there is no more to say of it.
    if (change?.[0] && !(sent.fields.has(key) && taken.fields.has(key))) return;

    const ours = schemasAt(sent, key, sent.rest);
    const isNewlyRefused = ours.length === 0 && isNever(taken.fields.get(key)!);
    if (isNewlyRefused && isInput)
      findings.push({ path, breaking: true, message: "is now refused" });
    if (ours.length === 0 && !isInput) ours.push(ANYTHING);
    if (ours.length === 0 || ours.some(isNever)) return;
    for (const other of schemasAt(taken, key, takenRest)) {
      const fit = ours.length > 1 ? ours.find((each) => fits(each, other)) : undefined;
      below.push({ sent: fit ?? ours[0]!, taken: other, path });
    }
    if (taken.keys && sent.fields.has(key))
      below.push({ sent: { kind: "literal", values: new Set([key]) }, taken: taken.keys, path });

    const [was, is] = [before.fields.get(key), after.fields.get(key)];
    for (const name of was && is ? NOTED : []) {
      const [old, now] = [noteOf(was!, name), noteOf(is!, name)];
      if (isEqual(old, now)) continue;
      const message = `its ${name} was ${shown(old)}; is ${shown(now)}`;
      findings.push({
        path,
        breaking: false,
        message: name === "description" ? "has another description" : message,
      });
    }
  }

  function compareOtherKeys(): void {
    const path = ".*";
    if (isInput && hasSignature(sent) && !hasSignature(taken)) {
      findings.push({
        path,
        breaking: true,
        message: "no longer takes keys that it does not name",
      });
      return;
    }
    if (isInput && isClosed(taken) && !sent.rest && !hasPatterns(taken)) {
      findings.push({ path, breaking: true, message: "now refuses keys that it does not name" });
      return;
    }
    const [ours, theirs] = [patternsOf(sent), patternsOf(taken)];
    const rest = isClosed(sent) ? [] : [sent.rest ?? ANYTHING];
    spend(ours.size * theirs.size);
    // Which keys two different patterns share is not decided, so it may be any.
    for (const [source, other] of theirs) {
      const values = ours.has(source) ? [ours.get(source)!] : [...ours.values(), ...rest];
      for (const value of values) below.push({ sent: value, taken: other, path });
    }
    const unmatched = [...ours].flatMap(([source, value]) => (theirs.has(source) ? [] : value));
    if (takenRest)
      for (const value of [...unmatched, ...rest])
        below.push({ sent: value, taken: takenRest, path });
    if (taken.keys && (rest.length > 0 || ours.size > 0))
      below.push({ sent: sent.keys ?? ANY_KEY, taken: taken.keys, path: " (its keys)" });
  }

  spend(Math.max(before.fields.size, after.fields.size));
  for (const key of before.fields.keys())
    if (!isUnchangedKey(sent, taken, key, isUnchanged)) compareKey(key);
  for (const key of after.fields.keys()) if (!before.fields.has(key)) compareKey(key);
  compareOtherKeys();
  return { findings, below };
}
