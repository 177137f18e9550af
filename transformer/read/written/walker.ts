// Follows what is plainly written: references, unions, intersections, lists and literals. It never
// decides what a type is. Type parameters, mapped and conditional types and `typeof` are "computed".

import type { Declared, Node, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { flatMapEach, mapEach } from "../../model/map-each.js";
import type { Classify } from "../classify.js";
import type { Comments } from "../comments/comments.js";
import { memoize, nameOf, type Context } from "../context.js";
import { inDeclaredOrder } from "../property-order.js";
import {
  computed,
  holdersIn,
  intersect,
  isComputed,
  only,
  operandsOf,
  sharedAliases,
  through,
  type Constituent,
} from "./constituent.js";
import type { Derivations } from "./derivations.js";
import { declarationsOf, initializerOf } from "./sources.js";

export class Walker {
  readonly #known = new Map<Node, Constituent[]>();

  constructor(
    readonly context: Context,
    readonly comments: Comments,
    readonly classify: Classify,
    readonly derivations: Derivations,
  ) {}

  readonly at = (node: Node | undefined): Constituent[] => {
    if (!node) return computed();
    const known = this.#known.get(node);
    if (known) return known;
    // What a type that refers to itself finds here. The compiler reports it.
    this.#known.set(node, computed());
    const types = this.derivations.at(node)?.types;
    const found = types ? only({ node, kind: "derived", types }) : this.#follow(node);
    const constituents = types || this.comments.before(node) ? through(found, [node]) : found;
    this.#known.set(node, constituents);
    return constituents;
  };

  readonly annotationOf = (declaration: Node): Constituent[] =>
    this.at(this.context.compiler.typeNodeOf(declaration));

  /** What was written for a member of an object type, which has these declarations. */
  ofMember(holders: readonly Node[], declarations: readonly Node[]): Constituent[] {
    const [first] = declarations;
    const written = first ? mapEach(declarations, this.annotationOf).reduce(intersect) : [];
    if (first && holders.length + declarations.length === 2 && first.parent === holders[0])
      return written;
    const { plain, mapped } = this.#originsOf(holders);
    const isPlain = first && declarations.every(({ parent }) => plain.includes(parent));
    return isPlain ? written : computed([...written, ...mapped]);
  }

  /** The declarations whose members an object type takes unchanged, and what its mapped types give. */
  readonly #originsOf = memoize((holders: readonly Node[]) => {
    const all = flatMapEach(holders, this.withBases);
    const mappings = holdersIn(all).filter((each) => this.context.is(each, "MappedType"));
    const plain = mappings.length > 0 || all.some(isComputed) ? [] : holdersIn(all);
    return { plain, mapped: mappings.flatMap(this.annotationOf) };
  });

  /** An object type's declaration, and all that it extends. */
  readonly withBases = memoize((declaration: Node): Constituent[] => {
    const { ExtendsKeyword } = this.context.compiler.SyntaxKind;
    const all = only({ node: declaration, kind: "object", declarations: [declaration] });
    const holders = new Set([declaration]);
    for (const { heritageClauses } of holders) {
      const clause = heritageClauses?.find(({ token }) => token === ExtendsKeyword);
      const bases = clause?.types?.flatMap(this.at) ?? [];
      all.push(...bases);
      for (const base of holdersIn(bases)) holders.add(base);
    }
    return all;
  });

  /** What was given for a type parameter, or its default, if these arguments are for its declaration. */
  argumentFor(parameter: Node | undefined, typeArguments: readonly Node[]): Node | undefined {
    const index = parameter?.parent.typeParameters?.indexOf(parameter) ?? -1;
    if (!parameter || index < 0) return undefined;
    const references = new Set(typeArguments.map(({ parent }) => parent));
    const [reference, ...others] = [...references].filter((each) =>
      this.referencedBy(each).includes(parameter.parent),
    );
    if (!reference || others.length > 0) return undefined;
    const node = reference.typeArguments?.[index] ?? parameter.default ?? parameter.defaultType;
    return node && !this.context.isGeneric(node) ? node : undefined;
  }

  /** What these type arguments are written as, and those within them. */
  readonly hintsFrom = memoize((typeArguments: readonly Node[]): Constituent[] => {
    const nodes = new Set(typeArguments);
    for (const node of nodes)
      for (const hint of this.at(node)) hint.typeArguments.forEach((each) => nodes.add(each));
    return flatMapEach([...nodes], this.at);
  });

  /**
   * Whose comments apply to a property: its declarations, then those in its bases that it declares
   * again, and their tagged aliases, since it can only narrow what it inherits.
   */
  readonly commentsOf = ({ name, declarations }: Omit<Declared, "flags">): readonly Node[] => {
    const { context, comments } = this;
    const { propertyOf, typeAt } = context.compiler;
    const [first] = declarations;
    if (first && context.is(first.parent, "ObjectLiteralExpression")) {
      // In `select({ key: users.id })`, one member is another's new name.
      const renamed = declarationsOf(context, initializerOf(context, first)).filter(
        (each) => context.is(each, "PropertyAssignment") && comments.hasTags(each),
      );
      return [...declarations, ...renamed];
    }
    if (!declarations.some(({ parent }) => parent?.heritageClauses)) return declarations;
    const all = new Set(declarations);
    for (const { parent } of all)
      for (const base of parent?.heritageClauses?.flatMap(({ types }) => types ?? []) ?? [])
        for (const each of propertyOf(typeAt(base), name)?.declarations ?? []) all.add(each);
    return [...all, ...[...all].slice(declarations.length).flatMap(this.#taggedAliasesOf)];
  };

  /** Whether a property is hidden, as far as its plain syntax shows. */
  readonly isHidden = (property: Declared): boolean => {
    const aliases = property.declarations
      .flatMap(this.#taggedAliasesOf)
      .filter((alias) => !this.context.isTolerated(alias));
    return [...this.commentsOf(property), ...aliases].some(this.comments.hides);
  };

  /** Those that stand for all of a member's type but its null. */
  readonly #taggedAliasesOf = (member: Node): Node[] => {
    const all = this.annotationOf(member).filter(({ operands }) => operands[0]?.kind !== "nullish");
    return all.some(isComputed) ? [] : sharedAliases(all).filter(this.comments.hasTags);
  };

  /** What a promise that is written here resolves to. */
  awaited(constituents: readonly Constituent[]): Constituent[] {
    return constituents.flatMap((constituent) => {
      const [operand] = constituent.operands;
      if (operand?.kind !== "other" || !operand.resolvesTo) return constituent;
      return through(this.awaited(this.at(operand.resolvesTo)), [], constituent.typeArguments);
    });
  }

  #follow(node: Node): Constituent[] {
    const kinds = this.context.compiler.SyntaxKind;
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
      case kinds.TupleType:
        return only({ node, kind: "list", elements: node.elements ?? [node.elementType as Node] });
      case kinds.RestType:
        return this.#spread(this.at(node.type));
      case kinds.NamedTupleMember:
      case kinds.ParenthesizedType:
      case kinds.OptionalType:
        return node.dotDotDotToken ? this.#spread(this.at(node.type)) : this.at(node.type);
      case kinds.TypeOperator:
        return node.operator === kinds.KeyOfKeyword ? this.#keyof(node) : this.at(node.type);
      case kinds.UnionType:
        return flatMapEach(node.types ?? [], (own) =>
          mapEach(this.at(own), (each) => ({ ...each, member: each.member ?? own })),
        );
      case kinds.IntersectionType:
        return (node.types ?? []).map(this.at).reduce(intersect);
      case kinds.IndexedAccessType:
        return this.#indexedAccess(node.objectType as Node, node.indexType as Node);
      case kinds.TypeReference:
      case kinds.ExpressionWithTypeArguments:
      case kinds.ImportType:
        return this.#reference(node);
      default:
        return computed();
    }
  }

  #literal(node: Node): Constituent[] {
    const { context } = this;
    if (context.is(node.literal, "NullKeyword")) return only({ node, kind: "nullish" });
    // It spares the checker the commonest case.
    if (context.is(node.literal, "StringLiteral"))
      return only({ node, kind: "literal", value: node.literal.text as string });
    const found = this.#literalsOf(node, [context.compiler.typeAt(node)]);
    return found.length > 0 ? found : only({ node, kind: "other" });
  }

  #literalsOf(node: Node, types: readonly Type[]): Constituent[] {
    return types
      .map(this.classify)
      .flatMap((view) => (view.kind === "literal" ? only({ ...view, node }) : []));
  }

  /** A tag on a placeholder is for the marked program to find. */
  #template(node: Node): Constituent[] {
    const template = only({ node, kind: "template" });
    const isPlain = node.templateSpans
      ?.flatMap((span) => this.at(span.type))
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
    return through(this.#elementsOf(lists), (hasTags && lists[0]?.aliases) || []);
  }

  #keyof(node: Node): Constituent[] {
    const type = this.context.compiler.typeAt(node.type as Node);
    const view = this.classify(type);
    const properties = view.kind === "object" ? inDeclaredOrder(this.context, type, view) : [];
    return computed(properties.flatMap(({ name }) => only({ node, kind: "literal", value: name })));
  }

  #indexedAccess(object: Node, index: Node): Constituent[] {
    const { compiler } = this.context;
    const written = this.at(object);
    const keys = operandsOf(this.at(index));
    const types = this.context.membersOf(compiler.typeAt(object));

    if (keys.length === 1 && keys[0]?.kind === "number") {
      // `(typeof SIZES)[number]` has the order of the constant's elements.
      const lists = written.some(isComputed) ? types.map(compiler.listOf) : [];
      const elements = lists.flatMap((list) => list?.elements ?? []);
      return [...this.#literalsOf(object, elements), ...this.#elementsOf(written)];
    }
    const values = types.flatMap((type) => {
      const view = this.classify(type);
      return keys.flatMap((key) => {
        const property = key.kind === "literal" && compiler.propertyOf(type, String(key.value));
        if (!property || view.kind !== "object") return computed();
        const own = this.ofMember(view.declarations, property.declarations);
        return through(own, this.commentsOf(property).toReversed());
      });
    });
    return values.length > 0 ? values : computed();
  }

  /** The declarations of the type that a reference names, and not those of a value of that name. */
  readonly referencedBy = memoize((reference: Node): Node[] => {
    const { context } = this;
    const name = referencedName(reference);
    return (name ? context.compiler.declarationsAt(name) : []).filter(
      (each) =>
        !context.is(each, "VariableDeclaration", "ModuleDeclaration", "FunctionDeclaration"),
    );
  });

  #reference(node: Node): Constituent[] {
    const { context } = this;
    const declarations = this.referencedBy(node);
    const [first] = declarations;
    if (!first || node.isTypeOf) return computed();
    if (context.is(first, "TypeParameter")) return only({ node: first, kind: "computed" });
    if (context.is(first, "EnumDeclaration", "EnumMember")) {
      const members = declarations.flatMap((each) => each.members ?? each);
      return this.#literalsOf(node, members.map(context.compiler.typeAt));
    }

    const given = node.typeArguments ?? [];
    const isStandard = context.isStandard(first);
    const builtIn = (isStandard && given.length > 0 && nameOf(first)) || "";
    if (/^(?:Readonly)?(?:Array|Set|Map)$/.test(builtIn))
      return only({ node, kind: "list", elements: given });
    if (/^Promise(?:Like)?$/.test(builtIn))
      return only({ node, kind: "other", resolvesTo: given[0] });

    const concrete = given.filter((each) => !context.isGeneric(each));
    if (context.is(first, "InterfaceDeclaration", "ClassDeclaration"))
      return through(only({ node: first, kind: "object", declarations }), [], concrete);
    return through(this.annotationOf(first), isStandard ? [] : [first], concrete);
  }
}
