// Index signatures: which keys each covers, and what it asks of their values.

import type { Node, Type } from "../compiler/compiler.js";
import { keyPattern, NUMERIC_KEY } from "../model/pattern.js";
import { faults } from "../model/problems.js";
import { hasRules } from "../model/rules.js";
import {
  alternativesOf,
  flagged,
  PRIMITIVES,
  unsupported,
  type ObjectShape,
  type Shape,
  type Template,
} from "../model/shape.js";
import { compareValues } from "../model/unions.js";
import type { View } from "./classify.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Part, ValueReader } from "./position.js";
import type { Constituent } from "./written/constituent.js";

/** Undefined for a signature that covers every key. */
function patternOf(key: View): string | Template | undefined {
  return key.kind === "number" ? NUMERIC_KEY : key.kind === "string" ? key.templates[0] : undefined;
}

/** In `A & Record<string, B>`, the checker gives A's properties their own type alone. This adds B. */
export function withinIndexes(
  { context, classify }: ValueReader,
  sides: readonly Type[],
  name: string,
  members: readonly Type[],
): readonly Type[] {
  const { compiler } = context;
  let allowed = members;
  for (const side of sides.filter((each) => !compiler.propertyOf(each, name))) {
    for (const { key, value } of compiler.indexSignaturesOf(side)) {
      const pattern = patternOf(classify(key));
      const covers = pattern
        ? new RegExp(keyPattern(pattern), "u").test(name)
        : classify(key).kind === "string";
      if (!covers) continue;
      const kept = allowed.filter((member) => compiler.isAssignable(member, value));
      if (kept.length === allowed.length) continue;
      const narrower = context
        .membersOf(value)
        .filter((each) => allowed.some((member) => compiler.isAssignable(each, member)));
      const both = [...new Set([...kept, ...narrower])];
      // With nothing in common, the property is an exception to the signature, as its author meant.
      if (both.some((each) => !["undefined", "never"].includes(classify(each).kind)))
        allowed = both;
    }
  }
  return allowed;
}

/** Whether a key's shape asks more than its signature's pattern does. */
function asksMore(key: Shape): boolean {
  return alternativesOf(key).some((each) => {
    if (each.kind !== "string" && each.kind !== "number") return each.kind === "listed";
    return hasRules(each.rules) || (each.templates?.length ?? 0) > 1;
  });
}

export function readIndexes(
  reader: ValueReader,
  part: Part,
  typeArguments: readonly Node[],
  shape: ObjectShape,
): void {
  const { context, classify, comments, walker } = reader;
  const { compiler } = context;
  const { ESSymbolLike, Undefined, Void } = compiler.TypeFlags;
  // JSON has no symbol keys, so a signature for them asks nothing of it.
  const indexes = compiler
    .indexSignaturesOf(part.type)
    .filter(({ key }) => !(key.flags & ESSymbolLike));

  for (const { key, value, declaration } of indexes) {
    const keyView = classify(key);
    const own = declaration ? [declaration] : [];
    const inLibrary = declaration ? context.isTolerated(declaration) : part.inLibrary;
    shape.inLibrary ||= inLibrary;
    if (keyView.kind !== "string" && keyView.kind !== "number") {
      const fault =
        "fault" in keyView ? keyView.fault : faults.noJsonForm("a key that is not text");
      shape.rest = unsupported(fault);
      continue;
    }

    // Tagged keys part one signature into several: `Record<Email | Slug, T>`.
    function counterparts(program: MarkedProgram, side: "key" | "value"): Type[] | undefined {
      const type = part.counterpart(program);
      if (!type) return undefined;
      const alike = program.compiler
        .indexSignaturesOf(type)
        .filter((each) => program.variantsOf(key, keyView, [], [each.key]).length > 0);
      const keys = side === "key" && shape.fields.length === 0 ? program.keysOf(type) : undefined;
      return [...new Set(keys ?? alike.flatMap((each) => program.context.membersOf(each[side])))];
    }
    const around = { role: "element", own, inLibrary, typeArguments } as const;
    function read(side: "key" | "value", type: Type, written: readonly Constituent[]): Shape {
      const members = context.membersOf(type);
      const counterpart = (program: MarkedProgram) => counterparts(program, side);
      return reader.value({ ...around, members, written, counterpart });
    }

    const isAny = classify(value).kind === "any" && context.options.types === "full";
    const written = walker.ofMember(part.view.declarations ?? [], own);
    let inner: Shape = isAny ? { kind: "unknown" } : read("value", value, written);
    inner = comments.onProperty(inner, own, own);
    // A handler may return such a key as undefined.
    if (inner.kind !== "never" && context.has(value, Undefined | Void))
      inner = { kind: "optional", inner };

    const keyNode = declaration?.parameters?.[0]?.type;
    const keys =
      reader.direction === "result" ? PRIMITIVES.string : read("key", key, walker.at(keyNode));
    for (let flag = keys; flag.kind === "flagged"; flag = flag.inner) inner = { ...flag, inner };
    if (asksMore(keys)) {
      const what =
        keyView.kind === "number"
          ? "a record whose numeric keys have tags"
          : "a record with tagged keys beside other index signatures";
      if (keyView.kind === "string" && indexes.length === 1) shape.keys = keys;
      else inner = flagged(inner, [faults.inexpressible(what)], inLibrary);
    }
    const pattern = patternOf(keyView);
    if (pattern) shape.patterns.push({ pattern, value: inner });
    else shape.rest = inner;
  }

  if (part.view.isOpen) shape.rest ??= { kind: "unknown" };
  shape.patterns.sort((a, b) => compareValues(keyPattern(a.pattern), keyPattern(b.pattern)));
  // A record has nothing but its keys, so one that fits no pattern is a mistake and not an extra.
  if (shape.patterns.length > 0 && shape.fields.length === 0) shape.rest ??= { kind: "never" };
}
