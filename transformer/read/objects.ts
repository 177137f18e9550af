import type ts from "typescript";
import type { IndexSignature, Node, Property, Type } from "../compiler/compiler.js";
import { mapEach } from "../model/map-each.js";
import { faults } from "../model/problems.js";
import {
  core,
  PRIMITIVES,
  unsupported,
  type Field,
  type ObjectShape,
  type Shape,
} from "../model/shape.js";
import { compareValues } from "../model/unions.js";
import type { View } from "./classify.js";
import { nameOf, siteOf } from "./context.js";
import { keyPattern, withinIndexes } from "./index-keys.js";
import { inDeclaredOrder } from "./property-order.js";
import type { Reader } from "./reader.js";
import { aliasesOfWhole } from "./values.js";
import { WrittenObject } from "./written/object.js";
import { NO_SCOPE, type Leaf } from "./written/readings.js";
import { typeNodeOf } from "./written/syntax.js";

export interface ObjectSource {
  type: Type;
  view: Extract<View, { kind: "object" }>;
  /** The type's own declarations, each with the type arguments that were written for it. */
  leaves: readonly Leaf[];
  inLibrary: boolean;
}

const NEVER: Shape = { kind: "never" };

export class ObjectReader {
  readonly #written: WrittenObject;

  constructor(
    readonly reader: Reader,
    readonly source: ObjectSource,
  ) {
    this.#written = new WrittenObject(reader, source.leaves);
  }

  readInto(shape: ObjectShape): void {
    const { reader, source } = this;
    shape.name = this.#name();
    shape.fields = mapEach(inDeclaredOrder(reader, source), (property) => this.#field(property));
    for (const index of reader.context.compiler.indexSignaturesOf(source.type))
      this.#readIndex(index, shape);
    shape.patterns.sort((a, b) => compareValues(a.pattern, b.pattern));
    // A record has nothing but its keys, so one that fits no pattern is a mistake and not an extra.
    if (shape.patterns.length > 0 && shape.fields.length === 0) shape.rest ??= NEVER;
  }

  #name(): string | undefined {
    const { context } = this.reader;
    const { parts, declarations } = this.source.view;
    const declaration = parts.length === 1 ? declarations[0] : undefined;
    if (!declaration || context.ownerOf(declaration) === "standard library") return undefined;
    const isAliased = declaration.parent.kind === context.compiler.SyntaxKind.TypeAliasDeclaration;
    return nameOf(isAliased ? declaration.parent : declaration);
  }

  #field(property: Property): Field {
    const { context } = this.reader;
    const { declarations } = property;
    const editable = declarations.find((each) => !context.isTolerated(each));
    const isLocated = editable !== undefined && context.ownerOf(editable) !== "standard library";
    const field: Field = {
      name: property.hasSymbolKey ? "[symbol]" : property.name,
      isOptional: (property.flags & context.compiler.SymbolFlags.Optional) !== 0,
      shape: NEVER,
      site: isLocated ? () => siteOf(editable) : undefined,
      inLibrary: declarations.length > 0 ? !editable : this.source.inLibrary,
      isHidden: false,
    };
    const comments: Node[] = [];
    for (const each of declarations) this.#addComments(each, property.name, comments);
    field.isHidden = comments.some((each) => this.#hides(each, field));
    if (field.isHidden) return field;

    const value = this.#keyword(property, field) ?? this.#value(property, field);
    field.shape = value === NEVER ? value : this.#withComments(value, comments, declarations);
    return field;
  }

