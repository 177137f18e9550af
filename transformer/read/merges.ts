// The compiler reduces `flag ? user : row` to one of the two types, which may be the one that hides
// nothing. So the code behind an inferred result is searched for what was merged away.

import type { Node, Type } from "../compiler/compiler.js";
import type { Classify } from "./classify.js";
import { memoize, type Context } from "./context.js";
import { holdsHidden, MAX_TYPES, usersPropertiesOf } from "./hiding.js";
import { branchesOf, declarationsOf, inferredFrom } from "./written/sources.js";
import type { Walker } from "./written/walker.js";

/** A key that is hidden throughout one result, since a hidden one was merged into it. */
export interface Merge {
  name: string;
  /** Its declaration, which spreads and mapped types keep. Without one, the type that has it. */
  holder: Node | Type;
}

export function keysMergedInto(context: Context, merges: readonly Merge[], type: Type): string[] {
  const isHeld = ({ name, holder }: Merge): boolean =>
    holder === type || holder === context.compiler.propertyOf(type, name)?.declarations[0];
  return [...new Set(merges.filter(isHeld).map(({ name }) => name))];
}

export class Merges {
  constructor(
    readonly classify: Classify,
    readonly walker: Walker,
  ) {}

  /** In all the code that the types of these nodes are inferred from. */
  behind(roots: readonly Node[]): Merge[] {
    const nodes = new Set(roots);
    for (const node of nodes) this.#sourcesOf(node).forEach((each) => nodes.add(each));
    return [...nodes].flatMap(this.#at);
  }

  readonly #sourcesOf = memoize((node: Node): readonly Node[] => {
    const { context } = this.walker;
    const isAccess = context.is(node, "PropertyAccessExpression");
    if (isAccess || context.is(node, "Identifier"))
      return [...declarationsOf(context, node), ...(isAccess ? [node.expression as Node] : [])];
    if (node.name || node.parameters) return inferredFrom(context, node);
    if (context.is(node, "SourceFile")) return [];
    const children: Node[] = [];
    node.forEachChild((child) => {
      children.push(child);
    });
    return children;
  });

  /** Of a function's returns, an array's elements, a call's arguments or the branches of a choice. */
  readonly #at = memoize((node: Node): Merge[] => {
    const { context } = this.walker;
    const { typeAt, awaited } = context.compiler;
    const rivals = node.parameters
      ? inferredFrom(context, node)
      : (node.elements ?? node.arguments ?? branchesOf(context, node));
    if (rivals.length < 2) return [];
    const types = [...new Set(rivals.flatMap((each) => context.membersOf(awaited(typeAt(each)))))];
    const merges: Merge[] = [];
    this.#compare(types, types, merges, new Set());
    return merges;
  });

  /** Adds each key that one of `lost` hides, and that one of `kept` would send in its place. */
  #compare(lost: readonly Type[], kept: readonly Type[], merges: Merge[], seen: Set<string>): void {
    const { context, isHidden } = this.walker;
    const { isAssignable, propertyOf } = context.compiler;
    const compare = (a: Type, b: Type): void =>
      this.#compare(context.membersOf(a), context.membersOf(b), merges, seen);
    for (const from of lost.filter((each) => holdsHidden(this, each)))
      for (const into of kept.filter((each) => each !== from && isAssignable(from, each))) {
        const pair = context.keyOf([from, into]);
        if (seen.has(pair) || seen.size > MAX_TYPES) continue;
        seen.add(pair);
        const elements = this.#elementsOf(into);
        for (const each of this.#elementsOf(from)) elements.forEach((own) => compare(each, own));
        for (const property of usersPropertiesOf(this, from)) {
          const { name } = property;
          const own = propertyOf(into, name);
          if (!isHidden(property)) {
            for (const value of own ? [own.type()] : elements) compare(property.type(), value);
          } else if (own ? !isHidden(own) : elements.length > 0)
            merges.push({ name, holder: own?.declarations[0] ?? into });
        }
      }
  }

  /** Of a list or a record. */
  #elementsOf(type: Type): readonly Type[] {
    const view = this.classify(type);
    if (view.kind === "list") return view.list.elements;
    const { indexSignaturesOf } = this.walker.context.compiler;
    return view.kind === "object" ? indexSignaturesOf(type).map(({ value }) => value) : [];
  }
}
