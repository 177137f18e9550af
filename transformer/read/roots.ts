// The types that a handler takes and returns, as positions to read.

import type ts from "typescript";
import { BRAND, type Node, type Signature, type Type } from "../compiler/compiler.js";
import { faults, type Fault } from "../model/problems.js";
import type { Reader } from "./reader.js";
import type { Position } from "./values.js";
import { bind, leavesOf, NO_SCOPE, type Written } from "./written/readings.js";
import { typeNodeOf } from "./written/syntax.js";

export function positionAt(
  reader: Reader,
  members: readonly Type[],
  node: Node | undefined,
  readings = node ? reader.syntax.readingsOf({ node, scope: NO_SCOPE }) : [],
): Position {
  return { members, readings, inLibrary: node !== undefined && reader.context.isInPackage(node) };
}

function isWithinGeneric(node: Node | undefined): boolean {
  if (!node) return false;
  return Boolean((node as ts.SignatureDeclaration).typeParameters) || isWithinGeneric(node.parent);
}

/** The signature with the type arguments that were written for it, on the way to the handler. */
function writtenSignature(
  { syntax: { values, members } }: Reader,
  { declaration, firstParameter }: Signature,
  handler: Node,
): Written | undefined {
  if (!declaration) return undefined;
  const isTypedFromOutside = firstParameter && !typeNodeOf(firstParameter.declaration);
  if (!isTypedFromOutside && !isWithinGeneric(declaration)) return bind(declaration, NO_SCOPE);
  const given = values.readingsOf(bind(handler, NO_SCOPE));
  // What stands in the call may be the options, and not the handler itself.
  const inOptions = members.valuesAt(leavesOf(given), { name: "execute" });
  const functions = values.functionsIn([...given, ...inOptions]);
  const own = functions.find(({ node }) => isTypedFromOutside || node === declaration);
  return own ?? bind(declaration, NO_SCOPE);
}

/** Undefined where the handler takes no arguments. */
export function inputPosition(
  reader: Reader,
  signature: Signature,
  handler: Node,
): Position | Fault | undefined {
  const { compiler } = reader.context;
  if (!signature.firstParameter) return undefined;
  const { type, declaration } = signature.firstParameter;
  const written = typeNodeOf(declaration);
  const isInline = signature.declaration === handler;
  const { values, members } = reader.syntax;
  const whole = writtenSignature(reader, signature, handler);
  const readings = whole
    ? members.valuesAt(leavesOf(values.parametersOf(whole)), { name: "0" })
    : [];

  if (declaration?.dotDotDotToken) {
    // A wrapper passes its handler's parameters on as `...args: Args`. Those are as good as named.
    const list = compiler.listOf(type);
    const isPassedOn =
      !isInline && written?.kind === compiler.SyntaxKind.TypeReference && list?.flags;
    if (!isPassedOn || (list.flags[0] ?? 0) & compiler.ElementFlags.Variable)
      return faults.restParameter();
    return (
      list.elements[0] &&
      positionAt(reader, reader.membersOf(list.elements[0]), undefined, readings)
    );
  }
  const isVague = type.flags & (compiler.TypeFlags.Any | compiler.TypeFlags.Unknown);
  const isBare = declaration !== undefined && !written && !declaration.initializer;
  const isPattern = declaration?.name.kind === compiler.SyntaxKind.ObjectBindingPattern;
  const isFromPattern =
    isPattern && compiler.symbolOf(type) === undefined && type.flags & compiler.TypeFlags.Object;
  if (isBare && (isInline || isVague || isFromPattern)) return faults.untypedParameter();
  return positionAt(reader, reader.membersOf(type), written, readings);
}

/** Undefined where the handler returns no structured data. */
export function outputPosition(
  reader: Reader,
  signature: Signature,
  handler: Node,
): Position | Fault | undefined {
  const { compiler } = reader.context;
  const result = signature.awaitedResult();
  const data: Type[] = [];
  const texts: Type[] = [];
  let mayReturnNothing = false;

  const isAbsent = (type: Type): boolean =>
    ["undefined", "never"].includes(reader.classify(type).kind);
  const valuesOf = (type: Type, name: string): readonly Type[] => {
    const property = compiler.propertyOf(type, name);
    return property ? reader.membersOf(property.type()) : [];
  };
  const isLiteral = (type: Type, value: unknown): boolean => {
    const view = reader.classify(type);
    return view.kind === "literal" && view.value === value;
  };

  for (const member of result ? reader.membersOf(result) : []) {
    const view = reader.classify(member);
    if (
      view.kind === "object" &&
      valuesOf(member, BRAND).some((brand) => isLiteral(brand, "result"))
    ) {
      const structured = valuesOf(member, "structuredContent").filter((each) => !isAbsent(each));
      const flags = valuesOf(member, "isError");
      const needsNoData =
        compiler.propertyOf(member, "resultType") ||
        (flags.length > 0 && flags.every((flag) => isLiteral(flag, true)));
      data.push(...structured);
      mayReturnNothing ||= structured.length === 0 && !needsNoData;
    } else if (
      view.kind === "string" ||
      (view.kind === "literal" && typeof view.value === "string")
    ) {
      texts.push(member);
    } else if (view.kind === "undefined") {
      mayReturnNothing = true;
    } else if (view.kind !== "never") {
      data.push(member);
    }
  }
  if (data.length === 0) return undefined;
  if (mayReturnNothing) return faults.mixedResults();
  const node = typeNodeOf(signature.declaration);
  const scope = writtenSignature(reader, signature, handler)?.scope ?? NO_SCOPE;
  const readings = node ? reader.syntax.awaited(reader.syntax.readingsOf({ node, scope })) : [];
  return positionAt(reader, [...new Set([...data, ...texts])], node, readings);
}
