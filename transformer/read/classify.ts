// What one type is, as far as JSON goes. Unions are taken apart before they get here.

import type { Declared, List, Node, Property, Signature, Type } from "../compiler/compiler.js";
import { faults, type Fault } from "../model/problems.js";
import type { Direction, Literal, Placeholder, Template, TextConversion } from "../model/shape.js";
import { memoize, nameOf, type Context } from "./context.js";
import { conversionOf, CONVERTIBLE, isDataClass, toJsonOf, whyUnsendable } from "./instances.js";

/** The property in which typia's constraint types, such as `tags.Minimum<1>`, say what they ask. */
export const TYPIA_KEY = "typia.tag";

export type View = {
  /** What to call it where only basic types are allowed, if it is not one. */
  beyondBasic?: string | undefined;
  /** Of the interface, class or literal that it is, by which to find where it was written. */
  declarations?: readonly Node[] | undefined;
  /** A helper such as `DeepPartial` has mapped over the methods of this `Date` or branded primitive. */
  isMappedOver?: true;
  /** A generic type that goes out is read as this, its constraint. */
  standsFor?: Type;
  /** It may have more keys than it declares, and they are sent too. */
  isOpen?: boolean;
  /** Those of its brands that are typia's. */
  typiaTags?: readonly Type[];
} & (
  | { kind: "any" | "unknown" | "null" | "undefined" | "never" | "any object" | "not null" }
  | { kind: TextConversion }
  | { kind: "string" | "number"; templates: Template[] }
  | { kind: "literal"; value: Literal }
  /** The elements of a `Map` are its key and its value. */
  | { kind: "list"; list: List; collection?: "set" | "map" }
  | {
      kind: "object";
      declarations: readonly Node[];
      parts: readonly Type[];
      toJson?: Signature | undefined;
    }
  | { kind: "unsupported"; fault: Fault }
);

export type ObjectView = Extract<View, { kind: "object" }>;

export function isTemplate(view: View): boolean {
  return view.kind === "string" && view.templates.length > 0;
}

/** Whether it says nothing of what a value holds. */
export function isVague({ kind }: View): boolean {
  return kind === "unknown" || kind === "any" || kind === "any object" || kind === "not null";
}

const CONVERSION_NAMES = {
  date: "a Date",
  url: "a URL",
  bytes: "bytes",
  set: "a Set",
  map: "a Map",
};
const STRING: View = { kind: "string", templates: [] };
const NUMBER: View = { kind: "number", templates: [] };
const BIGINT: View = { kind: "bigint", beyondBasic: "a bigint" };
const UNKNOWN: View = { kind: "unknown", beyondBasic: "unknown" };
const CASE_MAPPINGS = ["Uppercase", "Lowercase", "Capitalize", "Uncapitalize"];

function refuse(fault: Fault): View {
  return { kind: "unsupported", fault };
}

export type Classify = (type: Type) => View;

/** The real program's view of types, or a marked program's. */
export interface Program {
  context: Context;
  classify: Classify;
}

/** How one program's types are seen in one direction. */
export interface Lens extends Program {
  direction: Direction;
}

/**
 * A type that comes in must be checked exactly, and be one that JSON can stand for. One that goes
 * out need only say what to send. `override` has the first word on each type.
 */
