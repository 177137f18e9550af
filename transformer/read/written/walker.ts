// Follows what is plainly written: references, unions, intersections, lists and literals. It never
// decides what a type is. Type parameters, mapped and conditional types and `typeof` are "computed".

import type ts from "typescript";
import type { Declared, Node, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import type { Classify } from "../classify.js";
import type { Comments } from "../comments/comments.js";
import { memoize, nameOf, type Context } from "../context.js";
import { inDeclaredOrder } from "../property-order.js";
import {
  computed,
  intersect,
  isComputed,
  literalAt,
  only,
  operandsOf,
  through,
  withArguments,
  type Constituent,
} from "./constituent.js";
import type { Derivations } from "./derivations.js";
import { sourcesOf } from "./sources.js";

export class Walker {
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #known = new Map<Node, Constituent[]>();

  constructor(
    readonly context: Context,
    readonly comments: Comments,
    readonly classify: Classify,
    readonly derivations: Derivations,
  ) {
    this.#kinds = context.compiler.SyntaxKind;
  }

  readonly at = (node: Node): Constituent[] => {
    const known = this.#known.get(node);
    if (known) return known;
    // What a type that refers to itself finds here. The compiler reports it.
    this.#known.set(node, computed());
    const types = this.derivations.at(node)?.types;
    const found = types ? only({ node, kind: "derived", types }) : this.#follow(node);
    const constituents = types || this.comments.before(node) ? through(node, found) : found;
    this.#known.set(node, constituents);
    return constituents;
  };

  annotationOf(declaration: Node): Constituent[] {
    const node = this.context.compiler.typeNodeOf(declaration);
    return node ? this.at(node) : computed();
  }

  /** What was written for a member of an object type, which has these declarations. */
  ofMember(holders: readonly Node[], declarations: readonly Node[]): Constituent[] {
    const [first] = declarations;
    if (first && holders.length + declarations.length === 2 && first.parent === holders[0])
      return this.annotationOf(first);

    const sides = declarations.map((each) => this.annotationOf(each));
    const written = sides.length > 0 ? sides.reduce(intersect) : [];
    const all = holders.flatMap(this.withBases);
    const mappings = operandsOf(all).filter(({ node }) => node?.kind === this.#kinds.MappedType);
    const plain = operandsOf(all).flatMap((each) =>
      each.kind === "object" ? each.declarations : [],
    );
    const isPlain =
      declarations.length > 0 &&
      mappings.length === 0 &&
      !all.some(isComputed) &&
      declarations.every(({ parent }) => plain.includes(parent));
    if (isPlain) return written;
    return computed([...written, ...mappings.flatMap(({ node }) => this.annotationOf(node))]);
  }

  /** An object type's declaration, and all that it extends. */
  readonly withBases = memoize((declaration: Node): Constituent[] => {
    const all = only({ node: declaration, kind: "object", declarations: [declaration] });
    const seen = new Set([declaration]);
    for (const holder of seen) {
      const clauses = (holder as ts.InterfaceDeclaration).heritageClauses ?? [];
      const bases = [...clauses]
        .filter(({ token }) => token === this.#kinds.ExtendsKeyword)
        .flatMap(({ types }) => [...types].flatMap(this.at));
      all.push(...bases);
      for (const base of operandsOf(bases))
        if (base.kind === "object") base.declarations.forEach((each) => seen.add(each));
    }
    return all;
  });

  /** What was given for a type parameter, or its default, if these arguments are for its declaration. */
  argumentFor(parameter: Node | undefined, typeArguments: readonly Node[]): Node | undefined {
    const owner = parameter?.parent as ts.InterfaceDeclaration | undefined;
    const index = [...(owner?.typeParameters ?? [])].indexOf(parameter as never);
    const references = new Set(index < 0 ? [] : typeArguments.map(({ parent }) => parent));
    const [reference, ...others] = [...references].filter((each) => {
      const name = referencedName(each);
      return name && this.context.compiler.declarationsAt(name).includes(owner as Node);
    });
    if (!reference || others.length > 0) return undefined;
    const { default: fallback, defaultType } = parameter as { default?: Node; defaultType?: Node };
    const node =
      (reference as ts.TypeReferenceNode).typeArguments?.[index] ?? fallback ?? defaultType;
    return node && !this.context.isGeneric(node) ? node : undefined;
  }

  /** What these type arguments are written as, and those within them. */
  hintsFrom(typeArguments: readonly Node[]): Constituent[] {
    const hints: Constituent[] = [];
    const nodes = new Set(typeArguments);
    for (const node of nodes)
      for (const hint of this.at(node)) {
        hints.push(hint);
        hint.typeArguments.forEach((each) => nodes.add(each));
      }
    return hints;
  }

  /**
   * Whose comments apply to a property: its declarations, then those in its bases that it declares
   * again, and their tagged aliases, since it can only narrow what it inherits.
   */
  readonly commentsOf = ({ name, declarations }: Omit<Declared, "flags">): readonly Node[] => {
    const { compiler } = this.context;
    const clausesOf = ({ parent }: Node): readonly ts.HeritageClause[] | undefined =>
      (parent as ts.InterfaceDeclaration | undefined)?.heritageClauses;
    if (declarations[0]?.parent?.kind === this.#kinds.ObjectLiteralExpression)
      return [...declarations, ...this.#renamedBy(declarations[0])];
    if (!declarations.some(clausesOf)) return declarations;
    const all = new Set(declarations);
    for (const declaration of all)
      for (const base of clausesOf(declaration)?.flatMap((clause) => [...clause.types]) ?? [])
        for (const each of compiler.propertyOf(compiler.typeAt(base), name)?.declarations ?? [])
          all.add(each);
    const aliases = [...all].slice(declarations.length).flatMap((base) => {
      const written = this.annotationOf(base).filter(
        ({ operands }) => operands[0]?.kind !== "nullish",
      );
      const first = written.some(isComputed) ? [] : (written[0]?.aliases ?? []);
      return first.filter(
        (alias) =>
          this.comments.hasTags(alias) && written.every((each) => each.aliases.includes(alias)),
      );
    });
    return [...all, ...aliases];
  };

  /** What a promise that is written here resolves to. */
  awaited(constituents: readonly Constituent[]): Constituent[] {
    return constituents.flatMap((constituent) => {
      const [operand] = constituent.operands;
      if (operand?.kind !== "other" || !operand.resolvesTo) return constituent;
      return withArguments(constituent.typeArguments, this.awaited(this.at(operand.resolvesTo)));
    });
  }

  /** In `select({ key: users.id })`, one member is another's new name. */
  #renamedBy(member: Node): Node[] {
    const { initializer, name } = member as Partial<ts.PropertyAssignment>;
    const isShorthand = member.kind === this.#kinds.ShorthandPropertyAssignment;
    const value = isShorthand ? name : initializer;
    if (!value) return [];
    return sourcesOf(this.context, value).filter(
      (each) => each.kind === this.#kinds.PropertyAssignment && this.comments.hasTags(each),
    );
  }

  #follow(node: Node): Constituent[] {
    const kinds = this.#kinds;
    const { type, types, elementType, elements } = node as ts.ParenthesizedTypeNode &
      Pick<ts.UnionTypeNode, "types"> &
      Pick<ts.ArrayTypeNode, "elementType"> &
      Pick<ts.TupleTypeNode, "elements">;
    switch (node.kind) {
      case kinds.StringKeyword:
        return only({ node, kind: "string" });
      case kinds.NumberKeyword:
        return only({ node, kind: "number" });
      case kinds.BooleanKeyword:
        return only({ node, kind: "boolean" });
      case kinds.UndefinedKeyword:
      case kinds.VoidKeyword:
      case kinds.NeverKeyword:
        return only({ node, kind: "nullish" });
      case kinds.AnyKeyword:
      case kinds.UnknownKeyword:
      case kinds.ObjectKeyword:
      case kinds.BigIntKeyword:
      case kinds.SymbolKeyword:
      case kinds.FunctionType:
        return only({ node, kind: "other" });
      case kinds.LiteralType:
        return this.#literal(node);
      case kinds.TemplateLiteralType:
        return this.#template(node);
      case kinds.TypeLiteral:
      case kinds.JSDocTypeLiteral:
        return only({ node, kind: "object", declarations: [node] });
      case kinds.MappedType:
        return computed(only({ node, kind: "object", declarations: [node] }));
      case kinds.ArrayType:
        return only({ node, kind: "list", elements: [elementType] });
      case kinds.TupleType:
        return only({ node, kind: "list", elements: [...elements] });
      case kinds.NamedTupleMember:
      case kinds.RestType: {
        const isRest = node.kind === kinds.RestType || (node as ts.NamedTupleMember).dotDotDotToken;
        return isRest ? this.#spread(this.at(type)) : this.at(type);
      }
      case kinds.ParenthesizedType:
      case kinds.OptionalType:
        return this.at(type);
      case kinds.TypeOperator:
        return (node as ts.TypeOperatorNode).operator === kinds.KeyOfKeyword
          ? computed(this.#keysOf(type))
          : this.at(type);
      case kinds.UnionType: {
        const all: Constituent[] = [];
        for (const own of types)
          for (const { operands, aliases, member = own, typeArguments } of this.at(own))
            all.push({ operands, aliases, member, typeArguments });
        return all;
      }
      case kinds.IntersectionType:
        return [...types].map(this.at).reduce(intersect);
      case kinds.IndexedAccessType:
        return this.#indexedAccess(node as ts.IndexedAccessTypeNode);
      case kinds.TypeReference:
      case kinds.ExpressionWithTypeArguments:
      case kinds.ImportType:
        return this.#reference(node);
      default:
        return computed();
    }
  }

  #literal(node: Node): Constituent[] {
    const kinds = this.#kinds;
    const { literal } = node as ts.LiteralTypeNode;
    const { text, operand } = literal as ts.StringLiteral & { operand?: ts.NumericLiteral };
    if (
      literal.kind === kinds.StringLiteral ||
      literal.kind === kinds.NoSubstitutionTemplateLiteral
    )
      return literalAt(node, text);
    if (literal.kind === kinds.NumericLiteral) return literalAt(node, Number(text));
    if (operand?.kind === kinds.NumericLiteral) return literalAt(node, 0 - Number(operand.text));
    if (literal.kind === kinds.TrueKeyword || literal.kind === kinds.FalseKeyword)
      return literalAt(node, literal.kind === kinds.TrueKeyword);
    return only({ node, kind: literal.kind === kinds.NullKeyword ? "nullish" : "other" });
  }

  #literalsOf(node: Node, types: readonly Type[]): Constituent[] {
    return types
      .map(this.classify)
      .flatMap((view) => (view.kind === "literal" ? literalAt(node, view.value) : []));
  }

  /** A tag on a placeholder is for the marked program to find. */
  #template(node: Node): Constituent[] {
    const template = only({ node, kind: "template" });
    const isPlain = (node as ts.TemplateLiteralTypeNode).templateSpans
      .flatMap((span) => this.at(span.type))
      .every((each) => !isComputed(each) && !each.aliases.some(this.comments.hasTags));
    return isPlain ? template : computed(template);
  }

  #elementsOf(lists: readonly Constituent[]): Constituent[] {
    return operandsOf(lists).flatMap((each) =>
      each.kind === "list" ? each.elements.flatMap(this.at) : computed(),
    );
  }

  /** A spread list's own bounds cannot be kept. The reader says so, as it finds them on an element. */
  #spread(lists: readonly Constituent[]): Constituent[] {
    const hasTags = lists.some(({ aliases }) => aliases.some(this.comments.hasTags));
    const aliases = (hasTags && lists[0]?.aliases) || [];
    return aliases.reduce((inner, alias) => through(alias, inner), this.#elementsOf(lists));
  }

  #keysOf(node: Node): Constituent[] {
    const type = this.context.compiler.typeAt(node);
    const view = this.classify(type);
    const properties = view.kind === "object" ? inDeclaredOrder(this.context, type, view, []) : [];
    return properties.flatMap(({ name }) => literalAt(node, name));
  }

  #indexedAccess({ objectType, indexType }: ts.IndexedAccessTypeNode): Constituent[] {
    const { compiler } = this.context;
    const written = this.at(objectType);
    const keys = operandsOf(this.at(indexType));
    const types = this.context.membersOf(compiler.typeAt(objectType));

    if (keys.length === 1 && keys[0]?.kind === "number") {
      if (!written.some(isComputed)) return this.#elementsOf(written);
      // `(typeof SIZES)[number]` has the order of the constant's elements.
      const elements = types.flatMap((type) => compiler.listOf(type)?.elements ?? []);
      return [...this.#literalsOf(objectType, elements), ...this.#elementsOf(written)];
    }
    const values = types.flatMap((type) => {
      const view = this.classify(type);
      return keys.flatMap((key) => {
        const property = key.kind === "literal" && compiler.propertyOf(type, String(key.value));
        if (!property || view.kind !== "object") return computed();
        return this.commentsOf(property).reduceRight(
          (inner, alias) => through(alias, inner),
          this.ofMember(view.declarations, property.declarations),
        );
      });
    });
    return values.length > 0 ? values : computed();
  }

  #reference(node: Node): Constituent[] {
    const { context } = this;
    const kinds = this.#kinds;
    const name = referencedName(node);
    const valueKinds = [
      kinds.VariableDeclaration,
      kinds.ModuleDeclaration,
      kinds.FunctionDeclaration,
    ];
    const declarations = (name ? context.compiler.declarationsAt(name) : []).filter(
      ({ kind }) => !valueKinds.includes(kind),
    );
    const [first] = declarations;
    if (!first || (node as ts.ImportTypeNode).isTypeOf) return computed();
    if (first.kind === kinds.TypeParameter) return only({ node: first, kind: "computed" });
    if (first.kind === kinds.EnumDeclaration || first.kind === kinds.EnumMember) {
      const members = declarations.flatMap((each) => [
        ...((each as ts.EnumDeclaration).members ?? [each]),
      ]);
      return this.#literalsOf(node, members.map(context.compiler.typeAt));
    }

    const given = [...((node as ts.TypeReferenceNode).typeArguments ?? [])];
    const isStandard = context.ownerOf(first) === "standard library";
    const builtIn = (isStandard && given.length > 0 && nameOf(first)) || "";
    if (/^(?:Readonly)?(?:Array|Set|Map)$/.test(builtIn))
      return only({ node, kind: "list", elements: given });
    if (/^Promise(?:Like)?$/.test(builtIn))
      return only({ node, kind: "other", resolvesTo: given[0] as Node });

    const isObject =
      first.kind === kinds.InterfaceDeclaration || first.kind === kinds.ClassDeclaration;
    const found = isObject
      ? only({ node: first, kind: "object", declarations })
      : this.annotationOf(first);
    return withArguments(
      given.filter((each) => !context.isGeneric(each)),
      isObject || isStandard ? found : through(first, found),
    );
  }
}
