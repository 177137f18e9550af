// Reads an object type's properties into fields.

import type { Node, Property, Type } from "../compiler/compiler.js";
import { isInJavaScript } from "../compiler/syntax.js";
import { BASE_URL } from "../model/client-settings.js";
import { flatMapEach, mapEach } from "../model/map-each.js";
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
import { mayBeAbsent, readInitializer } from "./absence.js";
import { TYPIA_KEY, type ObjectView } from "./classify.js";
import { nameOf, siteOf } from "./context.js";
import { readIndexes, withinIndexes } from "./indexes.js";
import { readLostIndex } from "./inferred.js";
import { isClassMember, isPublic, isPublicData } from "./instances.js";
import type { MarkedProgram } from "./marked/program.js";
import { keysMergedInto } from "./merges.js";
import type { Part, ValueReader } from "./position.js";
import { inDeclaredOrder } from "./property-order.js";
import { readSpelledOut } from "./spelled-out.js";
import { HIDDEN } from "./unions.js";
import { computed, holdersIn, operandsOf, type Constituent } from "./written/constituent.js";

const NEVER: Shape = { kind: "never" };

export class ObjectReader {
  /** Those that it was given, and those that it gives its bases. */
  readonly #typeArguments: readonly Node[];
  readonly #mappings: readonly Node[];
  /** A record's values are the same whatever the key, so they are made from no member. */
  readonly #isRecord: boolean;
  /** It has one declaration, which is the user's, is closed and inherits nothing. */
  readonly #isPlain: boolean;

  constructor(
    readonly reader: ValueReader,
    readonly part: Part,
    readonly view: ObjectView,
  ) {
    const { context, walker } = reader;
    const { declarations } = view;
    const isClosed = reader.isClosed(view);
    const bases = flatMapEach(declarations, (each) =>
      each.heritageClauses ? walker.withBases(each) : [],
    );
    const given = (!isClosed && part.typeArguments) || [];
    this.#typeArguments = [...given, ...flatMapEach(bases, (base) => base.typeArguments)];
    this.#mappings = declarations.filter((each) => context.is(each, "MappedType"));
    this.#isRecord = this.#mappings.length > 0 && this.#mappings.every(context.isRecord);
    const isAlone = isClosed && bases.length === 0 && declarations.length === 1;
    this.#isPlain = isAlone && context.ownerOf(declarations[0] as Node) === "user";
  }