export function createClassifier(
  context: Context,
  direction: Direction,
  override?: (type: Type) => View | undefined,
): Classify {
  const { compiler } = context;
  const { TypeFlags, SymbolFlags } = compiler;
  const isInput = direction === "input";
  const GENERIC =
    TypeFlags.TypeParameter |
    TypeFlags.IndexedAccess |
    TypeFlags.Conditional |
    TypeFlags.Substitution |
    TypeFlags.Index;

  const isStandard = ({ declarations }: Declared): boolean => declarations.some(context.isStandard);

  const isMethod = (node: Node): boolean =>
    context.is(node, "MethodDeclaration", "MethodSignature");

  /** What cannot be checked exactly can still be sent, as a wider type. */
  const inexact = (fault: Fault, wider: View): View => (isInput ? refuse(fault) : wider);

  /** What goes out is read by its constraint, so that what that hides stays hidden. */
  function unbound(type: Type, generic = type): View {
    if (isInput) return refuse(faults.unboundGeneric(compiler.print(generic)));
    const constraint = compiler.constraintOf(type);
    const members = constraint && !isGeneric(constraint) ? context.membersOf(constraint) : [];
    // A result may be null whatever its type, but an output is held to what it publishes.
    const nullish = direction === "result" ? TypeFlags.Null | TypeFlags.Undefined : 0;
    const [only, ...others] = members.filter(({ flags }) => !(flags & nullish));
    const view = only && others.length === 0 ? classify(only) : UNKNOWN;
    if (!only || (view.kind !== "object" && view.kind !== "list")) return UNKNOWN;
    const isThis =
      (compiler.symbolOf(type)?.flags ?? 0) & (SymbolFlags.Class | SymbolFlags.Interface);
    return { ...view, standsFor: only, isOpen: !isThis };
  }

  function placeholderOf(type: Type): Placeholder | undefined {
    if (type.flags & (TypeFlags.String | TypeFlags.Any)) return "string";
    if (type.flags & TypeFlags.Number) return "number";
    if (type.flags & TypeFlags.BigInt) return "bigint";
    if (type.flags & TypeFlags.Intersection) {
      const parts = compiler.partsOf(type).filter((part) => !(part.flags & TypeFlags.Object));
      return parts.length === 1 ? placeholderOf(parts[0] as Type) : undefined;
    }
    if (!(type.flags & TypeFlags.StringMapping)) return undefined;
    const name = compiler.symbolOf(type)?.name ?? "";
    const isPlain = compiler.partsOf(type).every((part) => placeholderOf(part) === "string");
    return isPlain && CASE_MAPPINGS.includes(name) ? (name as Placeholder) : undefined;
  }

  function template(type: Type): View {
    const hasTexts = type.flags & TypeFlags.TemplateLiteral;
    const placeholders = (hasTexts ? compiler.partsOf(type) : [type]).map(placeholderOf);
    const generic = compiler.partsOf(type).find((part) => part.flags & GENERIC);
    if (generic) return isInput ? classify(generic) : STRING;
    if (placeholders.includes(undefined))
      return inexact(faults.inexpressible(compiler.print(type)), STRING);
    const texts = hasTexts ? compiler.textsOf(type) : ["", ""];
    if (texts.some(compiler.isGarbled)) return refuse(faults.garbledText());
    const templates = [{ texts, placeholders: placeholders as Placeholder[] }];
    return { kind: "string", templates, beyondBasic: "a template literal type" };
  }

  function literal(type: Type): View {
    const value = compiler.valueOf(type);
    if (typeof value === "string" && compiler.isGarbled(value)) return refuse(faults.garbledText());
    if (typeof value === "number" && !Number.isFinite(value))
      return refuse(faults.noJsonForm(String(value)));
    return { kind: "literal", value: typeof value === "number" ? value + 0 : value };
  }

  /** An interface that extends `Array`, or an intersection of arrays. */
  function arrayLike(type: Type): View | undefined {
    const isArrayMember = ({ declarations }: Declared): boolean =>
      declarations.some(({ parent }) => /^(?:Readonly)?Array$/.test(nameOf(parent) ?? ""));
    const index = compiler.indexSignaturesOf(type).find(({ key }) => key.flags & TypeFlags.Number);
    const properties = index ? compiler.propertiesOf(type) : [];
    const hasLength = properties.some((each) => each.name === "length" && isStandard(each));
    if (!index || !hasLength || !properties.some(isArrayMember)) return undefined;
    const list: View = { kind: "list", list: { elements: [index.value] } };
    const hasOwn = properties.some(
      (each) => !isArrayMember(each) && !(each.flags & SymbolFlags.Optional),
    );
    return hasOwn
      ? inexact(faults.inexpressible("an array with properties of its own"), list)
      : list;
  }

  /** A mapped type that has taken a built-in apart, method by method. */
  function mappedOver(type: Type): View | undefined {
    const properties = compiler.propertiesOf(type);
    const methods = properties.filter(
      (each) => context.is(each.declarations[0], "MethodSignature") && isStandard(each),
    );
    const name = methods[0] && nameOf((methods[0].declarations[0] as Node).parent);
    if (!name) return undefined;
    const takesMethod = (each: Type): boolean =>
      Boolean(each.flags & TypeFlags.Object) && compiler.propertiesOf(each).length === 0;
    const isStillMethod = (method: Property): boolean =>
      context.membersOf(method.type()).some(takesMethod);
    const witness = methods.find((each) => /^(?:toISOString|charAt|toFixed)$/.test(each.name));
    if (!witness || methods.length < 5 || !isStillMethod(witness)) {
      if (!isInput) return undefined;
      const isIntact = !witness && methods.every(isStillMethod);
      return (isIntact && converted(type)) || refuse(faults.classType(name));
    }
    if (name === "Date") return { kind: "date", beyondBasic: "a Date", isMappedOver: true };
    const typiaTags = compiler.propertyOf(type, TYPIA_KEY) ? [type] : [];
    const kind = name === "String" ? "string" : "number";
    return { kind, templates: [], beyondBasic: "an intersection", isMappedOver: true, typiaTags };
  }

  /** A built-in is declared as an interface and a variable, and a package's class often is too. */
  function isClassLike(type: Type, symbol: Declared): boolean {
    if (symbol.flags & SymbolFlags.Class)
      return context.options.types === "basic" || !isDataClass(context, type, symbol);
    if (!(symbol.flags & SymbolFlags.Interface)) return false;
    if (symbol.flags & SymbolFlags.Variable && isStandard(symbol)) return true;
    if (symbol.declarations.every((declaration) => context.ownerOf(declaration) === "user"))
      return false;
    return compiler
      .propertiesOf(type)
      .some(({ flags }) => flags & SymbolFlags.Method && !(flags & SymbolFlags.Optional));
  }

  function isGeneric(type: Type): boolean {
    if (type.flags & GENERIC) return true;
    const { Union, Intersection, TemplateLiteral, StringMapping } = TypeFlags;
    const hasParts = type.flags & (Union | Intersection | TemplateLiteral | StringMapping);
    return Boolean(hasParts) && compiler.partsOf(type).some(isGeneric);
  }

  function listOrObject(type: Type): View {
    const list = compiler.listOf(type);
    if (list) return { kind: "list", list, beyondBasic: list.flags && "a tuple" };
    const symbol = compiler.symbolOf(type);
    return { declarations: symbol?.declarations, ...object(type, symbol) };
  }

  function converted(type: Type): View | undefined {
    const conversion = conversionOf(context, type);
    if (!conversion) return undefined;
    const name = conversion.kind === "list" ? conversion.collection : conversion.kind;
    return { ...conversion, beyondBasic: CONVERSION_NAMES[name] };
  }

  function incomingInstance(type: Type, symbol: Declared): View | undefined {
    const special =
      (CONVERTIBLE.test(symbol.name) && converted(type)) ||
      (symbol.flags & SymbolFlags.Interface && arrayLike(type));
    if (special) return special;
    return isClassLike(type, symbol) ? refuse(faults.classType(symbol.name)) : undefined;
  }

  /** Undefined for one that is sent as any object is, by its public data. */
  function outgoingInstance(type: Type, symbol: Declared): View | undefined {
    const { declarations, name } = symbol;
    const properties = compiler.propertiesOf(type);
    const hasBehaviour =
      symbol.flags & (SymbolFlags.Class | SymbolFlags.Variable) ||
      properties.some((each) => each.name === "toJSON" || each.declarations.some(isMethod));
    if (!hasBehaviour) return undefined;

    const toJson = toJsonOf(context, type);
    const hasOwnJson =
      toJson?.declaration && !CONVERTIBLE.test(nameOf(toJson.declaration.parent) ?? "");
    const special = !hasOwnJson && (converted(type) ?? arrayLike(type));
    if (special) return special;
    if (toJson) return { kind: "object", declarations, parts: [type], toJson };
    // The others keep their content out of reach, as an `ArrayBuffer` does.
    const isOpaque =
      symbol.flags & SymbolFlags.Variable && isStandard(symbol) && !name.endsWith("Error");
    const why =
      whyUnsendable(context, type, symbol.flags & SymbolFlags.Type ? name : compiler.print(type)) ??
      (isOpaque ? `an instance of ${name}` : undefined);
    return why === undefined ? undefined : refuse(faults.unsendable(why));
  }

  function object(type: Type, symbol: Declared | undefined): View {
    const standardName = symbol && isStandard(symbol) ? symbol.name : undefined;
    if (standardName === "Function" || compiler.isCallable(type))
      return refuse(isInput ? faults.functionType() : faults.unsendable("a function"));
    if (standardName === "Object") return { kind: "not null", beyondBasic: "Object" };

    const declarations = symbol?.declarations ?? [];
    const isMapped = context.is(declarations[0], "MappedType");
    const keys = isMapped && compiler.keysOf(type);
    // `Omit<T, "key">` goes out as the keys that it is known to have, or the key would go with it.
    if (keys && isGeneric(keys) && (isInput || compiler.propertiesOf(type).length === 0))
      return unbound(type);
    const special =
      (isMapped && mappedOver(type)) ||
      (symbol && (isInput ? incomingInstance(type, symbol) : outgoingInstance(type, symbol)));
    if (special) return special;

    const indexes = compiler.indexSignaturesOf(type);
    // Written as `{}`, it takes anything but null. An interface or mapping with no keys is an object.
    const isBraces =
      declarations.every((node) => context.is(node, "TypeLiteral") && node.members?.length === 0) &&
      indexes.length + compiler.propertiesOf(type).length === 0;
    if (isBraces && context.options.types === "full") return { kind: "not null" };
    const beyondBasic = indexes.length > 0 ? "an object with an index signature" : undefined;
    return { kind: "object", declarations, parts: [type], beyondBasic };
  }

  /** A primitive with a brand, which exists in types alone. */
  function branded(type: Type, primitives: View[], brands: Type[]): View {
    const limitsLength = (brand: Type): unknown =>
      brand.flags & TypeFlags.Object && compiler.propertyOf(brand, "length");
    if (isInput && brands.some(limitsLength))
      return refuse(faults.inexpressible(compiler.print(type)));
    const [first] = primitives as [View];
    const templates = primitives.flatMap((view) => ("templates" in view ? view.templates : []));
    return (
      primitives.find((view) => view.kind === "literal") ??
      ("templates" in first ? { ...first, templates } : first)
    );
  }

  function intersection(type: Type, parts: readonly Type[]): View {
    const generic = parts.find((part) => part.flags & GENERIC);
    if (generic) return unbound(type, generic);
    const brands = parts.filter((part) => part.flags & (TypeFlags.Object | TypeFlags.NonPrimitive));
    if (brands.length < parts.length)
      return branded(type, parts.filter((part) => !brands.includes(part)).map(classify), brands);
    if (compiler.propertiesOf(type).length === 0 && compiler.isImpossible(type))
      return { kind: "never" };

    const solid = parts.filter((part) => !isVague(classify(part)));
    const views = solid.map(classify);
    const special =
      (isInput && views.find(({ kind }) => kind === "unsupported")) ||
      views.find((view) => view.kind in CONVERSION_NAMES || "collection" in view);
    if (special || solid.length <= 1) return special ?? views[0] ?? { kind: "any object" };
    if (views.some(({ kind }) => kind === "list")) {
      const lists = solid.filter((part) => classify(part).kind === "list");
      const narrowest = lists.find((part) => compiler.isAssignable(part, type));
      if (narrowest) return classify(narrowest);
      return arrayLike(type) ?? refuse(faults.inexpressible(compiler.print(type)));
    }
    const toJson = isInput ? undefined : toJsonOf(context, type);
    // A side that has only methods adds nothing to a result, and takes nothing from it.
    const mayBeUnsendable = !isInput && !toJson && views.some(({ kind }) => kind !== "object");
    const why = mayBeUnsendable && whyUnsendable(context, type, compiler.print(type));
    if (why) return refuse(faults.unsendable(why));
    const declarations = views.flatMap((view) => view.declarations ?? []);
    return { kind: "object", declarations, parts: solid, toJson };
  }

  const isTypiaTag = (part: Type): unknown =>
    part.flags & TypeFlags.Object && !compiler.listOf(part) && compiler.propertyOf(part, TYPIA_KEY);

  const classify: Classify = memoize((type): View => {
    const given = override?.(type);
    if (given) return given;
    const { flags } = type;
    if (flags & TypeFlags.String) return STRING;
    if (flags & TypeFlags.Number) return NUMBER;
    if (flags & (TypeFlags.StringLiteral | TypeFlags.NumberLiteral | TypeFlags.BooleanLiteral))
      return literal(type);
    if (flags & (TypeFlags.Undefined | TypeFlags.Void)) return { kind: "undefined" };
    if (flags & TypeFlags.Null) return { kind: "null" };
    if (flags & TypeFlags.Object) return listOrObject(type);
    if (flags & TypeFlags.Intersection) {
      const parts = compiler.partsOf(type);
      const typiaTags = parts.filter(isTypiaTag);
      const others = parts.filter((part) => !typiaTags.includes(part));
      return { ...intersection(type, others), typiaTags, beyondBasic: "an intersection" };
    }
    if (flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping)) return template(type);
    if (flags & TypeFlags.Any)
      return compiler.isUnresolved(type) ? refuse(faults.unresolvedType()) : { kind: "any" };
    if (flags & TypeFlags.Unknown) return UNKNOWN;
    if (flags & TypeFlags.NonPrimitive)
      return { kind: "any object", beyondBasic: "the type object" };
    if (flags & TypeFlags.Never) return { kind: "never" };
    if (flags & GENERIC) return unbound(type);
    if (flags & TypeFlags.BigInt) return BIGINT;
    if (flags & TypeFlags.BigIntLiteral)
      return inexact(faults.inexpressible("a bigint literal"), BIGINT);
    if (flags & TypeFlags.ESSymbolLike)
      return refuse(isInput ? faults.noJsonForm("a symbol") : faults.unsendable("a symbol"));
    return flags & TypeFlags.Enum
      ? inexact(faults.inexpressible("an enum whose values are computed at run time"), NUMBER)
      : refuse(faults.inexpressible(compiler.print(type)));
  });

  return classify;
}
