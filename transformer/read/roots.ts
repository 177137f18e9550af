// The types that a handler takes and returns, as positions to read.

import type ts from "typescript";
import { BRAND, type Node, type Signature, type Type } from "../compiler/compiler.js";
import { faults, type Fault } from "../model/problems.js";
import type { Reader } from "./reader.js";
import type { Position } from "./values.js";
import { NO_SCOPE } from "./readings.js";
import { typeNodeOf } from "./written.js";

export function positionAt(
  reader: Reader,
  members: readonly Type[],
  node: Node | undefined,
): Position {
  return {
    members,
    readings: node ? reader.syntax.readingsOf({ node, scope: NO_SCOPE }) : [],
    inLibrary: node !== undefined && reader.context.isInPackage(node),
  };
}

/** Undefined where the handler takes no arguments. */
export function inputPosition(
  reader: Reader,
  signature: Signature,
  isInline: boolean,
): Position | Fault | undefined {
  const { compiler } = reader.context;
  if (!signature.firstParameter) return undefined;
  const { type, declaration } = signature.firstParameter;
  const written = typeNodeOf(declaration);

  if (declaration?.dotDotDotToken) {
    // A wrapper passes its handler's parameters on as `...args: Args`. Those are as good as named.
    const list = compiler.listOf(type);
    const isPassedOn =
      !isInline && written?.kind === compiler.SyntaxKind.TypeReference && list?.flags;
    if (!isPassedOn || (list.flags[0] ?? 0) & compiler.ElementFlags.Variable)
      return faults.restParameter();
    return list.elements[0] && positionAt(reader, reader.membersOf(list.elements[0]), undefined);
  }
  const isVague = type.flags & (compiler.TypeFlags.Any | compiler.TypeFlags.Unknown);
  const isBare = declaration !== undefined && !written && !declaration.initializer;
  const isPattern = declaration?.name.kind === compiler.SyntaxKind.ObjectBindingPattern;
  const isFromPattern =
    isPattern && compiler.symbolOf(type) === undefined && type.flags & compiler.TypeFlags.Object;
  if (isBare && (isInline || isVague || isFromPattern)) return faults.untypedParameter();
  return positionAt(reader, reader.membersOf(type), written);
}

function awaitedNode(node: Node | undefined): Node | undefined {
  const { typeName, typeArguments } = (node ?? {}) as Partial<ts.TypeReferenceNode>;
  const isPromise = typeName && /^Promise(?:Like)?$/.test((typeName as ts.Identifier).text ?? "");
  return isPromise ? typeArguments?.[0] : node;
}

/** Undefined where the handler returns no structured data. */
export function outputPosition(reader: Reader, signature: Signature): Position | Fault | undefined {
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
  return positionAt(
    reader,
    [...new Set([...data, ...texts])],
    awaitedNode(typeNodeOf(signature.declaration)),
  );
}
