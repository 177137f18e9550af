import type ts from "typescript";
import type { Node, Property, Type } from "../compiler/compiler.js";
import { isInJavaScript } from "../compiler/syntax.js";
import { BASE_URL } from "../model/client-settings.js";
import { mapEach } from "../model/map-each.js";
import { faults, withCause } from "../model/problems.js";
import {
  core,
  flagged,
  suppliedField,
  unsupported,
  type Field,
  type ObjectShape,
  type Shape,
} from "../model/shape.js";
import { compareValues } from "../model/unions.js";
import { initialValueOf, mayBeAbsent } from "./absence.js";
import { TYPIA_KEY, type View } from "./classify.js";
import { nameNodeOf, nameOf, siteOf } from "./context.js";
import { isClassMember, isPublic, isPublicData } from "./instances.js";
import { readIndexes, withinIndexes } from "./indexes.js";
import { spreadRecordOf } from "./inferred.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Origin } from "./namesakes.js";
import type { Member, ValueReader } from "./position.js";
import { inDeclaredOrder } from "./property-order.js";
import { readSpelledOut } from "./spelled-out.js";
import { HIDDEN } from "./values.js";
import { computed, operandsOf, type Constituent } from "./written/constituent.js";

const NEVER: Shape = { kind: "never" };

export class ObjectReader {
  /** Those that it was given, and those that it gives its bases. */
  readonly #typeArguments: readonly Node[];
  readonly #isClosed: boolean;
  readonly #mappings: readonly ts.MappedTypeNode[];
  /** Its one declaration, if that is the user's, is closed and inherits nothing. */
  readonly #plainHolder: Node | undefined;

