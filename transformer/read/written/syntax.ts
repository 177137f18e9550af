// The checker forgets two things that a schema needs: that a number was written as `Percent`,
// whose comment has tags, and the order of a union. This follows the syntax for those two alone.
// It never decides what a type is.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { mapEach } from "../../model/map-each.js";
import { nameOf, type Context } from "../context.js";
import type { Tagger } from "../tagging.js";
import { Computed } from "./computed.js";
import { Keys } from "./keys.js";
import { Members } from "./members.js";
import {
  bind,
  intersect,
  leaf,
  leavesOf,
  literalAt,
  NO_SCOPE,
  readingOf,
  settled,
  simple,
  through,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";
import { Values } from "./values.js";

/** Types that compute can be arbitrarily long to follow; beyond this they count as opaque. */
const MAX_STEPS = 20_000;
const MAX_NESTING = 60;

export function typeNodeOf(declaration: Node | undefined): Node | undefined {
  return (declaration as ts.PropertySignature | undefined)?.type;
}

export class Syntax {
  readonly keys: Keys;
  readonly members: Members;
  readonly values: Values;
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #unscoped = new Map<Node, Reading[]>();
  readonly #computed: Computed;
  #steps = 0;
  #nesting = 0;

  constructor(
    readonly context: Context,
    readonly tagger: Tagger,
  ) {
    this.#kinds = context.compiler.SyntaxKind;
    this.keys = new Keys(context);
    this.members = new Members(this);
    this.values = new Values(this);
    this.#computed = new Computed(this);
  }

  readingsOf(written: Written): Reading[] {
    if (written.readings) return written.readings;
    // Only whole answers are kept: one from inside another depends on how far that one had come.
    const isKept = this.#nesting === 0 && written.scope.size === 0 && this.#isCostly(written.node);
    const known = isKept && this.#unscoped.get(written.node);
    if (known) return known;
    const readings = this.within(written, this.#follow);
    if (isKept) this.#unscoped.set(written.node, readings);
    return readings;
  }

  /** Takes one step, unless the limits are reached. */
  within(written: Written, follow: (written: Written) => Reading[]): Reading[] {
    if (this.#nesting === 0) this.#steps = 0;
    if (++this.#steps > MAX_STEPS || this.#nesting > MAX_NESTING) return simple(written, "opaque");
    this.#nesting++;
    const readings = follow.call(this, written);
    this.#nesting--;
    return readings.length > MAX_STEPS ? simple(written, "opaque") : readings;
  }

  /** Has everything that `work` follows count against one limit. */
  together<T>(work: () => T, steps = MAX_STEPS): T {
    if (this.#nesting++ === 0) this.#steps = MAX_STEPS - steps;
    const result = work();
    this.#nesting--;
    return result;
  }

  typeOf(declaration: Node, scope: Scope): Reading[] {
    const node = typeNodeOf(declaration);
    return node ? this.readingsOf({ node, scope }) : [];
  }

  /** The type parameters of these declarations, bound to the type arguments at a use of them. */
  bindAll(declarations: readonly Node[], { node, scope }: Written): Scope {
    const bound = new Map<Node, Written>();
    const given = (node as ts.TypeReferenceNode).typeArguments;
    for (const declaration of declarations) {
      (declaration as ts.InterfaceDeclaration).typeParameters?.forEach((parameter, index) => {
        const argument = given?.[index];
        const fallback = this.context.compiler.defaultOf(parameter);
        if (argument) bound.set(parameter, this.#passedOn(argument, scope));
        else if (fallback) bound.set(parameter, bind(fallback, new Map(bound)));
      });
    }
    return bound.size > 0 ? bound : NO_SCOPE;
  }

  awaited(readings: readonly Reading[]): Reading[] {
    return readings.flatMap((reading) => {
      const promise = reading.leaves.find(({ node }) =>
        this.#isStandard(node, /^Promise(?:Like)?$/),
      );
      const [value] = promise?.scope.values() ?? [];
      return value ? this.within(value, () => this.awaited(this.readingsOf(value))) : reading;
    });
  }

  #isStandard(declaration: Node, name: RegExp): boolean {
    return (
      name.test(nameOf(declaration) ?? "") &&
      this.context.ownerOf(declaration) === "standard library"
    );
  }

  #isCostly({ kind }: Node): boolean {
    return (
      kind === this.#kinds.TypeReference ||
      kind === this.#kinds.IndexedAccessType ||
      kind === this.#kinds.ExpressionWithTypeArguments
    );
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
      case kinds.MappedType:
        return this.#computed.mapped(written);
      case kinds.TypeLiteral:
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
        const readings = this.typeOf(node, scope);
        return isSpread ? this.members.unnamedValuesOf(leavesOf(readings)) : readings;
      }
      case kinds.ParenthesizedType:
      case kinds.OptionalType:
        return this.typeOf(node, scope);
      case kinds.TypeOperator:
        return (node as ts.TypeOperatorNode).operator === kinds.KeyOfKeyword
          ? this.#computed.keyof(written)
          : this.typeOf(node, scope);
      case kinds.UnionType:
        return (node as ts.UnionTypeNode).types.flatMap((member) =>
          mapEach(follow(member), (reading) =>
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
        return this.#computed.conditional(written);
      case kinds.IndexedAccessType:
        return this.#computed.indexedAccess(written);
      case kinds.TypeReference:
      case kinds.ExpressionWithTypeArguments:
      case kinds.ImportType:
        return this.#reference(written);
      case kinds.FunctionType:
        return leaf({ node, scope, kind: "function" });
      case kinds.InferType:
        return (
          scope.get((node as ts.InferTypeNode).typeParameter)?.readings ?? simple(written, "opaque")
        );
      case kinds.SpreadAssignment:
        return this.values.readingsOf(bind((node as ts.SpreadAssignment).expression, scope));
      case kinds.TypeQuery: {
        const readings = this.values.readingsOf(written);
        const isKnown = leavesOf(readings).some(({ kind }) => kind !== "opaque");
        return isKnown ? readings : simple(written, "opaque");
      }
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

  literalOfType(type: { flags: number }, written: Written): Reading[] {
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
      return members.flatMap((member) => this.literalOfType(compiler.typeAt(member), written));
    }

    const scope = this.bindAll(declarations, written);
    const [argument] = scope.values();
    if (argument && this.#isStandard(first, /^(?:NoInfer|Awaited)$/))
      return this.awaited(this.readingsOf(argument));
    if (argument && this.#isStandard(first, /^(?:Readonly)?Array$/))
      return leaf({ node: written.node, scope: written.scope, kind: "list", elements: [argument] });
    const owner = this.context.ownerOf(first);
    if (first.kind === kinds.TypeAliasDeclaration) {
      const readings = this.typeOf(first, scope);
      if (this.#isStandard(first, /^Exclude$/)) return this.#computed.excluding(readings, scope);
      return owner === "standard library" ? readings : through(first, readings);
    }
    const object = leaf({ node: first, scope, kind: "object", declarations });
    // An interface that extends `Array` can have tags, as an alias can.
    return owner === "user" && this.tagger.constrains(first) ? through(first, object) : object;
  }

  /** `T` and `T[K]` are replaced at once, so that a recursive generic comes back to the same key. */
  #passedOn(argument: Node, scope: Scope): Written {
    const written = bind(argument, scope);
    if (scope.size === 0) return written;
    if (argument.kind === this.#kinds.IndexedAccessType)
      return settled(argument, this.readingsOf(written));
    const name = argument.kind === this.#kinds.TypeReference && referencedName(argument);
    const parameters = name ? this.context.compiler.declarationsAt(name) : [];
    return parameters.map((each) => scope.get(each)).find(Boolean) ?? written;
  }
}
