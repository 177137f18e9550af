// The compiler reduces `flag ? user : row` to one of the two types, which may be the one that hides
// nothing. So the code behind an inferred result is searched for what was merged away.

import type { Node, Property, Type } from "../compiler/compiler.js";
import type { Classify } from "./classify.js";
import { memoize, type Context } from "./context.js";
import { MAX_TYPES } from "./hiding.js";
import { isPublicData } from "./instances.js";
import type { MarkedProgram } from "./marked/program.js";
import type { Namesakes } from "./namesakes.js";
import { branchesOf, declarationsOf, inferredFrom } from "./written/sources.js";
import type { Walker } from "./written/walker.js";

/** A key that is hidden throughout one result, since a hidden one was merged into it. */
export interface Merge {
  name: string;
  /** Its declaration, which spreads and mapped types keep. Without one, the type that has it. */
  holder: Node | Type;
}

/** A type that was merged away, and the one that stands for it. */
interface Pair {
  lost: Type;
  kept: Type;
  /** The members of the union that `lost` is in, by which to find an ORM's hidden columns. */
  counterpart(program: MarkedProgram): readonly Type[];
}

export function keysMergedInto(context: Context, merges: readonly Merge[], type: Type): string[] {
  const isHeld = ({ name, holder }: Merge): boolean =>
    holder === type || holder === context.compiler.propertyOf(type, name)?.declarations[0];
  return [...new Set(merges.filter(isHeld).map(({ name }) => name))];
}

/** The types of a list's or a record's values. */
function elementsOf(
  { context, classify }: Pick<MarkedProgram, "context" | "classify">,
  type: Type,
): Type[] {
  const view = classify(type);
  const indexes = view.kind === "object" ? context.compiler.indexSignaturesOf(type) : [];
  const elements = view.kind === "list" ? view.list.elements : indexes.map(({ value }) => value);
  return elements.flatMap((each) => context.membersOf(each));
}

export class Merges {
  constructor(
    readonly context: Context,
    readonly classify: Classify,
    readonly walker: Walker,
    readonly namesakes: Namesakes,
  ) {}

  /** In all the code that the types of these nodes are inferred from. */
  behind(roots: readonly Node[]): Merge[] {
    const nodes = new Set(roots);
    for (const node of nodes) this.#sourcesOf(node).forEach((each) => nodes.add(each));
    return [...nodes].flatMap(this.#at);
  }

  readonly #sourcesOf = memoize((node: Node): readonly Node[] => {
    const { context } = this;
    if (context.is(node, "PropertyAccessExpression", "Identifier"))
      return [...declarationsOf(context, node), ...(node.expression ? [node.expression] : [])];
    if (node.name || node.parameters || !node.parent) return inferredFrom(context, node);
    const children: Node[] = [];
    node.forEachChild((child) => {
      children.push(child);
    });
    return children;
  });

  /** Among a function's returns, an array's elements, a call's arguments or the branches of a choice. */
  readonly #at = memoize((node: Node): Merge[] => {
    const { context } = this;
    const { typeAt, awaited, callSignaturesOf, listOf } = context.compiler;
    const rivals = node.parameters
      ? inferredFrom(context, node)
      : (node.elements ?? node.arguments ?? branchesOf(context, node));
    if (rivals.length < 2) return [];

    const membersAt = (each: Node): readonly Type[] => context.membersOf(awaited(typeAt(each)));
    const returned = node.parameters && callSignaturesOf(typeAt(node))[0]?.awaitedResult();
    const own = returned ? context.membersOf(returned) : membersAt(node);
    // A tuple keeps each element's type.
    if (node.elements && listOf(own[0] as Type)?.flags?.length === rivals.length) return [];
    const left = node.elements ? own.flatMap((each) => elementsOf(this, each)) : own;
    // What a generic function makes of its arguments may stand anywhere in its result.
    const kept = node.arguments ? rivals.flatMap(membersAt) : left;
    const pairs = rivals.flatMap((rival) => {
      const lost = membersAt(rival).filter((each) => !left.includes(each));
      return this.#pairs(lost, kept, (program) => program.awaitedAt(rival) ?? []);
    });
    return this.#hiddenIn(pairs);
  });

  #pairs(all: readonly Type[], others: readonly Type[], counterpart: Pair["counterpart"]): Pair[] {
    const isContainer = (type: Type): boolean =>
      ["object", "list"].includes(this.classify(type).kind);
    return all.filter(isContainer).flatMap((lost) =>
      others
        .filter((kept) => kept !== lost && this.context.compiler.isAssignable(lost, kept))
        .filter(isContainer)
        .map((kept) => ({ lost, kept, counterpart })),
    );
  }

  /** Each key, at any depth, that a lost type hides and the kept one would send. */
  #hiddenIn(pairs: Pair[]): Merge[] {
    const { context, walker } = this;
    const { propertiesOf, propertyOf } = context.compiler;
    const merges: Merge[] = [];
    const seen = new Set<string>();
    for (const { lost, kept, counterpart } of pairs) {
      const key = context.keyOf([lost, kept]);
      if (seen.has(key) || seen.size > MAX_TYPES) continue;
      seen.add(key);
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
