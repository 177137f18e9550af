// A mapped type over computed keys, such as an ORM's row type, makes properties that have no
// declaration. To find the member that one was made from, a marked program gives each member that
// it could be a twin with a marker in its name. The mapping carries the twin as it does the member.

import type { Node, Property, Type } from "../compiler/compiler.js";
import type { Direction } from "../model/shape.js";
import type { Lens } from "./classify.js";
import type { Comments } from "./comments/comments.js";
import { append, lazily, memoize, nameOf, type Context } from "./context.js";
import { markerNamed, twinName } from "./marked/markers.js";
import { MarkedProgram } from "./marked/program.js";
import { insertBefore, MarkedText, startOf, type Insertion } from "./marked/text.js";

export interface Origin {
  /** The member that the property was made from, where that is proved. */
  source?: Node | undefined;
  /** Tagged members that it may have been made from, where nothing is proved. */
  suspects?: Node[];
}

function packageOf(node: Node): string | undefined {
  return /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(node.getSourceFile().fileName)?.[1];
}

export class Namesakes {
  constructor(
    readonly context: Context,
    readonly comments: Comments,
    readonly lensFor: (direction: Direction) => Lens,
  ) {}

  /** `holderIn` gives the object type that has the property, which these mappings made. */
  originOf(
    property: Property,
    holderIn: (program: MarkedProgram) => Type | undefined,
    mappings: readonly Node[],
    direction: Direction,
  ): Origin {
    const { hides, hasTags, isCommented } = this.comments;
    const namesakes = this.#members().get(property.origin()?.name ?? property.name) ?? [];
    if (!namesakes.some(direction === "result" ? hides : isCommented)) return {};

    const program = this.#programFor(direction);
    const holder = holderIn(program);
    const found = (holder ? program.compiler.propertiesOf(holder) : [])
      .map((twin) => markerNamed(twin.name))
      .flatMap((marker) => (marker?.role === "of" ? (this.#twinned()[marker.index] as Node) : []))
      .filter((member) => namesakes.includes(member));
    if (found.length === 1) return { source: found[0] };
    const likely = found[0]
      ? found
      : namesakes.filter((each) => this.#mayUnwrap(mappings, each, property));
    return { suspects: likely.filter(direction === "result" ? hides : hasTags) };
  }

  /** Whether the mappings may have taken the member's type apart, as a column's, and lost its marker. */
  #mayUnwrap(mappings: readonly Node[], member: Node, property: Property): boolean {
    const { context } = this;
    const { typeAt, symbolOf, partsOf, TypeFlags } = context.compiler;
    const own = context.membersOf(property.type());
    const wrappers = context
      .membersOf(typeAt(member.name as Node))
      .filter((type) => !own.includes(type))
      .flatMap((type) => (type.flags & TypeFlags.Intersection ? partsOf(type) : type))
      .flatMap((type) => (type.flags & TypeFlags.Object && symbolOf(type)?.declarations) || [])
      .filter((each) => context.isGeneric(each) && !context.isStandard(each));
    // A package can only take apart its own types.
    const packages = mappings.filter((each) => context.ownerOf(each) === "package").map(packageOf);
    return wrappers.some((each) => packages.length === 0 || packages.includes(packageOf(each)));
  }

  /** The user's members by name, but for the plain values in object literals that have no comment. */
  readonly #members = lazily(() => {
    const { context, comments } = this;
    const isMember = (node: Node): boolean =>
      context.is(node, "PropertySignature", "PropertyDeclaration") ||
      (context.is(node, "PropertyAssignment", "ShorthandPropertyAssignment") &&
        (context.is(node.initializer, "CallExpression") || comments.isCommented(node)));
    const members = new Map<string | undefined, Node[]>();
    for (const node of context.usersNodes(/:/, isMember)) append(members, nameOf(node), node);
    members.delete(undefined);
    return members;
  });

  /** The twin of a member with no comment shows that a property was not made from one with tags. */
  readonly #twinned = lazily((): Node[] => {
    const { hasTags, isCommented } = this.comments;
    const groups = [...this.#members().values()];
    return groups.flatMap((all) => (all.some(hasTags) ? all : all.filter(isCommented)));
  });

  readonly #twinOf = (member: Node, index: number): Insertion => {
    const { type, initializer, name, parent } = member;
    const textOf = (node: Node): string => node.getSourceFile().text.slice(startOf(node), node.end);
    const key = JSON.stringify(twinName(nameOf(member) ?? "", index));
    const twin = this.context.is(parent, "ObjectLiteralExpression")
      ? `${key}: ${textOf(initializer ?? (name as Node))}, `
      : `${key}?: ${type ? textOf(type) : "unknown"}; `;
    return insertBefore(member, twin);
  };

  readonly #text = lazily(() => new MarkedText(this.context, this.#twinned().map(this.#twinOf)));

  readonly #programFor = memoize(
    (direction: Direction) => new MarkedProgram(this.lensFor(direction), this.#text()),
  );
}
