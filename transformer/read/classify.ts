// What one type is, as far as JSON goes. Unions are taken apart before they get here.

import type ts from "typescript";
import type { Declared, List, Node, Type } from "../compiler/compiler.js";
import { faults, type Fault } from "../model/problems.js";
import type { Literal, Placeholder, Template } from "../model/shape.js";
import { memoize, nameOf, type Context } from "./context.js";

/** The property in which typia's constraint types, such as `tags.Minimum<1>`, say what they ask. */
export const TYPIA_KEY = "typia.tag";

export type View = {
  /** What to call it where only basic types are allowed, if it is not one. */
  beyondBasic?: string | undefined;
  /** Of the interface, class or literal that it is, by which to find where it was written. */
  declarations?: readonly Node[] | undefined;
  /** A helper such as `DeepPartial` has mapped over the methods of this `Date` or branded primitive. */
  isMappedOver?: true;
  /** Those of its brands that are typia's. */
  typiaTags?: readonly Type[];
} & (
  | {
      kind: "any" | "unknown" | "null" | "undefined" | "never" | "date" | "any object" | "not null";
    }
  | { kind: "string" | "number"; templates: Template[] }
  | { kind: "literal"; value: Literal }
  | { kind: "list"; list: List }
  | { kind: "object"; declarations: readonly Node[]; parts: readonly Type[] }
  | { kind: "unsupported"; fault: Fault }
);

const CASE_MAPPINGS = ["Uppercase", "Lowercase", "Capitalize", "Uncapitalize"];

function refuse(fault: Fault): View {
  return { kind: "unsupported", fault };
}

export type Classify = (type: Type) => View;