  constructor(
    readonly reader: ValueReader,
    readonly member: Member,
    readonly view: Extract<View, { kind: "object" }>,
  ) {
    this.#isClosed = reader.isClosed(view);
    const { MappedType } = reader.context.compiler.SyntaxKind;
    this.#mappings = view.declarations.filter(
      ({ kind }) => kind === MappedType,
    ) as ts.MappedTypeNode[];
    const heirs = view.declarations.filter(
      (each) => (each as ts.InterfaceDeclaration).heritageClauses,
    );
    const bases = heirs.flatMap(reader.walker.withBases);
    this.#typeArguments = [
      ...((!this.#isClosed && member.typeArguments) || []),
      ...bases.flatMap((base) => base.typeArguments),
    ];
    const holder =
      view.declarations.length === 1
        ? (view.declarations[0] as ts.InterfaceDeclaration)
        : undefined;
    const isPlain =
      holder &&
      this.#isClosed &&
      !holder.heritageClauses &&
      reader.context.ownerOf(holder) === "user";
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
    const properties = inDeclaredOrder(context, member.type, view, this.#writtenKeys()).filter(
      ({ name }) => !withheld.includes(name) && !(name === TYPIA_KEY && view.typiaTags?.length),
    );
    const isData = (property: Property): boolean =>
      reader.direction === "input" || isPublicData(context, property);
    shape.fields = mapEach(
      properties.filter(isData),
      (property) => this.#plainField(property) ?? this.#field(property),
    );
    shape.fields.push(...withheld.map(suppliedField));
    readIndexes(reader, spreadRecordOf(reader, member) ?? member, this.#typeArguments, shape);
    if (shape.rest && this.#mappings.length > 0 && !this.#isRecord)
      shape.fields.push(...this.#erasedFields(shape.fields));
    // An index signature would let any of the others out, and another member of a union the private ones.
    const isOpen = shape.rest !== undefined || shape.patterns.length > 0;
    const isPrivateData = ({ name, flags, declarations }: Property): boolean =>
      !name.startsWith("#") &&
      !(flags & context.compiler.SymbolFlags.Method) &&
      declarations.some((each) => !isPublic(context, each));
    if (shape.fields.length < properties.length + withheld.length)
      shape.hidden = properties
        .filter((each) => !isData(each) && !each.hasSymbolKey && (isOpen || isPrivateData(each)))
        .map(({ name }) => name);
  }

  /** The types that it was made of, as far as its type arguments show. */
  #sources(): Type[] {
    const { context, walker } = this.reader;
    const hints = walker.hintsFrom(this.#typeArguments);
    const nodes = [...this.#typeArguments, ...hints.flatMap((hint) => hint.typeArguments)];
    return nodes.map(context.compiler.typeAt);
  }

  /**
   * `Omit` of a type with an index signature keeps only the signature, which would let through what
   * that type hides. A client's keys are named again, so that its settings can be told from them.
   */
  #erasedFields(kept: readonly Field[]): Field[] {
    const { context, classify, comments, walker, direction } = this.reader;
    const { propertiesOf, indexSignaturesOf } = context.compiler;
    const erased = new Map<string, Property>();
    for (const type of this.#sources().flatMap((each) => context.membersOf(each)))
      if (classify(type).kind === "object" && indexSignaturesOf(type).length > 0)
        for (const property of propertiesOf(type)) erased.set(property.name, property);
    for (const { name } of kept) erased.delete(name);

    const isPackages = ({ declarations }: Property): boolean =>
      declarations.some((each) => context.isInPackage(each));
    const isBaseUrl = (each: Property): boolean => BASE_URL.test(each.name) && isPackages(each);
    const isClients = direction === "input" && [...erased.values()].some(isBaseUrl);
    const omitted = this.#writtenKeys();
    return [...erased.values()]
      .sort((a, b) => compareValues(a.name, b.name))
      .flatMap((property): Field | [] => {
        const { name } = property;
        if (walker.commentsOf(property).some(comments.hides)) return suppliedField(name);
        if (!isClients || (omitted.includes(name) && !isBaseUrl(property))) return [];
        const isDeclaredInPackage = isPackages(property);
        return { name, isOptional: true, shape: { kind: "unknown" }, isDeclaredInPackage };
      });
  }

  /** Whether its declarations are those of a union's members, of which only one need hold. */
  #isFromUnion({ name, declarations }: Property): boolean {
    const { context } = this.reader;
    const declares = (type: Type): boolean => context.compiler.propertyOf(type, name) !== undefined;
    return (
      declarations.length > 1 &&
      this.#mappings.length > 0 &&
      this.#sources().some((type) => context.membersOf(type).filter(declares).length > 1)
    );
  }

  /** The literals that a mapped type may take its keys from, in the order written. */
  #writtenKeys(): string[] {
    if (this.#mappings.length === 0) return [];
    const sources = this.#mappings.flatMap(({ typeParameter }) => typeParameter.constraint ?? []);
    const hints = this.reader.walker.hintsFrom([...sources, ...this.#typeArguments]);
    return operandsOf(hints).flatMap((key) => (key.kind === "literal" ? String(key.value) : []));
  }

  /** A record's values are the same whatever the key, so they are made from no member. */
  get #isRecord(): boolean {
    const isConstant = ({ type, typeParameter }: ts.MappedTypeNode): boolean =>
      type !== undefined && !this.reader.context.mentions(type, [typeParameter]);
    return this.#mappings.length > 0 && this.#mappings.every(isConstant);
  }

  #originOf(property: Property): Origin {
    if (property.declarations.length > 0 || this.#isRecord) return { suspects: [] };
    const holder = { mappings: this.#mappings, counterpart: this.member.counterpart };
    return this.reader.namesakes.originOf(property, holder, this.reader.direction);
  }

  /** For a property with no declaration, members of its name in the type arguments are hints. */
  #writtenFor({ name, declarations }: Property, source: Node | undefined): Constituent[] {
    const { walker } = this.reader;
    const written = walker.ofMember(this.view.declarations, declarations);
    if (declarations.length > 0) return written;
    const namesakes = operandsOf(walker.hintsFrom(this.#typeArguments))
      .flatMap((each) => (each.kind === "object" ? each.declarations : []))
      .flatMap((holder) => [...((holder as ts.TypeLiteralNode).members ?? [])])
      .filter((each) => nameOf(each) === name);
    const hints = (source ? [source] : namesakes).flatMap((each) => walker.annotationOf(each));
    return computed([...hints, ...written]);
  }

  #field(property: Property): Field {
    const { context, comments, walker, direction } = this.reader;
    const { source, suspects } = this.#originOf(property);
    const declarations = source ? [source] : property.declarations;

    const editable = declarations.find((each) => !context.isTolerated(each));
    const isLocated = editable !== undefined && context.ownerOf(editable) !== "standard library";
    const field: Field = {
      name: property.hasSymbolKey ? "[symbol]" : property.name,
      isOptional: (property.flags & context.compiler.SymbolFlags.Optional) !== 0,
      shape: NEVER,
      site: isLocated ? () => siteOf(editable) : undefined,
      inLibrary: declarations.length > 0 ? !editable : this.member.inLibrary,
      isDeclaredInPackage: declarations.length > 0 && !editable,
      isHidden: false,
      isDescribed: false,
    };
    field.isOptional ||= mayBeAbsent(this.reader, { type: property.type, declarations }, () => [
      ...walker.ofMember(this.view.declarations, []),
      ...(this.#isRecord ? walker.hintsFrom(this.#typeArguments) : []),
    ]);
    // What a class holds beside its data, such as a lazy relation, is left out as its methods are.
    field.isDispensable =
      direction !== "input" &&
      (field.isOptional || declarations.some((each) => isClassMember(context, each)));
    const commented = walker.commentsOf({ name: property.name, declarations });
    field.isDescribed = commented.some((each) => comments.docOf(each)?.description);
    // A package's required key must reach the handler, whatever its documentation hides.
    const canHide = (node: Node): boolean =>
      field.isOptional || direction !== "input" || !context.isTolerated(node);
    field.isHidden = commented.some((each) => comments.hides(each) && canHide(each));
    const initial =
      direction === "input" && field.isOptional
        ? initialValueOf(this.reader, commented, this.#mappings.length > 0)
        : {};
    field.initial = initial.value;
    if (field.isHidden) return field;

    // Markers carry each member's tags to its own part of the value.
    const own = this.#isFromUnion(property)
      ? commented.filter((each) => !comments.hasTags(each))
      : commented;
    const value = this.#value(property, field, source, own);
    const described =
      value === NEVER ? value : comments.onProperty(value, own, declarations, source !== undefined);
    const doubts = suspects.map((each) =>
      withCause(
        comments.hides(each) ? faults.unclearHiding() : faults.unclearOrigin(),
        context.describe(each),
      ),
    );
    doubts.sort((a, b) => compareValues(a.fix, b.fix));
    field.shape = flagged(described, initial.fault ? [initial.fault, ...doubts] : doubts);
    return field;
  }

  #plainField(property: Property): Field | undefined {
    const { declarations } = property;
    const isOwn = declarations.length === 1 && declarations[0]?.parent === this.#plainHolder;
    return isOwn ? readSpelledOut(this.reader, property) : undefined;
  }

  /** It may also find that an alias hides the field, or that the field can only be absent. */
  #value(property: Property, field: Field, source: Node | undefined, own: readonly Node[]): Shape {
    const { reader, view } = this;
    const { context } = reader;
    const { name, declarations } = property;
    const { isOptional, inLibrary = false } = field;
    if (property.hasSymbolKey) return unsupported(faults.noJsonForm("keyed by a symbol"));
    if (name === "__proto__") return unsupported(faults.protoKey());
    if (context.compiler.isGarbled(name)) return unsupported(faults.garbledText());

    let members = context.membersOf(property.type());
    if (view.parts.length > 1) members = withinIndexes(reader, view.parts, name, members);
    const written = this.#writtenFor(property, source);
    const isConcrete =
      this.#typeArguments.length === 0 ||
      (declarations.length > 0 && !declarations.some(context.isGeneric));
    const value = reader.value({
      members,
      written,
      counterpart: (program) => this.#counterpartOf(program, property),
      role: "property",
      isMadeByPackage: this.#mappings.some((mapping) => context.isInPackage(mapping)),
      field,
      own,
      inLibrary,
      typeArguments: isConcrete ? undefined : this.#typeArguments,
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
