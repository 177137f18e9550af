// A mapped type over computed keys, such as an ORM's row type, makes properties that have no
// declaration. This finds the member that such a property was made from: the nearest of its name
// in the user's syntax that the type refers to.

import type ts from "typescript";
import type { Node, Property } from "../compiler/compiler.js";
import { forEachDescendant, referencedName } from "../compiler/syntax.js";
import type { Comments } from "./comments/comments.js";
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

function isInFunction({ parent }: Node): boolean {
  return (
    parent !== undefined &&
    ((parent as ts.SignatureDeclaration).parameters !== undefined || isInFunction(parent))
  );
}

export class Namesakes {
  readonly #searches = memoize((_: Node) => ({ levels: [] as Level[], seen: new Set<Node>() }));

  constructor(
    readonly context: Context,
    readonly comments: Comments,
  ) {}

  /** `anchor` is syntax that leads to the property's object type. */
  find(anchor: Node, property: Property): Namesake[] {
    const name = property.origin()?.name ?? property.name;
    const { levels, seen } = this.#searches(anchor);
    let isShadowed = false;
    let passed: Namesake[] | undefined;
    for (let depth = 0, nodes = [anchor]; nodes.length > 0; depth++) {
      const level = (levels[depth] ??= this.#search(nodes, seen));
      const members = level.members.get(name) ?? [];
      isShadowed ||= level.keys.has(name) || members.length > 1;
      const found = members.map((declaration) => ({ declaration, isCertain: !isShadowed }));
      if (members.some(this.comments.hasTags)) return found;
      if (members.length > 0) {
        passed ??= found;
        // In a function it may be only a value on its way, as in `insert(users).values({ name })`.
        if (!members.every(isInFunction)) break;
        isShadowed = true;
      }
      nodes = level.next;
    }
    return passed ?? [];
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
      if (node.kind === kinds.BindingElement) return goOnTo(node.parent.parent);
      if (node.kind === kinds.Block)
        return forEachDescendant(node, (each) => {
          if (each.kind !== kinds.ReturnStatement) return true;
          each.forEachChild(visit);
          return false;
        });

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
