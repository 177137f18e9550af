// The compiler reduces `flag ? user : row` to one of the two types, which may be the one that hides
// nothing. So the code behind an inferred result is searched for what was merged away.

import type { Node, Property, Type } from "../compiler/compiler.js";
import type { Classify, Program } from "./classify.js";
import { memoize, type Context } from "./context.js";
import { MAX_TYPES } from "./hiding.js";
import { isPublicData } from "./instances.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Namesakes } from "./namesakes.js";
import { CodeBehind } from "./written/code-behind.js";
import { branchesOf, inferredFrom, returnedBy } from "./written/sources.js";
import type { Walker } from "./written/walker.js";

/** A key that is hidden throughout one result, since a hidden one was merged into it. */
interface MergedKey {
  name: string;
  /** Its declaration, which spreads and mapped types keep. Without one, the type that has it. */
  holder: Node | Type;
}

/** A type that a literal `{}` stands for, as in `user ?? {}`. */
export interface Absorbed extends Pair {
  literal: Node;
}

export type Merge = MergedKey | Absorbed;

/** A type that was merged away, and the one that stands for it. */
interface Pair {
  lost: Type;
  kept: Type;
  /** The members of the union that `lost` is in, by which to find an ORM's hidden columns. */
  counterpart(program: MarkedProgram): readonly Type[];
}

export function keysMergedInto(context: Context, merges: readonly Merge[], type: Type): string[] {
  const isHeld = ({ name, holder }: MergedKey): boolean =>
    holder === type || holder === context.compiler.propertyOf(type, name)?.declarations[0];
  const held = merges.filter((each) => "name" in each).filter(isHeld);
  return [...new Set(held.map(({ name }) => name))];
}

/** What tells one merge from another, for the key of a cache. */
export function traitsOf(merge: Merge): unknown[] {
  return "name" in merge ? [merge.name, merge.holder] : [merge];
}

export function literalOf({ context, classify }: Program, type: Type): Node | undefined {
  const view = classify(type);
  const node = view.kind === "object" && view.parts.length === 1 ? view.declarations[0] : undefined;
  return context.is(node, "ObjectLiteralExpression") ? node : undefined;
}

export function emptyLiteralOf(program: Program, type: Type): Node | undefined {
  const literal = literalOf(program, type);
  if (literal?.properties?.length !== 0) return undefined;
  return program.context.compiler.propertiesOf(type).length === 0 ? literal : undefined;
}

export function recordValuesOf({ context, classify }: Program, type: Type): Type[] {
  const indexes = classify(type).kind === "object" ? context.compiler.indexSignaturesOf(type) : [];
  return indexes.flatMap(({ value }) => context.membersOf(value));
}

/** The types of a list's or a record's values. */
function elementsOf(program: Program, type: Type): Type[] {
  const view = program.classify(type);
  if (view.kind !== "list") return recordValuesOf(program, type);
  return view.list.elements.flatMap((each) => program.context.membersOf(each));
}

export class Merges {
  readonly #code: CodeBehind;

  constructor(
    readonly context: Context,
    readonly classify: Classify,
    readonly walker: Walker,
    readonly namesakes: Namesakes,
  ) {
    this.#code = new CodeBehind(context, (node) => this.#at(node).length > 0);
  }

  /** In all the code that the types of these nodes are inferred from. */
  behind(roots: readonly Node[]): Merge[] {
    return this.#code.find(roots).flatMap(this.#at);
  }

  /** In the expression and the function that a node stands in, however a type leads to it. */
  around(node: Node): Merge[] {
    const outer = node.parameters || !node.parent ? [] : this.around(node.parent);
    return [...this.#at(node), ...outer];
  }

  /** A function's returns, an array's elements, a call's arguments or the branches of a choice. */
  #rivalsIn(node: Node): readonly Node[] {
    const { context } = this;
    if (node.parameters) return inferredFrom(context, node);
    if (context.is(node, "ArrayLiteralExpression")) return node.elements ?? [];
    // What a callback returns counts as an argument, as in `reduce`.
    const given = node.arguments?.flatMap((each) =>
      each.parameters ? returnedBy(context, each) : each,
    );
    return given ?? branchesOf(context, node);
  }

