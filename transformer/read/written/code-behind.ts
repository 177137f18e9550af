// The code that the compiler inferred a type from.

import type { Node } from "../../compiler/compiler.js";
import { memoize, type Context } from "../context.js";
import { declarationsOf, inferredFrom, isName } from "./sources.js";
import { createWritesTo, type Write } from "./writes.js";

export class CodeBehind {
  readonly #writesTo: (declaration: Node) => readonly Write[];

  constructor(readonly context: Context) {
    this.#writesTo = createWritesTo(context);
  }

  /** These nodes, and all that their types come from. */
  allOf(roots: readonly Node[]): Node[] {
    const nodes = new Set(roots);
    for (const node of nodes) this.#sourcesOf(node).forEach((each) => nodes.add(each));
    return [...nodes];
  }

  /** What is put into the variable that this node names, if it names one. */
  writesInto(node: Node): Write[] {
    return this.context.is(node, "Identifier") ? this.#sourcesOf(node).flatMap(this.#writesTo) : [];
  }

  readonly #sourcesOf = memoize((node: Node): readonly Node[] => {
    const { context } = this;
    if (isName(context, node))
      return [...declarationsOf(context, node), ...(node.expression ? [node.expression] : [])];
    if (node.name || node.parameters || !node.parent) return this.#sourcesOfDeclaration(node);
    const children: Node[] = [];
    node.forEachChild((child) => {
      children.push(child);
    });
    return children;
  });

  #sourcesOfDeclaration(node: Node): Node[] {
    const { context } = this;
    // An annotation may lead back to code through `typeof`. Generated types are too many to search.
    const annotation = context.compiler.typeNodeOf(node);
    if (annotation)
      return context.ownerOf(node) === "user" && !context.isGenerated(node) ? [annotation] : [];
    const outer = node.parent?.parent;
    if (context.is(outer, "ForOfStatement") && outer.initializer === node.parent)
      return [outer.expression as Node];
    return [...inferredFrom(context, node), ...this.#writesTo(node).map(({ value }) => value)];
  }
}
