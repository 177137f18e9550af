// Most properties are spelled out in place: primitives, string literals, and arrays and literals of
// those, with no name and no comment inside. No tag can reach them, so they take this short way,
// which gives the same shapes. Building many tools is measurably faster for it.

import type { Node, Property, Type } from "../compiler/compiler.js";
import { UNRANKED } from "../model/members.js";
import { PRIMITIVES, type Choice, type Field, type Shape } from "../model/shape.js";
import { siteOf } from "./context.js";
import type { Part, ValueReader } from "./position.js";

const NULL: Choice = { shape: { kind: "null" }, rank: UNRANKED, inLibrary: false };
const COMMENT_AFTER = /[ \t,;]*\//y;

/** `within` is the checker's type for the union that `node` may be a member of. */
function readMember(
  reader: ValueReader,
  node: Node,
  within: Type,
  field: Field,
): Shape | undefined {
  const { context, classify } = reader;
  const { SyntaxKind, isGarbled } = context.compiler;
  if (node.kind === SyntaxKind.StringKeyword) return PRIMITIVES.string;
  if (node.kind === SyntaxKind.NumberKeyword) return PRIMITIVES.number;
  if (node.kind === SyntaxKind.BooleanKeyword) return PRIMITIVES.boolean;
  if (node.literal?.kind === SyntaxKind.StringLiteral) {
    const { text = "" } = node.literal;
    return !isGarbled(text) && text.isWellFormed()
      ? { kind: "literal", values: [text] }
      : undefined;
  }
  if (!node.elementType && node.kind !== SyntaxKind.TypeLiteral) return undefined;
  for (const type of context.membersOf(within)) {
    const view = classify(type);
    if (node.elementType && view.kind === "list") {
      const element = readType(reader, node.elementType, view.list.elements[0] as Type, field);
      return element && { kind: "array", element };
    }
    if (view.kind !== "object" || view.declarations[0] !== node) continue;
    if (view.toJson || view.beyondBasic) return undefined;
    const counterpart: Part["counterpart"] = (program) => program.membersAt(node)?.[0];
    const part = {
      type,
      view,
      operands: [],
      isComputed: false,
      inLibrary: false,
      field,
      counterpart,
    };
    return reader.container(part);
  }
  return undefined;
}

function readType(reader: ValueReader, node: Node, type: Type, field: Field): Shape | undefined {
  const { SyntaxKind, hasStrictNullChecks } = reader.context.compiler;
  if (node.kind !== SyntaxKind.UnionType) return readMember(reader, node, type, field);

  const choices: Choice[] = [];
  const { types = [] } = node;
  const solid = types.filter(({ literal }) => literal?.kind !== SyntaxKind.NullKeyword);
  for (const member of solid) {
    const shape = readMember(reader, member, type, field);
    if (!shape) return undefined;
    // One member may take in another, unless all are literals or all are objects.
    const first = choices[0]?.shape;
    if (first?.kind === "literal" && shape.kind === "literal")
      first.values = [...new Set([...first.values, ...shape.values])];
    else if (!first || (first.kind === "object" && shape.kind === "object"))
      choices.push({ shape, rank: choices.length, inLibrary: false });
    else return undefined;
  }
  if (solid.length < types.length && hasStrictNullChecks) choices.push(NULL);
  return choices.length > 1 ? { kind: "choice", choices } : choices[0]?.shape;
}

/** For a property of a type of the user's that is declared once, and inherits nothing. */
export function readSpelledOut(reader: ValueReader, property: Property): Field | undefined {
  const { context, comments, walker, direction } = reader;
  const { SyntaxKind, SymbolFlags, isGarbled } = context.compiler;
  const { declarations, hasSymbolKey, name, flags } = property;
  const declaration = declarations.length === 1 ? declarations[0] : undefined;
  if (declaration?.kind !== SyntaxKind.PropertySignature) return undefined;
  const node = declaration.type;
  if (!node || hasSymbolKey || name === "__proto__" || isGarbled(name)) return undefined;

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
