// A mapped type over computed keys, such as an ORM's row type, makes properties that have no
// declaration. This finds the member that such a property was made from: the nearest of its name
// in the user's syntax that the type refers to.

import type ts from "typescript";
import type { Node } from "../compiler/compiler.js";
import { referencedName } from "../compiler/syntax.js";
import { memoize, nameNodeOf, nameOf, type Context } from "./context.js";

export interface Namesake {
  declaration: Node;
  /** False where the name could as well have come from something else. */
  isCertain: boolean;
}

/** One step of the search: the members that it finds, by name, and where it goes on. */
interface Level {
  members: Map<string, Node[]>;
  /** Names that are spelt out as keys, as in `Record<"id", string>`. */
  keys: Set<string>;
  next: Node[];
}

/** Keys in these only pick among the members of another type. */
const PICKING = /^(?:Pick|Omit|Exclude|Extract)$/;

export class Namesakes {
  readonly #searches = memoize((_: Node) => ({ levels: [] as Level[], seen: new Set<Node>() }));

  constructor(readonly context: Context) {}

  find(anchor: Node, name: string): Namesake[] {
    const { levels, seen } = this.#searches(anchor);
    let isSpeltOut = false;
    for (let depth = 0, nodes = [anchor]; nodes.length > 0; depth++) {
      const level = (levels[depth] ??= this.#search(nodes, seen));
      isSpeltOut ||= level.keys.has(name);
      const found = level.members.get(name);
      if (found)
        return found.map((declaration) => ({
          declaration,
          isCertain: found.length === 1 && !isSpeltOut,
        }));
      nodes = level.next;
    }
    return [];
  }

  #search(nodes: readonly Node[], seen: Set<Node>): Level {
    const { context } = this;
    const kinds = context.compiler.SyntaxKind;
    const memberKinds = [
      kinds.PropertySignature,
      kinds.PropertyDeclaration,
      kinds.PropertyAssignment,
      kinds.ShorthandPropertyAssignment,
    ];
    const level: Level = { members: new Map(), keys: new Set(), next: [] };
    const goOnTo = (node: Node): void =>
      void (seen.size < seen.add(node).size && level.next.push(node));
    const follow = (name: Node): Node[] => {
      const own = context.compiler
        .declarationsAt(name)
        .filter((each) => each.kind !== kinds.SourceFile && context.ownerOf(each) === "user");
      own.forEach(goOnTo);
      return own;
    };

    function visit(node: Node): void {
      const name = nameOf(node);
      if (memberKinds.includes(node.kind) && name !== undefined) {
        level.members.set(name, [...(level.members.get(name) ?? []), node]);
        return goOnTo(node);
      }
      const { literal } = node as ts.LiteralTypeNode;
      if (node.kind === kinds.Identifier)
        return void (
          (node === nameNodeOf(node.parent) &&
            node.parent.kind !== kinds.ShorthandPropertyAssignment) ||
          follow(node)
        );
      if (node.kind === kinds.LiteralType)
        return void level.keys.add((literal as ts.StringLiteral).text);
      if (node.kind === kinds.Block) return;

      // `Tables["users"]` and `schema.users` lead to one member, and not to its siblings.
      const { indexType, right, typeArguments } = node as Partial<
        Pick<ts.IndexedAccessTypeNode, "indexType"> &
          Pick<ts.QualifiedName, "right"> &
          Pick<ts.TypeReferenceNode, "typeArguments">
      >;
      const key =
        (indexType as ts.LiteralTypeNode | undefined)?.literal ??
        right ??
        (node.kind === kinds.PropertyAccessExpression ? nameNodeOf(node) : undefined);
      const members = key && node.kind !== kinds.BinaryExpression ? follow(key) : [];
      // A generic member is made from what stands before it.
      if (members.length > 0 && !members.some(context.isGeneric)) return;
      const isPicking =
        node.kind === kinds.TypeReference &&
        PICKING.test((referencedName(node) as ts.Identifier).text);
      if (isPicking && typeArguments?.[0]) return visit(typeArguments[0]);
      node.forEachChild(visit);
    }

    for (const node of nodes) {
      if (memberKinds.includes(node.kind)) node.forEachChild(visit);
      else visit(node);
    }
    return level;
  }
}