  #hides(declaration: Node, { isOptional }: Field): boolean {
    const { context, tagger } = this.reader;
    return tagger.hides(declaration) && (isOptional || !context.isTolerated(declaration));
  }

  /** Most properties are a plain `string` or `number`, both as written and to the checker. */
  #keyword(property: Property, { inLibrary = false }: Field): Shape | undefined {
    const { SyntaxKind, TypeFlags } = this.reader.context.compiler;
    const { declarations, hasSymbolKey, name } = property;
    if (
      declarations.length !== 1 ||
      hasSymbolKey ||
      name === "__proto__" ||
      this.source.view.parts.length > 1 ||
      this.#written.isReshaped(property, inLibrary)
    )
      return undefined;
    const kind = typeNodeOf(declarations[0])?.kind;
    if (kind === SyntaxKind.StringKeyword && property.type().flags & TypeFlags.String)
      return PRIMITIVES.string;
    return kind === SyntaxKind.NumberKeyword && property.type().flags & TypeFlags.Number
      ? PRIMITIVES.number
      : undefined;
  }

  /** It may also find that an alias hides the field, or that the field can only be absent. */
  #value(property: Property, field: Field): Shape {
    const { reader, source } = this;
    const { name } = property;
    const { isOptional, inLibrary = false } = field;
    if (property.hasSymbolKey) return unsupported(faults.noJsonForm("keyed by a symbol"));
    if (name === "__proto__") return unsupported(faults.protoKey());

    const own = reader.membersOf(property.type());
    const readings = this.#written.property(property, own, inLibrary);
    field.isHidden = aliasesOfWhole(readings).some((alias) => this.#hides(alias, field));
    if (field.isHidden) return NEVER;

    const members =
      source.view.parts.length > 1 ? withinIndexes(reader, source.view.parts, name, own) : own;
    const hasUndefined = this.#hasUndefined(members);
    if (hasUndefined && !isOptional && !inLibrary) return unsupported(faults.requiredUndefined());

    const value = reader.inside(field, { members, readings, inLibrary });
    if (core(value).kind !== "never") return value;
    if (!isOptional && !hasUndefined) return unsupported(faults.noJsonForm("never"));
    field.isOptional = true;
    return reader.context.options.types === "full"
      ? NEVER
      : unsupported(faults.needsFullTypes("never"));
  }

  #readIndex({ key, value, declaration }: IndexSignature, shape: ObjectShape): void {
    const { reader, source } = this;
    // JSON has no symbol keys, so a signature for them asks nothing of it.
    if (key.flags & reader.context.compiler.TypeFlags.ESSymbolLike) return;
    const members = reader.membersOf(value);
    const own = declaration ? [declaration] : [];
    const readings = this.#written.index(declaration);
    const inLibrary = declaration ? reader.context.isTolerated(declaration) : source.inLibrary;
    shape.inLibrary ||= inLibrary;

    const inner = this.#withComments(
      reader.inside(undefined, { members, readings, inLibrary }),
      own,
      own,
    );
    // A handler may return such a key as undefined.
    const read: Shape =
      inner.kind !== "never" && this.#hasUndefined(members) ? { kind: "optional", inner } : inner;
    const pattern = keyPattern(reader, key);
    if (typeof pattern === "string") shape.patterns.push({ pattern, value: read });
    else shape.rest = pattern ? unsupported(pattern) : read;
  }

  #hasUndefined(members: readonly Type[]): boolean {
    return members.some((member) => this.reader.classify(member).kind === "undefined");
  }

  /** A property that an interface declares again, with no comment, keeps that of its base. */
  #addComments(declaration: Node, name: string, comments: Node[]): void {
    const { context, syntax, tagger } = this.reader;
    if (tagger.docOf(declaration)) return void comments.push(declaration);
    if (!(declaration.parent as ts.InterfaceDeclaration).heritageClauses) return;
    for (const { node } of syntax.members.basesOf([declaration.parent], NO_SCOPE)) {
      const inherited =
        context.compiler.propertyOf(context.compiler.typeAt(node), name)?.declarations ?? [];
      for (const each of inherited)
        if (each !== declaration) this.#addComments(each, name, comments);
    }
  }

  #withComments(value: Shape, comments: readonly Node[], declarations: readonly Node[]): Shape {
    if (comments.length === 0) return value;
    const { tagger } = this.reader;
    let shape = value;
    for (const comment of comments) {
      const isShared = declarations.length > 1 || declarations[0] !== comment;
      shape = tagger.withRules(shape, comment, isShared, isShared);
    }
    return tagger.withNotes(shape, [...comments].reverse());
  }
}
