// An instance with a `toJSON` leaves as what that gives.

import type { IndexSignature, Node, Type } from "../compiler/compiler.js";
import { orNull, type Shape } from "../model/shape.js";
import type { Member, ValueReader } from "./position.js";
import { veilOf } from "./veils.js";
import { computed } from "./written/constituent.js";

/** `toJSON` knows nothing of the keys that its class hides, or that a helper such as `Omit` removed. */
function keysWithheld(
  { context, comments, walker }: ValueReader,
  member: Member,
  method: Node,
): string[] {
  const { compiler } = context;
  const own = compiler.propertiesOf(member.type);
  const hidden = own.filter((each) => walker.commentsOf(each).some(comments.hides));
  const isInClass = method.parent.kind === compiler.SyntaxKind.ClassDeclaration;
  const ofClass = isInClass ? compiler.propertiesOf(compiler.typeAt(method.parent)) : [];
  const removed = ofClass.filter(({ name }) => !own.some((each) => each.name === name));
  return [...hidden, ...removed].filter((each) => !each.hasSymbolKey).map(({ name }) => name);
}

/** Whether it says nothing of the keys, as `any` and `Record<string, unknown>` do. */
function isVague({ context, classify }: ValueReader, type: Type): boolean {
  const { kind } = classify(type);
  if (kind !== "object") return ["unknown", "any", "any object", "not null"].includes(kind);
  const { propertiesOf, indexSignaturesOf, TypeFlags } = context.compiler;
  const takesAnything = ({ value }: IndexSignature): boolean =>
    (value.flags & (TypeFlags.Any | TypeFlags.Unknown)) !== 0;
  return propertiesOf(type).length === 0 && indexSignaturesOf(type).some(takesAnything);
}

/** Undefined for an object that has none to apply. */
export function readToJson(reader: ValueReader, member: Member): Shape | undefined {
  const { context, walker, classify } = reader;
  const toJson = member.view.kind === "object" && !member.isSerialized && member.view.toJson;
  const type = toJson && toJson.awaitedResult();
  if (!type) return undefined;

  const { declaration } = toJson;
  const node = declaration && context.compiler.typeNodeOf(declaration);
  const members = context.membersOf(type);
  const withheld = declaration ? keysWithheld(reader, member, declaration) : [];
  const veil =
    members.some((each) => isVague(reader, each)) && veilOf(reader, member.type, withheld);
  if (veil) return { kind: "toJson", inner: veil };

  const json = reader.value({
    members,
    written: node ? walker.at(node) : computed(),
    counterpart(program) {
      const own = member.counterpart(program);
      const view = own && program.classify(own);
      return program.membersOf(view?.kind === "object" ? view.toJson?.awaitedResult() : undefined);
    },
    role: "element",
    inLibrary: declaration ? context.isInPackage(declaration) : member.inLibrary,
    typeArguments: member.typeArguments,
    withheld,
    isSerialized: true,
  });
  const mayGiveNothing = members.some((each) => classify(each).kind === "undefined");
  return { kind: "toJson", inner: mayGiveNothing ? orNull(json) : json };
}
