// Follows the types that compute: `keyof`, `T[K]`, and mapped and conditional types.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { cannotMatch, inferInto } from "./inference.js";
import {
  bind,
  intersect,
  isPrimitive,
  leaf,
  leavesOf,
  literalAt,
  simple,
  uncertain,
  withKey,
  type Key,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";
import type { Syntax } from "./syntax.js";

export class Computed {
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #conditionals = new Set<Node>();

  constructor(readonly syntax: Syntax) {
    this.#kinds = syntax.context.compiler.SyntaxKind;
  }

  keyof(written: Written): Reading[] {
    const { syntax } = this;
    const names = syntax.members.namesOf(leavesOf(syntax.typeOf(written.node, written.scope)));
    // The opaque leaf says that there may be others.
    return [...names.flatMap((name) => literalAt(written, name)), ...simple(written, "opaque")];
  }

  /** Over `keyof T`, a mapped type leaves a primitive as it is, and makes a list of a list. */
  mapped({ node, scope }: Written): Reading[] {
    const { syntax } = this;
    const { typeParameter, nameType, type } = node as ts.MappedTypeNode;
    const object = leaf({ node, scope, kind: "object", declarations: [node] });
    const keys = typeParameter.constraint as ts.TypeOperatorNode | undefined;
    if (scope.size === 0 || nameType || !type || keys?.operator !== this.#kinds.KeyOfKeyword)
      return object;
    const sources = syntax.typeOf(keys, scope);
    const others = sources.flatMap((reading): Reading[] => {
      const [only, ...brands] = reading.leaves;
      if (!only || brands.length > 0) return [];
      if (only.kind !== "list") return isPrimitive(only) ? [reading] : [];
      const elements = only.elements.map((_, index) =>
        bind(type, withKey(scope, typeParameter, { name: String(index) })),
      );
      return [{ ...reading, leaves: [{ node, scope, kind: "list", elements }] }];
    });
    const isAll = others.length > 0 && others.length === sources.length;
    return isAll ? others : [...object, ...others];
  }

  conditional(written: Written): Reading[] {
    const { syntax } = this;
    const { scope } = written;
    const node = written.node as ts.ConditionalTypeNode;
    if (this.#conditionals.has(node)) return simple(written, "opaque");
    this.#conditionals.add(node);
    const parameters = this.#inferredIn(node.extendsType);
    const pattern = (open: Scope): Reading[] => syntax.readingsOf(bind(node.extendsType, open));
    const source = parameters.length > 0 ? syntax.readingsOf(bind(node.checkType, scope)) : [];
    const inferred = inferInto(syntax, scope, parameters, [[pattern, source]]);
    const isRuledOut = parameters.length > 0 && cannotMatch(pattern(scope), source);
    const branches = [
      ...(isRuledOut ? [] : syntax.readingsOf(bind(node.trueType, inferred))),
      ...syntax.readingsOf(bind(node.falseType, scope)),
    ];
    this.#conditionals.delete(node);
    return syntax.keys.distinct(branches.map(uncertain));
  }

  indexedAccess(written: Written): Reading[] {
    const { syntax } = this;
    const { members } = syntax;
    const { objectType, indexType } = written.node as ts.IndexedAccessTypeNode;
    const objects = syntax.readingsOf(bind(objectType, written.scope));
    const indexes = leavesOf(syntax.readingsOf(bind(indexType, written.scope)));
    const keys = indexes.every((each) => each.kind === "literal") ? indexes : undefined;
    const leaves = leavesOf(objects);
    const [only] = leaves;
    // `(typeof SIZES)[number]` has the order of the constant's elements.
    if (leaves.length === 1 && only?.node.kind === this.#kinds.TypeQuery && !keys) {
      const { compiler } = syntax.context;
      const elements = compiler.listOf(compiler.typeAt(only.node))?.elements ?? [];
      return [...elements.flatMap((each) => syntax.literalOfType(each, written)), ...leaf(only)];
    }
    const valuesAt = (key: Key): Reading[] =>
      objects.flatMap((object) => members.sidesAt(object.leaves, key).reduce(intersect, []));
    const readings = keys
      ? keys.flatMap(({ value, origin }) => valuesAt({ name: String(value), origin }))
      : members.unnamedValuesOf(members.lendersOf(leaves));
    return readings.length > 0 ? readings : simple(written, "opaque");
  }

  /** The readings of `Exclude`, less the literals that it names, so that `Omit`'s keys are known. */
  excluding(readings: Reading[], scope: Scope): Reading[] {
    const valueOf = ({ leaves: [only] }: Reading): unknown =>
      only?.kind === "literal" ? only.value : undefined;
    const isLiteral = (reading: Reading): boolean => valueOf(reading) !== undefined;
    const [, second] = scope.values();
    const unwanted = second ? this.syntax.readingsOf(second).filter(isLiteral) : [];
    const values = new Set(unwanted.filter((each) => !each.isUncertain).map(valueOf));
    const kept = readings.filter((reading) => !values.has(valueOf(reading)));
    const isEmptied = kept.length < readings.length && !kept.some(isLiteral);
    return isEmptied ? kept.filter(({ leaves }) => leaves[0]?.kind !== "opaque") : kept;
  }

  #inferredIn(node: Node, found: Node[] = []): Node[] {
    if (node.kind === this.#kinds.InferType) found.push((node as ts.InferTypeNode).typeParameter);
    node.forEachChild((child) => void this.#inferredIn(child, found));
    return found;
  }
}
