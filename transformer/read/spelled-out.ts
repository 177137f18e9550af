// Most properties are spelled out in place: primitives, string literals, and arrays and literals of
// those, with no name and no comment inside. No tag can reach them, so they take this short way,
// which gives the same shapes. Building many tools is measurably faster for it.

import type ts from "typescript";
import type { Node, Property, Type } from "../compiler/compiler.js";
import { UNRANKED } from "../model/members.js";
import { PRIMITIVES, type Choice, type Field, type Shape } from "../model/shape.js";
import { siteOf } from "./context.js";
import type { ValueReader } from "./position.js";

const NULL: Choice = { shape: { kind: "null" }, rank: UNRANKED, inLibrary: false };
const COMMENT_AFTER = /[ \t,;]*\//y;

/** `types` are the members of the checker's type, which holds those of `node` and maybe others. */
function readMember(
  reader: ValueReader,
  node: Node,
  types: readonly Type[],
  field: Field,
): Shape | undefined {
  const { SyntaxKind, isGarbled } = reader.context.compiler;
  switch (node.kind) {
    case SyntaxKind.StringKeyword:
      return PRIMITIVES.string;
    case SyntaxKind.NumberKeyword:
      return PRIMITIVES.number;
    case SyntaxKind.BooleanKeyword:
      return PRIMITIVES.boolean;
    case SyntaxKind.LiteralType: {
      const { kind, text } = (node as ts.LiteralTypeNode).literal as ts.StringLiteral;
      const isText = kind === SyntaxKind.StringLiteral && !isGarbled(text) && text.isWellFormed();
      return isText ? { kind: "literal", values: [text] } : undefined;
    }
    case SyntaxKind.ArrayType:
      for (const type of types) {
        const view = reader.classify(type);
        if (view.kind !== "list") continue;
        const { elementType } = node as ts.ArrayTypeNode;
        const element = readType(reader, elementType, view.list.elements[0] as Type, field);
        return element && { kind: "array", element };
      }
      return undefined;
    case SyntaxKind.TypeLiteral:
      for (const type of types) {
        const view = reader.classify(type);
        if (view.kind !== "object" || view.declarations[0] !== node) continue;
        if (view.toJson || view.beyondBasic) return undefined;
        return reader.container(
          {
            type,
            view,
            aliases: [],
            operands: [],
            rank: 0,
            isDispensable: false,
            isComputed: false,
            inLibrary: false,
            counterpart: (program) => program.membersAt(node)?.[0],
          },
          field,
        );
      }
      return undefined;
    default:
      return undefined;
  }
}

function readType(reader: ValueReader, node: Node, type: Type, field: Field): Shape | undefined {
  const { context } = reader;
  const { UnionType, NullKeyword } = context.compiler.SyntaxKind;
  const types = context.membersOf(type);
  if (node.kind !== UnionType) return readMember(reader, node, types, field);

  const choices: Choice[] = [];
  let isNullable = false;
  for (const member of (node as ts.UnionTypeNode).types) {
    if ((member as ts.LiteralTypeNode).literal?.kind === NullKeyword) {
      isNullable = true;
      continue;
    }
    const shape = readMember(reader, member, types, field);
    if (!shape) return undefined;
    // One member may take in another, unless all are literals or all are objects.
    const first = choices[0]?.shape;
    if (first?.kind === "literal" && shape.kind === "literal")
      first.values = [...new Set([...first.values, ...shape.values])];
    else if (!first || (first.kind === "object" && shape.kind === "object"))
      choices.push({ shape, rank: choices.length, inLibrary: false });
    else return undefined;
  }
  if (isNullable && context.compiler.hasStrictNullChecks) choices.push(NULL);
  return choices.length > 1 ? { kind: "choice", choices } : choices[0]?.shape;
}

/** For a property that is declared once, in a type of the user's that inherits nothing. */
export function readSpelledOut(reader: ValueReader, property: Property): Field | undefined {
  const { context, comments, walker, direction } = reader;
  const { SyntaxKind, SymbolFlags, isGarbled } = context.compiler;
  const { declarations, hasSymbolKey, name, flags } = property;
  const declaration = declarations[0] as ts.PropertySignature;
  const node = declaration.type;
  if (!node || declaration.kind !== SyntaxKind.PropertySignature) return undefined;
  if (hasSymbolKey || name === "__proto__" || isGarbled(name)) return undefined;

  const { text } = declaration.getSourceFile();
  COMMENT_AFTER.lastIndex = node.end;
  if (text.slice(node.pos, node.end).includes("/") || COMMENT_AFTER.test(text)) return undefined;
  const doc = walker.comments.docOf(declaration);
  if (doc?.isHidden) return undefined;

  const isOptional = (flags & SymbolFlags.Optional) !== 0;
  const field: Field = {
    name,
    isOptional,
    shape: PRIMITIVES.string,
    site: () => siteOf(declaration),
    inLibrary: false,
    isDispensable: isOptional && direction !== "input",
    isDescribed: doc?.description !== undefined,
  };
  const shape = readType(reader, node, property.type(), field);
  if (!shape) return undefined;
  field.shape = doc ? comments.onProperty(shape, declarations, declarations) : shape;
  return field;
}
