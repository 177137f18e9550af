// Searches the code that the compiler inferred a type from.

import type { Node } from "../../compiler/compiler.js";
import { append, memoize, type Context } from "../context.js";
import { declarationsOf, inferredFrom, isName } from "./sources.js";
import { createWritesTo, type Write } from "./writes.js";

/** An annotation leads back to code through `ReturnType<typeof load>`. */
const RETURN_TYPE = "ReturnType";

export class CodeBehind {
  readonly #writesTo: (declaration: Node) => readonly Write[];
  readonly #visited = new Set<Node>();
  /** The visited nodes that are wanted, or have a wanted one behind them. */
  readonly #leads = new Set<Node>();

  constructor(
    readonly context: Context,
    readonly isWanted: (node: Node) => boolean,
  ) {
    this.#writesTo = createWritesTo(context);
  }

  /** The wanted nodes among these and all that their types come from. */
  find(roots: readonly Node[]): Node[] {
    this.#visit(roots);
    const nodes = new Set(roots);
    for (const node of nodes)
      for (const source of this.#sourcesOf(node)) if (this.#leads.has(source)) nodes.add(source);
    return [...nodes].filter(this.isWanted);
  }

  /** Each node is visited once, since many tools may rest on one large schema. */
  #visit(roots: readonly Node[]): void {
    const fresh = new Set(roots.filter((root) => !this.#visited.has(root)));
    const dependents = new Map<Node, Node[]>();
    const leads = new Set<Node>();
    for (const node of fresh) {
      this.#visited.add(node);
      if (this.isWanted(node)) leads.add(node);
      for (const source of this.#sourcesOf(node)) {
        append(dependents, source, node);
        if (!this.#visited.has(source)) fresh.add(source);
        else if (this.#leads.has(source)) leads.add(node);
      }
    }
    for (const lead of leads) {
      this.#leads.add(lead);
      dependents.get(lead)?.forEach((dependent) => leads.add(dependent));
    }
  }

  /** What is put into the variable that this node names, if it names one. */
  writesInto(node: Node): Write[] {
    return this.context.is(node, "Identifier") ? this.#sourcesOf(node).flatMap(this.#writesTo) : [];
  }

  readonly #sourcesOf = memoize((node: Node): readonly Node[] => {
    const { context } = this;
    if (isName(context, node))
      return [...declarationsOf(context, node), ...(node.expression ? [node.expression] : [])];
    if (context.is(node, "TypeQuery") && node.parent.typeName?.text !== RETURN_TYPE) return [];
    if (node.name || node.parameters || !node.parent) return this.#sourcesOfDeclaration(node);
    const children: Node[] = [];
    node.forEachChild((child) => {
      children.push(child);
    });
    return children;
  });

  /** Not through every alias, or one result would resolve every name in a large model. */
  #mayLeadToCode(declaration: Node, { pos, end }: Node): boolean {
    const { context } = this;
    if (context.ownerOf(declaration) !== "user") return false;
    if (!context.is(declaration, "TypeAliasDeclaration")) return true;
    return declaration.getSourceFile().text.slice(pos, end).includes(RETURN_TYPE);
  }

  #sourcesOfDeclaration(node: Node): Node[] {
    const { context } = this;
    const annotation = context.compiler.typeNodeOf(node);
    if (annotation) return this.#mayLeadToCode(node, annotation) ? [annotation] : [];
    const outer = node.parent?.parent;
    if (context.is(outer, "ForOfStatement") && outer.initializer === node.parent)
      return [outer.expression as Node];
    return [...inferredFrom(context, node), ...this.#writesTo(node).map(({ value }) => value)];
  }
}