/** `override` has the first word on each type. */
export function createClassifier(
  context: Context,
  override?: (type: Type) => View | undefined,
): Classify {
  const { compiler } = context;
  const { TypeFlags, SymbolFlags, SyntaxKind } = compiler;
  const GENERIC =
    TypeFlags.TypeParameter |
    TypeFlags.IndexedAccess |
    TypeFlags.Conditional |
    TypeFlags.Substitution |
    TypeFlags.Index;

  const isStandard = ({ declarations }: Declared): boolean =>
    declarations.some((declaration) => context.ownerOf(declaration) === "standard library");

  function placeholderOf(type: Type): Placeholder | undefined {
    if (type.flags & (TypeFlags.String | TypeFlags.Any)) return "string";
    if (type.flags & TypeFlags.Number) return "number";
    if (type.flags & TypeFlags.BigInt) return "bigint";
    if (type.flags & TypeFlags.Intersection) {
      const [only, ...others] = compiler
        .partsOf(type)
        .filter((part) => !(part.flags & TypeFlags.Object));
      return only && others.length === 0 ? placeholderOf(only) : undefined;
    }
    if (!(type.flags & TypeFlags.StringMapping)) return undefined;
    const name = compiler.symbolOf(type)?.name ?? "";
    const isPlain = compiler
      .partsOf(type)
      .every((argument) => placeholderOf(argument) === "string");
    return isPlain && CASE_MAPPINGS.includes(name) ? (name as Placeholder) : undefined;
  }

  function template(type: Type): View {
    const isTemplate = type.flags & TypeFlags.TemplateLiteral;
    const placeholders = (isTemplate ? compiler.partsOf(type) : [type]).map(placeholderOf);
    const generic = compiler.partsOf(type).find((part) => part.flags & GENERIC);
    if (generic) return classify(generic);
    if (placeholders.includes(undefined)) return refuse(faults.inexpressible(compiler.print(type)));
    const texts = isTemplate ? compiler.textsOf(type) : ["", ""];
    if (texts.some(compiler.isGarbled)) return refuse(faults.garbledText());
    const templates = [{ texts, placeholders: placeholders as Placeholder[] }];
    return { kind: "string", templates, beyondBasic: "a template literal type" };
  }

  function literal(type: Type): View {
    const value = compiler.valueOf(type);
    if (typeof value === "string" && compiler.isGarbled(value)) return refuse(faults.garbledText());
    if (typeof value !== "number") return { kind: "literal", value };
    return Number.isFinite(value)
      ? { kind: "literal", value: value + 0 }
      : refuse(faults.noJsonForm(String(value)));
  }

  /** An interface that extends `Array`, or an intersection of arrays. */
  function arrayLike(type: Type): View | undefined {
    const isArrayMember = ({ declarations }: Declared): boolean =>
      declarations.some(({ parent }) => /^(?:Readonly)?Array$/.test(nameOf(parent) ?? ""));
    const element = compiler
      .indexSignaturesOf(type)
      .find(({ key }) => key.flags & TypeFlags.Number)?.value;
    if (!element) return undefined;
    const properties = compiler.propertiesOf(type);
    if (!properties.some((each) => each.name === "length" && isStandard(each))) return undefined;
    if (!properties.some(isArrayMember)) return undefined;
    const isPlain = properties.every(
      (each) => isArrayMember(each) || each.flags & SymbolFlags.Optional,
    );
    return isPlain
      ? { kind: "list", list: { elements: [element] } }
      : refuse(faults.inexpressible("an array with properties of its own"));
  }

  /** Whether a plain object can stand in for an instance. */
  function isDataClass(type: Type): boolean {
    const { Decorator, PrivateKeyword, ProtectedKeyword, PrivateIdentifier } = SyntaxKind;
    const isSpecial = (node: Node): boolean =>
      (node as ts.NamedDeclaration).name?.kind === PrivateIdentifier ||
      [...((node as ts.PropertyDeclaration).modifiers ?? [])].some(({ kind }) =>
        [Decorator, PrivateKeyword, ProtectedKeyword].includes(kind),
      );
    const properties = compiler.propertiesOf(type);
    const isData = (property: Declared): boolean =>
      !(property.flags & (SymbolFlags.Method | SymbolFlags.Accessor)) &&
      !isStandard(property) &&
      !property.declarations.some((each) => isSpecial(each) || isSpecial(each.parent));
    return (
      properties.length > 0 &&
      properties.every(isData) &&
      !compiler.symbolOf(type)?.declarations.some(isSpecial)
    );
  }

  /** A mapped type that has taken a built-in apart, method by method. */
  function mappedOver(type: Type): View | undefined {
    const properties = compiler.propertiesOf(type);
    const methods = properties.filter(
      (each) => each.declarations[0]?.kind === SyntaxKind.MethodSignature && isStandard(each),
    );
    const name = methods[0] && nameOf((methods[0].declarations[0] as Node).parent);
    if (!name) return undefined;
    const takesMethod = (each: Type): boolean =>
      Boolean(each.flags & TypeFlags.Object) && compiler.propertiesOf(each).length === 0;
    const witness = methods.find((each) =>
      ["toISOString", "charAt", "toFixed"].includes(each.name),
    );
    if (!witness || methods.length < 5 || !context.membersOf(witness.type()).some(takesMethod))
      return refuse(faults.classType(name));
    if (name === "Date") return { kind: "date", beyondBasic: "a Date", isMappedOver: true };
    const typiaTags = compiler.propertyOf(type, TYPIA_KEY) ? [type] : [];
    const kind = name === "String" ? "string" : "number";
    return { kind, templates: [], beyondBasic: "an intersection", isMappedOver: true, typiaTags };
  }

  /** A built-in is declared as an interface and a variable, and a package's class often is too. */
  function isClassLike(type: Type, symbol: Declared): boolean {
    if (symbol.flags & SymbolFlags.Class)
      return context.options.types === "basic" || !isDataClass(type);
    if (!(symbol.flags & SymbolFlags.Interface)) return false;
    if (symbol.flags & SymbolFlags.Variable && isStandard(symbol)) return true;
    if (symbol.declarations.every((declaration) => context.ownerOf(declaration) === "user"))
      return false;
    return compiler
      .propertiesOf(type)
      .some(({ flags }) => flags & SymbolFlags.Method && !(flags & SymbolFlags.Optional));
  }

  function isGenericMapping(declaration: Node | undefined, type: Type): boolean {
    const keys = declaration?.kind === SyntaxKind.MappedType ? compiler.keysOf(type) : undefined;
    return keys !== undefined && isGeneric(keys);
  }

  function isGeneric(type: Type): boolean {
    if (type.flags & GENERIC) return true;
    const hasParts =
      type.flags &
      (TypeFlags.Union |
        TypeFlags.Intersection |
        TypeFlags.TemplateLiteral |
        TypeFlags.StringMapping);
    return Boolean(hasParts) && compiler.partsOf(type).some(isGeneric);
  }

  function isEmptyLiteral(node: Node): boolean {
    return (
      node.kind === SyntaxKind.TypeLiteral && (node as ts.TypeLiteralNode).members.length === 0
    );
  }

  function listOrObject(type: Type): View {
    const list = compiler.listOf(type);
    if (list) return { kind: "list", list, beyondBasic: list.flags && "a tuple" };
    const symbol = compiler.symbolOf(type);
    const view = object(type, symbol);
    view.declarations ??= symbol?.declarations;
    return view;
  }

  function object(type: Type, symbol: Declared | undefined): View {
    const standardName = symbol && isStandard(symbol) ? symbol.name : undefined;
    if (standardName === "Date") return { kind: "date", beyondBasic: "a Date" };
    if (standardName === "Function" || compiler.isCallable(type))
      return refuse(faults.functionType());
    if (standardName === "Object") return { kind: "not null", beyondBasic: "Object" };

    const extended = symbol && symbol.flags & SymbolFlags.Interface ? arrayLike(type) : undefined;
    if (extended) return extended;
    if (symbol && isClassLike(type, symbol)) return refuse(faults.classType(symbol.name));
    const declarations = symbol?.declarations ?? [];
    if (isGenericMapping(declarations[0], type))
      return refuse(faults.unboundGeneric(compiler.print(type)));
    const builtIn = declarations[0]?.kind === SyntaxKind.MappedType && mappedOver(type);
    if (builtIn) return builtIn;

    const indexes = compiler.indexSignaturesOf(type);
    // Written as `{}`, it takes anything but null. An interface or mapping with no keys is an object.
    const isBraces =
      declarations.every(isEmptyLiteral) &&
      indexes.length + compiler.propertiesOf(type).length === 0;
    if (isBraces && context.options.types === "full") return { kind: "not null" };
    return {
      kind: "object",
      declarations,
      parts: [type],
      beyondBasic: indexes.length > 0 ? "an object with an index signature" : undefined,
    };
  }

  /** A primitive with a brand, which exists in types alone. */
  function branded(type: Type, primitives: View[], brands: Type[]): View {
    if (
      brands.some((brand) => brand.flags & TypeFlags.Object && compiler.propertyOf(brand, "length"))
    ) {
      return refuse(faults.inexpressible(compiler.print(type)));
    }
    const [first] = primitives as [View];
    const templates = primitives.flatMap((view) => ("templates" in view ? view.templates : []));
    return (
      primitives.find((view) => view.kind === "literal") ??
      ("templates" in first ? { ...first, templates } : first)
    );
  }

  function intersection(type: Type, parts: readonly Type[]): View {
    const generic = parts.find((part) => part.flags & GENERIC);
    if (generic) return classify(generic);
    const brands = parts.filter((part) => part.flags & (TypeFlags.Object | TypeFlags.NonPrimitive));
    if (brands.length < parts.length)
      return branded(type, parts.filter((part) => !brands.includes(part)).map(classify), brands);
    if (compiler.propertiesOf(type).length === 0 && compiler.isImpossible(type))
      return { kind: "never" };

    const solid = parts.filter(
      (part) => !["not null", "any object", "unknown"].includes(classify(part).kind),
    );
    const views = solid.map(classify);
    const special =
      views.find(({ kind }) => kind === "unsupported") ?? views.find(({ kind }) => kind === "date");
    if (special || solid.length <= 1) return special ?? views[0] ?? { kind: "any object" };
    if (views.some(({ kind }) => kind === "list")) {
      const narrowest = solid.find(
        (part) => classify(part).kind === "list" && compiler.isAssignable(part, type),
      );
      return narrowest
        ? classify(narrowest)
        : (arrayLike(type) ?? refuse(faults.inexpressible(compiler.print(type))));
    }
    return {
      kind: "object",
      declarations: views.flatMap((view) => (view.kind === "object" ? view.declarations : [])),
      parts: solid,
    };
  }

  const classify: Classify = memoize((type): View => {
    const given = override?.(type);
    if (given) return given;
    const { flags } = type;
    if (flags & TypeFlags.String) return { kind: "string", templates: [] };
    if (flags & TypeFlags.Number) return { kind: "number", templates: [] };
    if (flags & (TypeFlags.StringLiteral | TypeFlags.NumberLiteral | TypeFlags.BooleanLiteral))
      return literal(type);
    if (flags & (TypeFlags.Undefined | TypeFlags.Void)) return { kind: "undefined" };
    if (flags & TypeFlags.Null) return { kind: "null" };
    if (flags & TypeFlags.Object) return listOrObject(type);
    if (flags & TypeFlags.Intersection) {
      const parts = compiler.partsOf(type);
      const typiaTags = parts.filter(
        (part) =>
          part.flags & TypeFlags.Object &&
          !compiler.listOf(part) &&
          compiler.propertyOf(part, TYPIA_KEY),
      );
      const view = intersection(
        type,
        parts.filter((part) => !typiaTags.includes(part)),
      );
      return { ...view, typiaTags, beyondBasic: "an intersection" };
    }
    if (flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping)) return template(type);
    if (flags & TypeFlags.Any)
      return compiler.isUnresolved(type) ? refuse(faults.unresolvedType()) : { kind: "any" };
    if (flags & TypeFlags.Unknown) return { kind: "unknown", beyondBasic: "unknown" };
    if (flags & TypeFlags.NonPrimitive)
      return { kind: "any object", beyondBasic: "the type object" };
    if (flags & TypeFlags.Never) return { kind: "never" };
    if (flags & GENERIC) return refuse(faults.unboundGeneric(compiler.print(type)));
    if (flags & TypeFlags.BigIntLike) return refuse(faults.noJsonForm("a bigint"));
    if (flags & TypeFlags.ESSymbolLike) return refuse(faults.noJsonForm("a symbol"));
    const what =
      flags & TypeFlags.Enum
        ? "an enum whose values are computed at run time"
        : compiler.print(type);
    return refuse(faults.inexpressible(what));
  });

  return classify;
}
