import type ts from "typescript";
import type { Node, Property, Type } from "../compiler/compiler.js";
import { isInJavaScript } from "../compiler/syntax.js";
import { mapEach } from "../model/map-each.js";
import { faults, withCause, type Fault } from "../model/problems.js";
import {
  core,
  flagged,
  PRIMITIVES,
  suppliedField,
  unsupported,
  type Field,
  type ObjectShape,
  type Shape,
} from "../model/shape.js";
import { TYPIA_KEY, type View } from "./classify.js";
import { nameNodeOf, nameOf, siteOf } from "./context.js";
import { constantAt, initializerOf } from "./initializers.js";
import { isPublicData } from "./instances.js";
import { readIndexes, withinIndexes } from "./indexes.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Member, ValueReader } from "./position.js";
import { inDeclaredOrder } from "./property-order.js";
import { HIDDEN } from "./values.js";
import { operandsOf } from "./written/constituent.js";
import type { WrittenMembers } from "./written/members.js";

const NEVER: Shape = { kind: "never" };

export class ObjectReader {
  readonly #written: WrittenMembers;
  readonly #isClosed: boolean;
  /** Its one declaration, if that is the user's and inherits nothing. */
  readonly #plainHolder: Node | undefined;

  constructor(
    readonly reader: ValueReader,
    readonly member: Member,
    readonly view: Extract<View, { kind: "object" }>,
  ) {
    this.#written = reader.walker.membersOf(
      view.declarations,
      member.isComputed ? [] : member.operands,
    );
    this.#isClosed = reader.isClosed(view);
    const holder =
      view.declarations.length === 1
        ? (view.declarations[0] as ts.InterfaceDeclaration)
        : undefined;
    const isPlain = holder && !holder.heritageClauses && reader.context.ownerOf(holder) === "user";
    this.#plainHolder = isPlain ? holder : undefined;
  }

  readInto(shape: ObjectShape): void {
    const { reader, member, view } = this;
    const { context } = reader;
    const [declaration] = view.declarations;
    const isNamed =
      declaration && view.parts.length === 1 && context.ownerOf(declaration) !== "standard library";
    shape.name = isNamed ? nameOf(context.declaringNameOf(declaration) ?? declaration) : undefined;
    const withheld = member.withheld ?? [];
    const properties = inDeclaredOrder(context, member.type, view, this.#written).filter(
      ({ name }) => !withheld.includes(name) && !(name === TYPIA_KEY && view.typiaTags?.length),
    );
    const isData = (property: Property): boolean =>
      reader.direction === "input" || isPublicData(context, property);
    shape.fields = mapEach(
      properties.filter(isData),
      (property) => this.#plainField(property) ?? this.#field(property),
    );
    shape.fields.push(...withheld.map(suppliedField));
    readIndexes(reader, member, this.#written, shape);
    if (shape.rest || shape.patterns.length > 0)
      shape.hidden = properties.flatMap((each) =>
        isData(each) || each.hasSymbolKey ? [] : each.name,
      );
  }

  #field(property: Property): Field {
    const { context, comments, namesakes, direction } = this.reader;
    const isOrphan = property.declarations.length === 0 && !this.#written.isRecord;
    const anchor = this.#anchor();
    const found = isOrphan && anchor ? namesakes.find(anchor, property) : [];
    const sources = found
      .filter(({ isCertain }) => isCertain)
      .map(({ declaration }) => declaration);
    const declarations = sources.length > 0 ? sources : property.declarations;

    const editable = declarations.find((each) => !context.isTolerated(each));
    const isLocated = editable !== undefined && context.ownerOf(editable) !== "standard library";
    const field: Field = {
      name: property.hasSymbolKey ? "[symbol]" : property.name,
      isOptional: (property.flags & context.compiler.SymbolFlags.Optional) !== 0,
      shape: NEVER,
      site: isLocated ? () => siteOf(editable) : undefined,
      inLibrary: declarations.length > 0 ? !editable : this.member.inLibrary && found.length === 0,
      isHidden: false,
      isDescribed: false,
    };
    field.isOptional ||= this.#mayBeAbsent(property, declarations);
    const commented = this.reader.walker.commentsOf({ name: property.name, declarations });
    field.isDescribed = commented.some((each) => comments.docOf(each)?.description);
    // A package's required key must reach the handler, whatever its documentation hides.
    const canHide = (node: Node): boolean =>
      field.isOptional || direction !== "input" || !context.isTolerated(node);
    field.isHidden = commented.some((each) => comments.hides(each) && canHide(each));
    const initializerFaults = this.#readInitializer(property, field);
    if (field.isHidden) return field;

    const value = this.#value(property, field, sources, commented);
    field.shape =
      value === NEVER
        ? value
        : comments.onProperty(value, commented, declarations, sources.length > 0);
    field.shape = flagged(field.shape, initializerFaults);
    for (const { declaration, isCertain } of found)
      if (!isCertain && comments.hasTags(declaration))
        field.shape = flagged(field.shape, [
          withCause(faults.unclearOrigin(), context.describe(declaration)),
        ]);
    return field;
  }

  /** Whether a key without a `?` may still be missing on the wire, as JSON has no `undefined`. */
  #mayBeAbsent(property: Property, declarations: readonly Node[]): boolean {
    const { context, classify, direction } = this.reader;
    const { SyntaxKind, TypeFlags } = context.compiler;
    const members = context.membersOf(property.type());
    const hasUndefined = members.some((each) => classify(each).kind === "undefined");
    if (direction !== "input")
      return (
        hasUndefined || members.some(({ flags }) => flags & (TypeFlags.Unknown | TypeFlags.Any))
      );
    if (!hasUndefined || context.options.types === "basic") return false;

    // Only where the user wrote it so. A helper such as Prisma's `AtLeast` means it to be required.
    const isUsers = (node: Node): boolean => !context.isInstalled(node.getSourceFile().fileName);
    if (declarations.length > 0)
      return (
        declarations.some(isUsers) &&
        !declarations.some((each) => (each as ts.PropertySignature).questionToken)
      );
    return operandsOf(this.#written.ofProperty(property)).some(
      (each) =>
        each.kind === "nullish" &&
        each.node.kind === SyntaxKind.UndefinedKeyword &&
        isUsers(each.node),
    );
  }

  /** Gives an optional field of a class the value that its constructor would have. */
  #readInitializer({ declarations }: Property, field: Field): Fault[] {
    const { reader, view } = this;
    const { SyntaxKind } = reader.context.compiler;
    if (reader.direction !== "input" || !field.isOptional) return [];
    const [declaration] = declarations as readonly ts.PropertyDeclaration[];
    const initializer = declaration && initializerOf(reader, declaration);
    if (!initializer) return [];
    if (view.declarations.some(({ kind }) => kind === SyntaxKind.MappedType)) {
      // `Partial` of a class is a patch, in which a key that is absent must stay so.
      const isOptionalInClass = reader.context
        .membersOf(reader.context.compiler.typeAt(declaration.name))
        .some((each) => reader.classify(each).kind === "undefined");
      return isOptionalInClass ? [faults.lostInitializer("that a mapped type does not keep")] : [];
    }
    field.initial = constantAt(reader, initializer);
    return field.initial === undefined ? [faults.lostInitializer("that is not a constant")] : [];
  }

  #anchor(): Node | undefined {
    if (!this.#isClosed) return this.member.anchor;
    const [declaration] = this.view.declarations;
    return declaration && this.reader.context.ownerOf(declaration) === "user"
      ? declaration
      : undefined;
  }

  /** Most properties are the user's own `string` or `number`, both as written and to the checker. */
  #plainField(property: Property): Field | undefined {
    const { context, comments, walker } = this.reader;
    const { SyntaxKind, TypeFlags, SymbolFlags, typeNodeOf, isGarbled } = context.compiler;
    const { declarations, hasSymbolKey, name, flags } = property;
    const declaration = declarations[0];
    if (!declaration || declaration.parent !== this.#plainHolder || declarations.length > 1)
      return undefined;
    const node = typeNodeOf(declaration);
    const isString = node?.kind === SyntaxKind.StringKeyword;
    if (
      !node ||
      (!isString && node.kind !== SyntaxKind.NumberKeyword) ||
      walker.comments.before(node)
    )
      return undefined;
    if (declaration.kind !== SyntaxKind.PropertySignature) return undefined;
    const doc = walker.comments.docOf(declaration);
    if (doc?.isHidden || hasSymbolKey || name === "__proto__" || isGarbled(name)) return undefined;
    if (!(property.type().flags & (TypeFlags.String | TypeFlags.Number))) return undefined;
    const shape = isString ? PRIMITIVES.string : PRIMITIVES.number;
    return {
      name,
      isOptional: (flags & SymbolFlags.Optional) !== 0,
      shape: doc ? comments.onProperty(shape, declarations, declarations) : shape,
      site: () => siteOf(declaration),
      inLibrary: false,
      isHidden: false,
      isDescribed: doc?.description !== undefined,
    };
  }

  /** It may also find that an alias hides the field, or that the field can only be absent. */
  #value(property: Property, field: Field, sources: readonly Node[], own: readonly Node[]): Shape {
    const { reader, member, view } = this;
    const { context } = reader;
    const { name, declarations } = property;
    const { isOptional, inLibrary = false } = field;
    if (property.hasSymbolKey) return unsupported(faults.noJsonForm("keyed by a symbol"));
    if (name === "__proto__") return unsupported(faults.protoKey());
    if (context.compiler.isGarbled(name)) return unsupported(faults.garbledText());

    let members = context.membersOf(property.type());
    if (view.parts.length > 1) members = withinIndexes(reader, view.parts, name, members);
    const written = this.#written.ofProperty(property, sources);
    const declaration = sources[0] ?? declarations[0];
    const isAnchor =
      declaration && context.ownerOf(declaration) === "user" && !context.isGeneric(declaration);
    const value = reader.value({
      members,
      written,
      counterpart: (program) => this.#counterpartOf(program, property),
      role: "property",
      field,
      own,
      inLibrary,
      isUnbound: !this.#isClosed && (member.isUnbound || member.isComputed),
      anchor: isAnchor ? declaration : this.#anchor(),
    });
    field.isHidden = value === HIDDEN;
    if (field.isHidden) return NEVER;
    // What the user passed to a package's generic type is the user's to mend.
    if (
      inLibrary &&
      operandsOf(written).some(({ kind, node }) => kind === "other" && !context.isTolerated(node))
    )
      field.inLibrary = false;

    const hasUndefined = members.some((each) => reader.classify(each).kind === "undefined");
    if (hasUndefined && !isOptional && context.options.types === "basic")
      return unsupported(faults.requiredUndefined());
    if (core(value).kind !== "never") return value;
    if (!isOptional && !hasUndefined && reader.direction === "input")
      return unsupported(faults.noJsonForm("never"));
    field.isOptional = true;
    return context.options.types === "full" ? NEVER : unsupported(faults.needsFullTypes("never"));
  }

  #counterpartOf(
    program: MarkedProgram,
    { name, declarations }: Property,
  ): readonly Type[] | undefined {
    const [declaration] = declarations;
    const isDirect =
      this.#isClosed &&
      declaration &&
      declarations.length === 1 &&
      this.view.declarations.includes(declaration.parent) &&
      !isInJavaScript(declaration);
    if (isDirect) return program.membersAt(nameNodeOf(declaration) as Node);
    const type = this.member.counterpart(program);
    return program.membersOf(type && program.compiler.propertyOf(type, name)?.type());
  }
}
