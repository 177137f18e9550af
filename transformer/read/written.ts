// The checker forgets two things that a schema needs: that a number was written as `Percent`,
// whose comment has tags, and the order of a union. This follows the syntax for those two alone.
// It never decides what a type is.

import type ts from "typescript";
import type { Node } from "../compiler/compiler.js";
import { referencedName } from "../compiler/syntax.js";
import { memoize, nameOf, type Context } from "./context.js";
import {
  bind,
  intersect,
  leaf,
  leavesOf,
  literalAt,
  literalsOf,
  MAX_READINGS,
  NO_SCOPE,
  readingOf,
  simple,
  through,
  uncertain,
  type Leaf,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";

/** Types that compute can be arbitrarily long to follow; beyond this they count as opaque. */
const MAX_STEPS = 20_000;
const MAX_NESTING = 60;
const KEY_DEPTH = 6;

export function typeNodeOf(declaration: Node | undefined): Node | undefined {
  return (declaration as ts.PropertySignature | undefined)?.type;
}

export class Syntax {
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #unscoped = new Map<Node, Reading[]>();
  readonly #conditionals = new Set<Node>();
  readonly #membersByName = memoize(membersByName);
  #steps = 0;
  #nesting = 0;

  constructor(readonly context: Context) {
    this.#kinds = context.compiler.SyntaxKind;
  }

  readingsOf(written: Written): Reading[] {
    const isOutermost = this.#nesting === 0;
    // Only whole answers are kept: one from inside another depends on how far that one had come.
    const isKept = isOutermost && written.scope.size === 0 && this.#isCostly(written.node);
    const known = isKept && this.#unscoped.get(written.node);
    if (known) return known;
    if (isOutermost) this.#steps = 0;
    if (++this.#steps > MAX_STEPS || this.#nesting > MAX_NESTING) return simple(written, "opaque");
    this.#nesting++;
    const readings = this.#follow(written);
    this.#nesting--;
    if (isKept) this.#unscoped.set(written.node, readings);
    return readings;
  }

  /** Equal for two uses of a generic type that were written alike. */
  keyOf({ node, scope }: Written, depth = KEY_DEPTH): string {
    const bound =
      depth === 0 ? [] : [...scope.values()].map((argument) => this.keyOf(argument, depth - 1));
    return `${this.context.idOf(node)}<${bound.join()}>`;
  }

  /** These leaves, and those that lend them properties: bases, and a mapped type's arguments. */
  lendersOf(leaves: readonly Leaf[]): Leaf[] {
    const found = new Map<string, Leaf>();
    const add = (each: Leaf): unknown =>
      found.has(this.keyOf(each)) || found.set(this.keyOf(each), each);
    leaves.forEach(add);
    for (const each of found.values()) {
      if (each.kind !== "object" || found.size > MAX_READINGS) continue;
      const sources =
        each.node.kind === this.#kinds.MappedType ? [...each.scope.values()] : this.basesOf(each);
      for (const source of sources)
        for (const reading of this.readingsOf(source)) reading.leaves.forEach(add);
    }
    return [...found.values()];
  }

  basesOf({ declarations, scope }: { declarations: readonly Node[]; scope: Scope }): Written[] {
    return declarations
      .flatMap((declaration) => [
        ...((declaration as ts.InterfaceDeclaration).heritageClauses ?? []),
      ])
      .flatMap((clause) => clause.types.map((node) => ({ node, scope })));
  }

  /** What was written for the keys that have no declaration, as in `Record<Shift, Percent>`. */
  unnamedValuesOf(leaves: readonly Leaf[], key?: string): Reading[] {
    return leaves.flatMap((each) => {
      if (each.kind === "list") return each.elements.flatMap((element) => this.readingsOf(element));
      if (each.kind !== "object") return [];
      if (each.node.kind !== this.#kinds.MappedType) {
        const indexes = this.#membersNamed(each, undefined).filter(
          (member) => member.kind === this.#kinds.IndexSignature,
        );
        return indexes.flatMap((index) => this.#typeOf(index, each.scope));
      }
      const keys = this.keysOf(each);
      return key !== undefined && keys && !keys.includes(key)
        ? []
        : this.#typeOf(each.node, each.scope);
    });
  }

  /** A mapped type's keys in their order, if they were written as literals. */
  keysOf({ node, scope }: Written): string[] | undefined {
    const { typeParameter, nameType } = node as ts.MappedTypeNode;
    if (node.kind !== this.#kinds.MappedType || nameType || !typeParameter.constraint)
      return undefined;
    return literalsOf(this.readingsOf({ node: typeParameter.constraint, scope }));
  }

  #isCostly({ kind }: Node): boolean {
    return (
      kind === this.#kinds.TypeReference ||
      kind === this.#kinds.IndexedAccessType ||
      kind === this.#kinds.ExpressionWithTypeArguments
    );
  }

  #typeOf(declaration: Node, scope: Scope): Reading[] {
    const node = typeNodeOf(declaration);
    return node ? this.readingsOf({ node, scope }) : [];
  }

  /** Index signatures are the members that have no name. */
  #membersNamed(each: Leaf, name: string | undefined): Node[] {
    return declarationsOf(each).flatMap((holder) => this.#membersByName(holder).get(name) ?? []);
  }

  #follow(written: Written): Reading[] {
    const { node, scope } = written;
    const kinds = this.#kinds;
    const follow = (child: Node): Reading[] => this.readingsOf({ node: child, scope });
    switch (node.kind) {
      case kinds.StringKeyword:
        return simple(written, "string");
      case kinds.NumberKeyword:
        return simple(written, "number");
      case kinds.BooleanKeyword:
        return simple(written, "boolean");
      case kinds.UndefinedKeyword:
      case kinds.NeverKeyword:
        return simple(written, "nothing");
      case kinds.TemplateLiteralType:
        return simple(written, "template");
      case kinds.LiteralType:
        return this.#literal(written);
      case kinds.TypeLiteral:
      case kinds.MappedType:
        return leaf({ node, scope, kind: "object", declarations: [node] });
      case kinds.ArrayType:
        return leaf({
          node,
          scope,
          kind: "list",
          elements: [bind((node as ts.ArrayTypeNode).elementType, scope)],
        });
      case kinds.TupleType:
        return leaf({
          node,
          scope,
          kind: "list",
          elements: (node as ts.TupleTypeNode).elements.map((item) => bind(item, scope)),
        });
      case kinds.NamedTupleMember:
      case kinds.RestType: {
        const isSpread =
          node.kind === kinds.RestType || (node as ts.NamedTupleMember).dotDotDotToken;
        const readings = this.#typeOf(node, scope);
        return isSpread ? this.unnamedValuesOf(leavesOf(readings)) : readings;
      }
      case kinds.ParenthesizedType:
      case kinds.OptionalType:
        return this.#typeOf(node, scope);
      case kinds.TypeOperator:
        return (node as ts.TypeOperatorNode).operator === kinds.KeyOfKeyword
          ? this.#keyof(written)
          : this.#typeOf(node, scope);
      case kinds.UnionType:
        return (node as ts.UnionTypeNode).types.flatMap((member) =>
          follow(member).map((reading) =>
            readingOf(
              reading.leaves,
              reading.aliases,
              reading.member ?? { node: member, scope },
              reading.isUncertain,
            ),
          ),
        );
      case kinds.IntersectionType:
        return (node as ts.IntersectionTypeNode).types.map(follow).reduce(intersect);
      case kinds.ConditionalType:
        return this.#conditional(written);
      case kinds.IndexedAccessType:
        return this.#indexedAccess(written);
      case kinds.TypeReference:
      case kinds.ExpressionWithTypeArguments:
      case kinds.ImportType:
        return this.#reference(written);
      case kinds.TypeQuery:
        return simple(written, "opaque");
      default:
        return simple(written, "other");
    }
  }

  #literal(written: Written): Reading[] {
    const kinds = this.#kinds;
    const { literal } = written.node as ts.LiteralTypeNode;
    const { text, operand } = literal as ts.StringLiteral & { operand?: ts.NumericLiteral };
    const isText =
      literal.kind === kinds.StringLiteral || literal.kind === kinds.NoSubstitutionTemplateLiteral;
    if (isText) return literalAt(written, text);
    if (literal.kind === kinds.NumericLiteral) return literalAt(written, Number(text));
    if (operand?.kind === kinds.NumericLiteral) return literalAt(written, 0 - Number(operand.text));
    if (literal.kind === kinds.NullKeyword) return simple(written, "nothing");
    return literalAt(written, literal.kind === kinds.TrueKeyword);
  }

  #keyof(written: Written): Reading[] {
    const lenders = this.lendersOf(leavesOf(this.#typeOf(written.node, written.scope)));
    const names = lenders.flatMap(
      (each) =>
        this.keysOf(each) ??
        declarationsOf(each).flatMap((holder) => [...this.#membersByName(holder).keys()]),
    );
    const literals = names.flatMap((value) =>
      value === undefined ? [] : literalAt(written, value),
    );
    // The names are for order alone; the opaque leaf says that there may be others.
    return [...literals, ...simple(written, "opaque")];
  }

  #conditional(written: Written): Reading[] {
    const node = written.node as ts.ConditionalTypeNode;
    if (this.#conditionals.has(node)) return simple(written, "opaque");
    this.#conditionals.add(node);
    const branches = [node.trueType, node.falseType].flatMap((branch) =>
      this.readingsOf({ ...written, node: branch }),
    );
    this.#conditionals.delete(node);
    return branches.map(uncertain);
  }

  #indexedAccess(written: Written): Reading[] {
    const { objectType, indexType } = written.node as ts.IndexedAccessTypeNode;
    const leaves = leavesOf(this.readingsOf({ ...written, node: objectType }));
    const keys = literalsOf(this.readingsOf({ ...written, node: indexType }));
    const [only] = leaves;
    if (leaves.length === 1 && only?.node.kind === this.#kinds.TypeQuery && !keys) {
      const { compiler } = this.context;
      const elements = compiler.listOf(compiler.typeAt(only.node))?.elements ?? [];
      return [
        ...elements.flatMap((element) => this.#literalOfType(element, written)),
        ...leaf(only),
      ];
    }
    const lenders = this.lendersOf(leaves);
    const readings = keys
      ? keys.flatMap((key) => this.#valuesAt(lenders, key))
      : this.unnamedValuesOf(lenders);
    return readings.length > 0 ? readings : simple(written, "opaque");
  }

  #valuesAt(lenders: readonly Leaf[], key: string): Reading[] {
    const named = lenders.flatMap((each) => {
      const element = each.kind === "list" && each.elements[Number(key)];
      if (element) return this.readingsOf(element);
      const members = this.#membersNamed(each, key);
      return members.flatMap((member) => through(member, this.#typeOf(member, each.scope)));
    });
    return named.length > 0 ? named : this.unnamedValuesOf(lenders, key);
  }

  #literalOfType(type: { flags: number }, written: Written): Reading[] {
    const { compiler } = this.context;
    const isLiteral =
      type.flags & (compiler.TypeFlags.StringLiteral | compiler.TypeFlags.NumberLiteral);
    return isLiteral ? literalAt(written, compiler.valueOf(type)) : [];
  }

  #reference(written: Written): Reading[] {
    const { compiler } = this.context;
    const kinds = this.#kinds;
    const name = referencedName(written.node);
    const declarations = (name ? compiler.declarationsAt(name) : []).filter(
      ({ kind }) =>
        kind !== kinds.VariableDeclaration &&
        kind !== kinds.ModuleDeclaration &&
        kind !== kinds.FunctionDeclaration,
    );
    const [first] = declarations;
    if (!first || first.kind === kinds.TypeParameter) {
      const argument = declarations.map((each) => written.scope.get(each)).find(Boolean);
      return argument ? this.readingsOf(argument) : simple(written, "opaque");
    }
    if (first.kind === kinds.EnumDeclaration || first.kind === kinds.EnumMember) {
      const members = declarations.flatMap((each) => [
        ...((each as ts.EnumDeclaration).members ?? [each]),
      ]);
      return members.flatMap((member) => this.#literalOfType(compiler.typeAt(member), written));
    }

    const isStandard = this.context.ownerOf(first) === "standard library";
    const scope = this.#bindAll(declarations, written);
    if (first.kind === kinds.TypeAliasDeclaration) {
      const [argument] = scope.values();
      if (isStandard && argument && nameOf(first) === "NoInfer") return this.readingsOf(argument);
      const readings = this.#typeOf(first, scope);
      return isStandard ? readings : through(first, readings);
    }
    const [argument] = scope.values();
    if (isStandard && argument && /^(?:Readonly)?Array$/.test(nameOf(first) ?? "")) {
      return leaf({ node: written.node, scope: written.scope, kind: "list", elements: [argument] });
    }
    return leaf({ node: first, scope, kind: "object", declarations });
  }

  #bindAll(declarations: readonly Node[], { node, scope }: Written): Scope {
    const bound = new Map<Node, Written>();
    const given = (node as ts.TypeReferenceNode).typeArguments;
    for (const declaration of declarations) {
      (declaration as ts.InterfaceDeclaration).typeParameters?.forEach((parameter, index) => {
        const argument = given?.[index];
        const fallback = this.context.compiler.defaultOf(parameter);
        if (argument)
          bound.set(parameter, this.#passedOn(argument, scope) ?? bind(argument, scope));
        else if (fallback) bound.set(parameter, bind(fallback, new Map(bound)));
      });
    }
    return bound.size > 0 ? bound : NO_SCOPE;
  }

  /** A bare parameter is replaced at once, so that `Tree<T>` inside `Tree<T>` has the same key. */
  #passedOn(argument: Node, scope: Scope): Written | undefined {
    const name =
      scope.size > 0 && argument.kind === this.#kinds.TypeReference && referencedName(argument);
    return name
      ? this.context.compiler
          .declarationsAt(name)
          .map((each) => scope.get(each))
          .find(Boolean)
      : undefined;
  }
}

function declarationsOf(each: Leaf): readonly Node[] {
  return each.kind === "object" ? each.declarations : [];
}

function membersByName(holder: Node): Map<string | undefined, Node[]> {
  const members = new Map<string | undefined, Node[]>();
  for (const member of (holder as ts.TypeLiteralNode).members ?? []) {
    members.set(nameOf(member), [...(members.get(nameOf(member)) ?? []), member]);
  }
  return members;
}