  readonly #at = memoize((node: Node): Merge[] =>
    this.#mergesIn([...this.#amongRivals(node), ...this.#intoVariable(node)]),
  );

  readonly #membersAt = (node: Node): readonly Type[] => {
    const { typeAt, awaited, widened } = this.context.compiler;
    return this.context.membersOf(widened(awaited(typeAt(node))));
  };

  #amongRivals(node: Node): Pair[] {
    const { context } = this;
    const { typeAt, callSignaturesOf, listOf } = context.compiler;
    const rivals = this.#rivalsIn(node);
    if (rivals.length < 2) return [];

    const returned = node.parameters && callSignaturesOf(typeAt(node))[0]?.awaitedResult();
    const own = returned ? context.membersOf(returned) : this.#membersAt(node);
    // A tuple keeps each element's type.
    if (node.elements && listOf(own[0] as Type)?.flags?.length === rivals.length) return [];
    const left = node.elements ? own.flatMap((each) => elementsOf(this, each)) : own;
    // What a generic function makes of its arguments may stand anywhere in its result.
    const kept = node.arguments ? rivals.flatMap(this.#membersAt) : left;
    return rivals.flatMap((rival) => {
      const gone = this.#membersAt(rival).filter((each) => !left.includes(each));
      const lost = node.arguments ? gone.filter(this.#isContainer) : gone;
      return this.#pairs(lost, kept, (program) => program.awaitedAt(rival) ?? []);
    });
  }

  /** Where a variable is read, since only there does `let found;` have a type. */
  #intoVariable(node: Node): Pair[] {
    const writes = this.#code.writesInto(node);
    if (writes.length === 0) return [];
    const own = this.#membersAt(node);
    return writes.flatMap(({ value, isElement }) => {
      const left = isElement ? own.flatMap((each) => elementsOf(this, each)) : own;
      const lost = this.#membersAt(value).filter((each) => !left.includes(each));
      return this.#pairs(lost, left, (program) => program.awaitedAt(value) ?? []);
    });
  }

  readonly #isContainer = (type: Type): boolean =>
    ["object", "list"].includes(this.classify(type).kind);

  #pairs(all: readonly Type[], others: readonly Type[], counterpart: Pair["counterpart"]): Pair[] {
    const { isAssignable } = this.context.compiler;
    return others
      .filter(this.#isContainer)
      .flatMap((kept) =>
        (emptyLiteralOf(this, kept) ? all : all.filter(this.#isContainer))
          .filter((lost) => lost !== kept && isAssignable(lost, kept))
          .map((lost) => ({ lost, kept, counterpart })),
      );
  }

  /** At any depth: each key that a lost type hides and the kept one would send, and what `{}` absorbs. */
  #mergesIn(pairs: Pair[]): Merge[] {
    const { context, walker } = this;
    const { propertiesOf, propertyOf } = context.compiler;
    const merges: Merge[] = [];
    const seen = new Set<string>();
    for (const pair of pairs) {
      const { lost, kept, counterpart } = pair;
      const key = context.keyOf([lost, kept]);
      if (seen.has(key) || seen.size > MAX_TYPES) continue;
      seen.add(key);
      const literal = emptyLiteralOf(this, kept);
      if (literal) merges.push({ ...pair, literal });
      const elements = elementsOf(this, kept);
      const inElements = (program: MarkedProgram) =>
        counterpart(program).flatMap((each) => elementsOf(program, each));
      pairs.push(...this.#pairs(elementsOf(this, lost), elements, inElements));

      const properties = this.classify(lost).kind === "object" ? propertiesOf(lost) : [];
      for (const property of properties.filter((each) => isPublicData(context, each))) {
        const { name } = property;
        const own = propertyOf(kept, name);
        const values = own ? context.membersOf(own.type()) : elements;
        if (values.length === 0 || (own && walker.isHidden(own))) continue;
        const inValues = (program: MarkedProgram) =>
          counterpart(program).flatMap((each) => program.context.valuesOf(each, name));
        if (this.#isHidden(property, counterpart))
          merges.push({ name, holder: own?.declarations[0] ?? kept });
        else pairs.push(...this.#pairs(context.membersOf(property.type()), values, inValues));
      }
    }
    return merges;
  }

  #isHidden(property: Property, counterpart: Pair["counterpart"]): boolean {
    if (property.declarations.length > 0) return this.walker.isHidden(property);
    const holderIn = (program: MarkedProgram): Type | undefined =>
      counterpart(program).find((each) => program.compiler.propertyOf(each, property.name));
    const { source, suspects = [] } = this.namesakes.originOf(property, holderIn, [], "result");
    return source ? this.walker.comments.hides(source) : suspects.length > 0;
  }
}