  readInto(shape: ObjectShape): void {
    const { reader, part, view } = this;
    const { context } = reader;
    const [declaration] = view.declarations;
    if (declaration && view.parts.length === 1 && !context.isStandard(declaration))
      shape.name = nameOf(context.declaringNameOf(declaration) ?? declaration);
    const merged = keysMergedInto(context, reader.merges, part.type);
    const withheld = [...new Set([...(part.withheld ?? []), ...merged])];
    const properties = inDeclaredOrder(context, part.type, view, () => this.#writtenKeys()).filter(
      ({ name }) => !withheld.includes(name) && !(name === TYPIA_KEY && view.typiaTags?.length),
    );
    const isData = (property: Property): boolean =>
      reader.direction === "input" || isPublicData(context, property);
    const data = properties.filter(isData);
    shape.fields = mapEach(
      data,
      (each) => (this.#isPlain && readSpelledOut(reader, each)) || this.#field(each),
    );
    shape.fields.push(...withheld.map(suppliedField));
    readIndexes(reader, part, this.#typeArguments, shape);
    shape.rest ??= readLostIndex(reader, part);
    if (shape.rest && this.#mappings.length > 0 && !this.#isRecord)
      shape.fields.push(...this.#erasedFields(shape.fields));
    if (data.length === properties.length) return;

    // An index signature would let any of the others out, and another member of a union the private ones.
    const isOpen = shape.rest !== undefined || shape.patterns.length > 0;
    const isPrivateData = ({ name, flags, declarations }: Property): boolean =>
      !name.startsWith("#") &&
      !(flags & context.compiler.SymbolFlags.Method) &&
      declarations.some((each) => !isPublic(context, each));
    shape.hidden = properties
      .filter((each) => !isData(each) && !each.hasSymbolKey && (isOpen || isPrivateData(each)))
      .map(({ name }) => name);
  }

  /** The members of each type that it was made of, as far as its type arguments show. */
  #sources(): (readonly Type[])[] {
    const { context, walker } = this.reader;
    const hints = walker.hintsFrom(this.#typeArguments);
    const nodes = [...this.#typeArguments, ...hints.flatMap((hint) => hint.typeArguments)];
    return nodes.map((node) => context.membersOf(context.compiler.typeAt(node)));
  }

  /**
   * `Omit` of a type with an index signature keeps only the signature, which would let through what
   * that type hides. A client's keys are named again, so that its settings can be told from them.
   */
  #erasedFields(kept: readonly Field[]): Field[] {
    const { context, classify, walker, direction } = this.reader;
    const { propertiesOf, indexSignaturesOf } = context.compiler;
    const byName = new Map<string, Property>();
    for (const type of this.#sources().flat())
      if (classify(type).kind === "object" && indexSignaturesOf(type).length > 0)
        for (const property of propertiesOf(type)) byName.set(property.name, property);
    for (const { name } of kept) byName.delete(name);
    const erased = [...byName.values()].sort((a, b) => compareValues(a.name, b.name));

    const isPackages = (each: Property): boolean => each.declarations.some(context.isInPackage);
    const isBaseUrl = (each: Property): boolean => BASE_URL.test(each.name) && isPackages(each);
    const isClients = direction === "input" && erased.some(isBaseUrl);
    const omitted = this.#writtenKeys();
    return erased.flatMap((property): Field | [] => {
      const { name } = property;
      if (walker.isHidden(property)) return suppliedField(name);
      if (!isClients || (omitted.includes(name) && !isBaseUrl(property))) return [];
      const isDeclaredInPackage = isPackages(property);
      return { name, isOptional: true, shape: { kind: "unknown" }, isDeclaredInPackage };
    });
  }

  /** Whether its declarations are those of a union's members, of which only one need hold. */
  #isFromUnion({ name, declarations }: Property): boolean {
    if (declarations.length < 2 || this.#mappings.length === 0) return false;
    const { propertyOf } = this.reader.context.compiler;
    return this.#sources().some((all) => all.filter((each) => propertyOf(each, name)).length > 1);
  }

  /** The literals that a mapped type may take its keys from, in the order written. */
  #writtenKeys(): string[] {
    if (this.#mappings.length === 0) return [];
    const sources = this.#mappings.flatMap(({ typeParameter }) => typeParameter?.constraint ?? []);
    const hints = this.reader.walker.hintsFrom([...sources, ...this.#typeArguments]);
    return operandsOf(hints).flatMap((key) => (key.kind === "literal" ? String(key.value) : []));
  }

  /** For a property with no declaration, members of its name in the type arguments are hints. */
  #writtenFor({ name, declarations }: Property, source: Node | undefined): Constituent[] {
    const { walker } = this.reader;
    const written = walker.ofMember(this.view.declarations, declarations);
    if (declarations.length > 0) return written;
    const namesakes = holdersIn(walker.hintsFrom(this.#typeArguments))
      .flatMap(({ members }) => members ?? [])
      .filter((each) => nameOf(each) === name);
    return computed([...(source ? [source] : namesakes).flatMap(walker.annotationOf), ...written]);
  }

  #field(property: Property): Field {
    const { reader, part } = this;
    const { context, comments, walker, direction } = reader;
    const isOrphan = property.declarations.length === 0 && !this.#isRecord;
    const { source, suspects = [] } = isOrphan
      ? reader.namesakes.originOf(property, part.counterpart, this.#mappings, direction)
      : {};
    const declarations = source ? [source] : property.declarations;
    const editable = declarations.find((each) => !context.isTolerated(each));
    const commented = walker.commentsOf({ name: property.name, declarations });
    const isOptional =
      (property.flags & context.compiler.SymbolFlags.Optional) !== 0 ||
      mayBeAbsent(reader, property.type(), declarations, () => [
        ...walker.ofMember(this.view.declarations, []),
        ...(this.#isRecord ? walker.hintsFrom(this.#typeArguments) : []),
      ]);
    // A package's required key must reach the handler, whatever its documentation hides.
    const canHide = (node: Node): boolean =>
      isOptional || direction !== "input" || !context.isTolerated(node);
    const field: Field = {
      name: property.hasSymbolKey ? "[symbol]" : property.name,
      isOptional,
      shape: NEVER,
      site: editable && !context.isStandard(editable) ? () => siteOf(editable) : undefined,
      inLibrary: declarations.length > 0 ? !editable : part.inLibrary,
      isDeclaredInPackage: declarations.length > 0 && !editable,
      // What a class holds beside its data, such as a lazy relation, is left out as its methods are.
      isDispensable:
        direction !== "input" &&
        (isOptional || declarations.some((each) => isClassMember(context, each))),
      isHidden: commented.some((each) => comments.hides(each) && canHide(each)),
      isDescribed: commented.some((each) => comments.docOf(each)?.description),
    };
    const hasInitial = direction === "input" && isOptional;
    const lost = hasInitial && readInitializer(reader, field, commented, this.#mappings.length > 0);
    if (field.isHidden) return field;

    // Markers carry each member's tags to its own part of the value.
    const own = this.#isFromUnion(property)
      ? commented.filter((each) => !comments.hasTags(each))
      : commented;
    const value = this.#value(property, field, source, own);
    const described =
      value === NEVER ? value : comments.onProperty(value, own, declarations, source !== undefined);
    const doubts = mapEach(suspects, (each) => {
      const fault = comments.hides(each) ? faults.unclearHiding() : faults.unclearOrigin();
      return withCause(fault, context.describe(each));
    }).sort((a, b) => compareValues(a.fix, b.fix));
    field.shape = flagged(described, lost ? [lost, ...doubts] : doubts);
    return field;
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
    const isAsDeclared = (this.#isPlain || this.part.isUntagged) && declarations.length === 1;
    const annotation = isAsDeclared ? declarations[0]?.type : undefined;
    const written = annotation ? reader.walker.at(annotation) : this.#writtenFor(property, source);
    const isConcrete =
      this.#typeArguments.length === 0 ||
      (declarations.length > 0 && !declarations.some(context.isGeneric));
    const value = reader.value({
      members,
      written,
      counterpart: (program) => this.#counterpartOf(program, property),
      role: "property",
      isMadeByPackage: this.#mappings.some(context.isInPackage),
      field,
      own,
      inLibrary,
      isUntagged: reader.isUntagged(annotation),
      typeArguments: isConcrete ? undefined : this.#typeArguments,
    });
    field.isHidden = value === HIDDEN;
    if (field.isHidden) return NEVER;
    // What the user passed to a package's generic type is the user's to mend.
    field.inLibrary &&= operandsOf(written).every(
      ({ kind, node }) => kind !== "other" || context.isTolerated(node),
    );

    const isBasic = context.options.types === "basic";
    const hasUndefined = members.some((each) => reader.classify(each).kind === "undefined");
    if (hasUndefined && !isOptional && isBasic) return unsupported(faults.requiredUndefined());
    if (core(value).kind !== "never") return value;
    if (!isOptional && !hasUndefined && reader.direction === "input")
      return unsupported(faults.noJsonForm("never"));
    field.isOptional = true;
    return isBasic ? unsupported(faults.needsFullTypes("never")) : NEVER;
  }

  #counterpartOf(program: MarkedProgram, property: Property): readonly Type[] | undefined {
    const [declaration, other] = property.declarations;
    const isDirect =
      declaration?.name &&
      !other &&
      this.view.declarations.includes(declaration.parent) &&
      this.reader.isClosed(this.view) &&
      !isInJavaScript(declaration);
    if (isDirect) return program.membersAt(declaration.name);
    const type = this.part.counterpart(program);
    return program.membersOf(type && program.compiler.propertyOf(type, property.name)?.type());
  }
}
