// Follows what is plainly written: references, unions, intersections, lists and literals. It never
// decides what a type is. Any other syntax, and anything past a limit, is "computed".

import type ts from "typescript";
import type { Declared, Node, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { mapEach } from "../../model/map-each.js";
import type { Classify } from "../classify.js";
import type { Comments } from "../comments/comments.js";
import { nameOf, type Context } from "../context.js";
import { inDeclaredOrder } from "../property-order.js";
import {
  computed,
  intersect,
  isComputed,
  literalAt,
  NO_MAPPER,
  only,
  operandsOf,
  through,
  type Constituent,
  type Mapper,
  type Operand,
  type TypeSyntax,
} from "./constituent.js";
import { instantiate, passedOnBy, WrittenMembers } from "./members.js";

/** A recursive generic may wrap its arguments anew at each level. */
const MAX_MAPPER_DEPTH = 6;
const MAX_NESTING = 60;
const MAX_INSTANTIATIONS = 2000;

export class Walker {
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #mappers = new Map<string, Mapper>();
  readonly #references = new Map<Node, Constituent[]>();
  readonly #conditionals = new Set<Node>();
  #nesting = 0;
  #instantiations = 0;

  constructor(
    readonly context: Context,
    readonly comments: Comments,
    readonly classify: Classify,
  ) {
    this.#kinds = context.compiler.SyntaxKind;
  }

  readonly walk = (syntax: TypeSyntax): Constituent[] => {
    const { node, mapper } = syntax;
    if (this.#nesting > MAX_NESTING) return computed();
    // Only whole answers are kept: one from inside another depends on how far that one had come.
    const isKept =
      this.#nesting === 0 && mapper === NO_MAPPER && node.kind === this.#kinds.TypeReference;
    const known = isKept && this.#references.get(node);
    if (known) return known;
    if (this.#nesting++ === 0) this.#instantiations = 0;
    const found = this.#follow(syntax);
    this.#nesting--;
    const constituents = this.comments.before(node) ? through(node, found) : found;
    if (isKept) this.#references.set(node, constituents);
    return constituents;
  };

  at(node: Node): Constituent[] {
    return this.walk({ node, mapper: NO_MAPPER });
  }

  membersOf(declarations: readonly Node[], written: readonly Operand[]): WrittenMembers {
    return new WrittenMembers(this.context, this.walk, instantiate(declarations, written));
  }

  /**
   * Whose comments apply to a property: its declarations, then those in its bases that it declares
   * again, and their tagged aliases, since it can only narrow what it inherits.
   */
  readonly commentsOf = ({ name, declarations }: Omit<Declared, "flags">): readonly Node[] => {
    const { compiler } = this.context;
    const clausesOf = ({ parent }: Node): readonly ts.HeritageClause[] | undefined =>
      (parent as ts.InterfaceDeclaration | undefined)?.heritageClauses;
    if (declarations[0]?.kind === this.#kinds.PropertyAssignment)
      return [...declarations, ...this.#renamedBy(declarations[0])];
    if (!declarations.some(clausesOf)) return declarations;
    const all = new Set(declarations);
    for (const declaration of all)
      for (const base of clausesOf(declaration)?.flatMap((clause) => [...clause.types]) ?? [])
        for (const each of compiler.propertyOf(compiler.typeAt(base), name)?.declarations ?? [])
          all.add(each);
    const aliases = [...all].slice(declarations.length).flatMap((base) => {
      const node = compiler.typeNodeOf(base);
      const written = (node ? this.at(node) : []).filter(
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
      const promise = constituent.operands.find(
        ({ kind, node }) => kind === "object" && this.#isStandard(node, /^Promise(?:Like)?$/),
      );
      if (!promise) return constituent;
      const [value] = promise.mapper.arguments.values();
      return value ? this.awaited(this.walk(value)) : computed();
    });
  }

  /** In `select({ key: users.id })`, one member is another's new name. */
  #renamedBy(member: Node): Node[] {
    const { initializer } = member as ts.PropertyAssignment;
    if (initializer.kind !== this.#kinds.PropertyAccessExpression) return [];
    return this.context.compiler
      .declarationsAt((initializer as ts.PropertyAccessExpression).name)
      .filter((each) => each.kind === member.kind && this.comments.hasTags(each));
  }

  #isStandard(declaration: Node, name: RegExp): boolean {
    return (
      name.test(nameOf(declaration) ?? "") &&
      this.context.ownerOf(declaration) === "standard library"
    );
  }

  #follow(syntax: TypeSyntax): Constituent[] {
    const { node, mapper } = syntax;
    const kinds = this.#kinds;
    const { type, types, elementType, elements } = node as ts.ParenthesizedTypeNode &
      Pick<ts.UnionTypeNode, "types"> &
      Pick<ts.ArrayTypeNode, "elementType"> &
      Pick<ts.TupleTypeNode, "elements">;
    switch (node.kind) {
      case kinds.StringKeyword:
        return only({ node, mapper, kind: "string" });
      case kinds.NumberKeyword:
        return only({ node, mapper, kind: "number" });
      case kinds.BooleanKeyword:
        return only({ node, mapper, kind: "boolean" });
      case kinds.UndefinedKeyword:
      case kinds.VoidKeyword:
      case kinds.NeverKeyword:
        return only({ node, mapper, kind: "nullish" });
      case kinds.AnyKeyword:
      case kinds.UnknownKeyword:
      case kinds.ObjectKeyword:
      case kinds.BigIntKeyword:
      case kinds.SymbolKeyword:
      case kinds.FunctionType:
        return only({ node, mapper, kind: "other" });
      case kinds.LiteralType:
        return this.#literal(node);
      case kinds.TemplateLiteralType:
        return this.#template(syntax);
      case kinds.TypeLiteral:
      case kinds.JSDocTypeLiteral:
        return only({ node, mapper, kind: "object", declarations: [node] });
      case kinds.MappedType:
        return this.#mapped(syntax);
      case kinds.ArrayType:
        return only({ node, mapper, kind: "list", elements: [{ node: elementType, mapper }] });
      case kinds.TupleType:
        return only({
          node,
          mapper,
          kind: "list",
          elements: mapEach(elements, (each) => ({ node: each, mapper })),
        });
      case kinds.NamedTupleMember:
      case kinds.RestType: {
        const inner = this.walk({ node: type, mapper });
        const isRest = node.kind === kinds.RestType || (node as ts.NamedTupleMember).dotDotDotToken;
        return isRest ? this.#elementsOf(node, inner) : inner;
      }
      case kinds.ParenthesizedType:
      case kinds.OptionalType:
        return this.walk({ node: type, mapper });
      case kinds.TypeOperator:
        return (node as ts.TypeOperatorNode).operator === kinds.KeyOfKeyword
          ? computed(this.#keysOf({ node: type, mapper }))
          : this.walk({ node: type, mapper });
      case kinds.UnionType: {
        const all: Constituent[] = [];
        for (const each of types) {
          const own = { node: each, mapper };
          for (const { operands, aliases, member = own } of this.walk(own))
            all.push({ operands, aliases, member });
        }
        return all;
      }
      case kinds.IntersectionType:
        return types.map((each) => this.walk({ node: each, mapper })).reduce(intersect);
      case kinds.IndexedAccessType:
        return this.#indexedAccess(syntax);
      case kinds.ConditionalType:
        return computed(this.#branchesOf(syntax));
      case kinds.TypeQuery:
        return computed(this.#annotationsOf((node as ts.TypeQueryNode).exprName));
      case kinds.TypeReference:
      case kinds.ExpressionWithTypeArguments:
      case kinds.ImportType:
        return this.#reference(syntax);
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
    return only({
      node,
      mapper: NO_MAPPER,
      kind: literal.kind === kinds.NullKeyword ? "nullish" : "other",
    });
  }

  #literalsOf(node: Node, types: readonly Type[]): Constituent[] {
    return types
      .map(this.classify)
      .flatMap((view) => (view.kind === "literal" ? literalAt(node, view.value) : []));
  }

  /** A tag on a placeholder is for the marked program to find. */
  #template({ node, mapper }: TypeSyntax): Constituent[] {
    const template = only({ node, mapper, kind: "template" });
    const isPlain = (node as ts.TemplateLiteralTypeNode).templateSpans
      .flatMap((span) => this.walk({ node: span.type, mapper }))
      .every((each) => !isComputed(each) && !each.aliases.some(this.comments.hasTags));
    return isPlain ? template : computed(template);
  }

  /** A mapping over `keyof T` leaves a primitive as it is, and makes a list of a list. */
  #mapped({ node, mapper }: TypeSyntax): Constituent[] {
    const object = only({ node, mapper, kind: "object", declarations: [node] });
    const passedOn = passedOnBy(this.context, node);
    const keys = (node as ts.MappedTypeNode).typeParameter.constraint as ts.TypeOperatorNode;
    const source = passedOn ?? (keys.operator === this.#kinds.KeyOfKeyword ? keys.type : undefined);
    const kept = (source ? this.walk({ node: source, mapper }) : []).filter(({ operands }) =>
      operands.some(({ kind }) => kind !== "object"),
    );
    return passedOn || kept.length === 0 ? [...object, ...kept] : computed(object);
  }

  #elementsOf(node: Node, lists: readonly Constituent[]): Constituent[] {
    const hasTags = lists.some(({ aliases }) => aliases.some(this.comments.hasTags));
    const elements = operandsOf(lists).flatMap((each) =>
      each.kind === "list" ? each.elements.flatMap(this.walk) : computed(),
    );
    // A spread list's own bounds cannot be kept. The reader says so, as it finds them on an element.
    return hasTags && node.kind !== this.#kinds.IndexedAccessType
      ? (lists[0]?.aliases ?? []).reduce((inner, alias) => through(alias, inner), elements)
      : elements;
  }

  /** The checker's type for a node, which is still generic where the node is. */
  #typeOf({ node, mapper }: TypeSyntax): Type {
    const argument = this.#argumentFor({ node, mapper });
    return argument ? this.#typeOf(argument) : this.context.compiler.typeAt(node);
  }

  #keysOf(syntax: TypeSyntax): Constituent[] {
    const type = this.#typeOf(syntax);
    const view = this.classify(type);
    if (view.kind !== "object") return [];
    const members = this.membersOf(view.declarations, operandsOf(this.walk(syntax)));
    return inDeclaredOrder(this.context, type, view, members).flatMap(({ name }) =>
      literalAt(syntax.node, name),
    );
  }

  #indexedAccess({ node, mapper }: TypeSyntax): Constituent[] {
    const { compiler } = this.context;
    const object = { node: (node as ts.IndexedAccessTypeNode).objectType, mapper };
    const written = this.walk(object);
    const keys = operandsOf(
      this.walk({ node: (node as ts.IndexedAccessTypeNode).indexType, mapper }),
    );
    const types = this.context.membersOf(this.#typeOf(object));
    const [key] = keys;

    if (keys.length === 1 && key?.kind === "number") {
      if (!written.some(isComputed)) return this.#elementsOf(node, written);
      // `(typeof SIZES)[number]` has the order of the constant's elements.
      const elements = types.flatMap((type) => compiler.listOf(type)?.elements ?? []);
      return [...this.#literalsOf(node, elements), ...this.#elementsOf(node, written)];
    }
    const isPlain = types.length === 1 && !written.some(isComputed);
    const values = types.flatMap((type) => {
      const view = this.classify(type);
      if (view.kind !== "object") return computed();
      const members = this.membersOf(view.declarations, isPlain ? operandsOf(written) : []);
      return keys.flatMap((each) => {
        const property = each.kind === "literal" && compiler.propertyOf(type, String(each.value));
        if (!property) return computed();
        return this.commentsOf(property).reduceRight(
          (inner, alias) => through(alias, inner),
          members.ofProperty(property),
        );
      });
    });
    return values.length > 0 ? values : computed();
  }

  #branchesOf({ node, mapper }: TypeSyntax): Constituent[] {
    if (this.#conditionals.has(node)) return [];
    this.#conditionals.add(node);
    const { trueType, falseType } = node as ts.ConditionalTypeNode;
    const branches = [trueType, falseType].flatMap((each) => this.walk({ node: each, mapper }));
    this.#conditionals.delete(node);
    return branches;
  }

  #annotationsOf(name: Node): Constituent[] {
    const { compiler } = this.context;
    return compiler
      .declarationsAt((name as ts.QualifiedName).right ?? name)
      .flatMap((declaration) => {
        const isValue =
          declaration.kind !== this.#kinds.TypeAliasDeclaration &&
          !("parameters" in declaration && declaration.parameters);
        const node = isValue && compiler.typeNodeOf(declaration);
        return node ? this.at(node) : [];
      });
  }

  #declarationsOf(reference: Node): Node[] {
    const { VariableDeclaration, ModuleDeclaration, FunctionDeclaration } = this.#kinds;
    const name = referencedName(reference);
    return (name ? this.context.compiler.declarationsAt(name) : []).filter(
      ({ kind }) =>
        kind !== VariableDeclaration && kind !== ModuleDeclaration && kind !== FunctionDeclaration,
    );
  }

  /** What a reference to a type parameter stands for. */
  #argumentFor({ node, mapper }: TypeSyntax): TypeSyntax | undefined {
    if (mapper === NO_MAPPER || node.kind !== this.#kinds.TypeReference) return undefined;
    return this.#declarationsOf(node)
      .map((each) => mapper.arguments.get(each))
      .find(Boolean);
  }

  #reference(syntax: TypeSyntax): Constituent[] {
    const { compiler } = this.context;
    const { node } = syntax;
    const kinds = this.#kinds;
    const passed = this.#argumentFor(syntax);
    if (passed) return this.walk(passed);
    const declarations = this.#declarationsOf(node);
    const [first] = declarations;
    if (!first || first.kind === kinds.TypeParameter || (node as ts.ImportTypeNode).isTypeOf)
      return computed();
    if (first.kind === kinds.EnumDeclaration || first.kind === kinds.EnumMember) {
      const members = declarations.flatMap((each) => [
        ...((each as ts.EnumDeclaration).members ?? [each]),
      ]);
      return this.#literalsOf(node, members.map(compiler.typeAt));
    }

    const mapper = this.#mapperFor(declarations, syntax);
    if (!mapper) return computed();
    const [argument, second] = mapper.arguments.values();
    if (argument && this.#isStandard(first, /^(?:Readonly)?(?:Array|Set)$/))
      return only({ ...syntax, kind: "list", elements: [argument] });
    if (argument && second && this.#isStandard(first, /^(?:Readonly)?Map$/))
      return only({ ...syntax, kind: "list", elements: [argument, second] });
    if (argument && this.#isStandard(first, /^NoInfer$/)) return this.walk(argument);
    if (first.kind === kinds.InterfaceDeclaration || first.kind === kinds.ClassDeclaration)
      return only({ node: first, mapper, kind: "object", declarations });
    const aliased = compiler.typeNodeOf(first);
    const found = aliased ? this.walk({ node: aliased, mapper }) : computed();
    return this.context.ownerOf(first) === "standard library" ? found : through(first, found);
  }

  /** The declarations' type parameters, bound to the type arguments at a reference to them. */
  #mapperFor(declarations: readonly Node[], { node, mapper }: TypeSyntax): Mapper | undefined {
    const { context } = this;
    const given = (node as ts.TypeReferenceNode).typeArguments;
    let bound = NO_MAPPER;
    for (const declaration of declarations) {
      for (const [index, parameter] of (
        (declaration as ts.InterfaceDeclaration).typeParameters ?? []
      ).entries()) {
        const written = given?.[index] ?? context.compiler.defaultOf(parameter);
        if (!written) continue;
        const outer = given?.[index] ? mapper : bound;
        const own = {
          node: written,
          mapper: outer !== NO_MAPPER && context.isGeneric(written) ? outer : NO_MAPPER,
        };
        // `T` is replaced at once, so that a recursive generic comes back to the same mapper.
        const argument = (!this.comments.before(written) && this.#argumentFor(own)) || own;
        bound = this.#extended(bound, parameter, argument);
      }
    }
    const isWithinLimits =
      bound.depth <= MAX_MAPPER_DEPTH && ++this.#instantiations <= MAX_INSTANTIATIONS;
    return bound === NO_MAPPER || isWithinLimits ? bound : undefined;
  }

  #extended(mapper: Mapper, parameter: Node, argument: TypeSyntax): Mapper {
    const { context } = this;
    const key = [
      mapper.id,
      context.idOf(parameter),
      context.idOf(argument.node),
      argument.mapper.id,
    ].join();
    const extended = this.#mappers.get(key) ?? {
      arguments: new Map(mapper.arguments).set(parameter, argument),
      id: this.#mappers.size + 1,
      depth: Math.max(mapper.depth, argument.mapper.depth + 1),
    };
    this.#mappers.set(key, extended);
    return extended;
  }
}
