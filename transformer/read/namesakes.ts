// A mapped type over computed keys, such as an ORM's row type, makes properties that have no
// declaration. To find the member that one was made from, a marked program gives each member that
// it could be a twin with a marker in its name. The mapping carries the twin as it does the member.

import type ts from "typescript";
import type { Node, Property, Type } from "../compiler/compiler.js";
import { forEachDescendant } from "../compiler/syntax.js";
import type { Direction } from "../model/shape.js";
import type { Classify } from "./classify.js";
import type { Comments } from "./comments/comments.js";
import { lazily, memoize, nameNodeOf, nameOf, type Context } from "./context.js";
import { markerNamed, twinName } from "./marked/markers.js";
import { MarkedProgram } from "./marked/program.js";
import { markText, startOf, type Insertion } from "./marked/text.js";

export interface Origin {
  /** The member that the property was made from, where that is proved. */
  source?: Node | undefined;
  /** Tagged members that it may have been made from, where nothing is proved. */
  suspects: Node[];
}

/** The object type that has the property. */
interface Holder {
  mappings: readonly Node[];
  counterpart(program: MarkedProgram): Type | undefined;
}

function packageOf(node: Node): string | undefined {
  return /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(node.getSourceFile().fileName)?.[1];
}

export class Namesakes {
  constructor(
    readonly context: Context,
    readonly comments: Comments,
    readonly classifierFor: (direction: Direction) => Classify,
  ) {}

  originOf(property: Property, holder: Holder, direction: Direction): Origin {
    const { hides, hasTags, isCommented } = this.comments;
    const name = property.origin()?.name ?? property.name;
    const namesakes = this.#members().get(name) ?? [];
    if (!namesakes.some(direction === "result" ? hides : isCommented)) return { suspects: [] };

    const program = this.#programFor(direction);
    const marked = holder.counterpart(program);
    const found = (marked ? program.compiler.propertiesOf(marked) : [])
      .map((twin) => markerNamed(twin.name))
      .flatMap((marker) => (marker?.role === "of" ? (this.#twinned()[marker.index] as Node) : []))
      .filter((member) => namesakes.includes(member));
    if (found.length === 1) return { source: found[0], suspects: [] };

    const candidates =
      found.length > 0
        ? found
        : namesakes.filter((each) => this.#mayUnwrap(holder, each, property));
    return { suspects: candidates.filter(direction === "result" ? hides : hasTags) };
  }

  /** Whether the holder may have taken the member's type apart, as a column's, and lost its marker. */
  #mayUnwrap({ mappings }: Holder, member: Node, property: Property): boolean {
    const { context } = this;
    const { typeAt, symbolOf, partsOf, TypeFlags } = context.compiler;
    const own = context.membersOf(property.type());
    const wrappers = context
      .membersOf(typeAt(nameNodeOf(member) as Node))
      .filter((type) => !own.includes(type))
      .flatMap((type) => (type.flags & TypeFlags.Intersection ? partsOf(type) : type))
      .flatMap((type) => (type.flags & TypeFlags.Object && symbolOf(type)?.declarations) || [])
      .filter((each) => context.isGeneric(each) && context.ownerOf(each) !== "standard library");
    // A package can only take apart its own types.
    const packages = mappings.filter((each) => context.ownerOf(each) === "package").map(packageOf);
    return wrappers.some((each) => packages.length === 0 || packages.includes(packageOf(each)));
  }

  /** The user's members by name, but for the plain values in object literals that have no comment. */
  readonly #members = lazily((): Map<string, Node[]> => {
    const { context, comments } = this;
    const kinds = context.compiler.SyntaxKind;
    const typed = [kinds.PropertySignature, kinds.PropertyDeclaration];
    const values = [kinds.PropertyAssignment, kinds.ShorthandPropertyAssignment];
    const isMember = (node: Node): boolean =>
      typed.includes(node.kind) ||
      (values.includes(node.kind) &&
        ((node as ts.PropertyAssignment).initializer?.kind === kinds.CallExpression ||
          comments.isCommented(node)));

    const members = new Map<string, Node[]>();
    for (const file of context.usersFiles(/:/))
      forEachDescendant(file, (node) => {
        const name = isMember(node) ? nameOf(node) : undefined;
        if (name !== undefined && !members.has(name)) members.set(name, []);
        if (name !== undefined) members.get(name)?.push(node);
        return true;
      });
    return members;
  });

  /** The twin of a member with no comment shows that a property was not made from one with tags. */
  readonly #twinned = lazily((): Node[] =>
    [...this.#members().values()].flatMap((namesakes) =>
      namesakes.some(this.comments.hasTags)
        ? namesakes
        : namesakes.filter(this.comments.isCommented),
    ),
  );

  #twinOf(member: Node, index: number): Insertion {
    const file = member.getSourceFile();
    const { type, initializer, name } = member as ts.PropertyDeclaration;
    const textOf = (node: Node): string => file.text.slice(startOf(node), node.end);
    const key = JSON.stringify(twinName(nameOf(member) ?? "", index));
    const isValue = member.parent.kind === this.context.compiler.SyntaxKind.ObjectLiteralExpression;
    const text = isValue
      ? `${key}: ${textOf(initializer ?? name)}, `
      : `${key}?: ${type ? textOf(type) : "unknown"}; `;
    return { file, position: startOf(member), text, rank: 0 };
  }

  readonly #text = lazily(() =>
    markText(
      this.context,
      this.#twinned().map((member, index) => this.#twinOf(member, index)),
    ),
  );

  readonly #programFor = memoize(
    (direction: Direction) =>
      new MarkedProgram(this.context, this.classifierFor(direction), direction, this.#text()),
  );
}
