// Index signatures: which keys each covers, and what it asks of their values.

import type ts from "typescript";
import type { IndexSignature, Node, Type } from "../compiler/compiler.js";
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
import type { Member, Position, ValueReader } from "./position.js";
import { computed } from "./written/constituent.js";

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
      const kept = covers
        ? allowed.filter((member) => compiler.isAssignable(member, value))
        : allowed;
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
  member: Member,
  typeArguments: readonly Node[] | undefined,
  shape: ObjectShape,
): void {
  const { context, classify, comments, walker } = reader;
  const { compiler } = context;
  // JSON has no symbol keys, so a signature for them asks nothing of it.
  const indexes = compiler
    .indexSignaturesOf(member.type)
    .filter(({ key }) => !(key.flags & compiler.TypeFlags.ESSymbolLike));

  for (const index of indexes) {
    const { key, value, declaration } = index;
    const keyView = classify(key);
    const own = declaration ? [declaration] : [];
    const inLibrary = declaration ? context.isTolerated(declaration) : member.inLibrary;
    shape.inLibrary ||= inLibrary;

    // Tagged keys part one signature into several: `Record<Email | Slug, T>`.
    function counterparts(program: MarkedProgram, part: "key" | "value"): Type[] | undefined {
      const type = member.counterpart(program);
      if (!type) return undefined;
      const isAlike = (each: IndexSignature): boolean =>
        program.variantsOf(key, keyView, [], [each.key]).length > 0;
      const alike = program.compiler.indexSignaturesOf(type).filter(isAlike);
      const extra = part === "key" && shape.fields.length === 0 ? program.keysOf(type) : undefined;
      return [...new Set(extra ?? alike.flatMap((each) => program.context.membersOf(each[part])))];
    }
    const around = { role: "element", own, inLibrary, typeArguments } as const;
    const keyDeclaration = (declaration as ts.IndexSignatureDeclaration | undefined)?.parameters[0];
    const members = context.membersOf(value);
    const position: Position = {
      ...around,
      members,
      written: walker.ofMember(member.view.declarations ?? [], own),
      counterpart: (program) => counterparts(program, "value"),
    };

    const isAny = classify(value).kind === "any" && context.options.types === "full";
    let inner: Shape = isAny ? { kind: "unknown" } : reader.value(position);
    if (declaration) inner = comments.onProperty(inner, own, own);
    // A handler may return such a key as undefined.
    if (inner.kind !== "never" && members.some((each) => classify(each).kind === "undefined"))
      inner = { kind: "optional", inner };

    if (keyView.kind !== "string" && keyView.kind !== "number") {
      shape.rest = unsupported(
        keyView.kind === "unsupported"
          ? keyView.fault
          : faults.noJsonForm("a key that is not text"),
      );
      continue;
    }
    const keys =
      reader.direction === "result"
        ? PRIMITIVES.string
        : reader.value({
            ...around,
            members: [key],
            written: keyDeclaration ? walker.annotationOf(keyDeclaration) : computed(),
            counterpart: (program) => counterparts(program, "key"),
          });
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

  if (member.view.isOpen) shape.rest ??= { kind: "unknown" };
  shape.patterns.sort((a, b) => compareValues(keyPattern(a.pattern), keyPattern(b.pattern)));
  // A record has nothing but its keys, so one that fits no pattern is a mistake and not an extra.
  if (shape.patterns.length > 0 && shape.fields.length === 0) shape.rest ??= { kind: "never" };
}
