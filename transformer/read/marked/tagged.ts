// Finds the declarations whose tags must follow their types, and writes markers around those types.

import type ts from "typescript";
import type { Node, SourceFile } from "../../compiler/compiler.js";
import { forEachDescendant, isInJavaScript } from "../../compiler/syntax.js";
import { HIDING_NAMES, RULE_NAMES } from "../../model/tags.js";
import type { Comments } from "../comments/comments.js";
import { nameNodeOf, nameOf, type Context } from "../context.js";
import { isPublic } from "../instances.js";
import type { Namesakes } from "../namesakes.js";
import type { Derivation } from "../written/derivations.js";
import type { Walker } from "../written/walker.js";
import type { MarkedProgram } from "./program.js";
import type { Tagged } from "./text.js";

/** In the user's own files a misspelt tag counts, and so does one that a property inherits. */
const ANY_TAG = /[\s*/(]@[A-Za-z]+(?![\w/])|\bextends\b/;
const ENFORCED_TAG = new RegExp(
  `@(?:TJS-)?(?:${RULE_NAMES.join("|")}|hidden|(?:as)?[tT]ype integer)\\b`,
);
const HIDING_TAG = new RegExp(`@(?:${HIDING_NAMES.join("|")})\\b`);

function targetOf(
  context: Context,
  comments: Comments,
  node: Node,
): Omit<Tagged, "declaration" | "isGeneric"> | undefined {
  const { SyntaxKind, TypeFlags, typeNodeOf } = context.compiler;
  const { type, initializer, dotDotDotToken } = node as ts.ParameterDeclaration;
  if (comments.before(node)) {
    const isRest = node.kind === SyntaxKind.RestType || dotDotDotToken !== undefined;
    const isWrapper =
      isRest || node.kind === SyntaxKind.NamedTupleMember || node.kind === SyntaxKind.OptionalType;
    const inner = isWrapper ? (type as Node) : node;
    return { target: (isRest && (inner as ts.ArrayTypeNode).elementType) || inner, isValue: false };
  }
  const isFunction =
    node.kind !== SyntaxKind.IndexSignature && (node as ts.SignatureDeclaration).parameters;
  const name = nameNodeOf(node);
  if (isFunction || !(name || node.kind === SyntaxKind.IndexSignature)) return undefined;
  const annotation = typeNodeOf(node);
  // What JavaScript declares tag by tag has no text that could be wrapped.
  if (annotation)
    return /^\s*@/.test(node.getSourceFile().text.slice(annotation.pos, annotation.end))
      ? undefined
      : { target: annotation, isValue: false };

  const value = node.kind === SyntaxKind.ShorthandPropertyAssignment ? name : initializer;
  if (!name || !value || node.kind === SyntaxKind.EnumMember) return undefined;
  // A call would take other values out of the context that gives them their types.
  const own = context.compiler.typeAt(name);
  const list = context.compiler.listOf(own);
  const { String, Number, BooleanLiteral, Null, Undefined } = TypeFlags;
  const isMarkable = list
    ? !list.flags
    : context
        .membersOf(own)
        .every(({ flags }) => flags & (String | Number | BooleanLiteral | Null | Undefined));
  return isMarkable ? { target: value, isValue: true } : undefined;
}

/** A member whose value takes no marker, such as an ORM's column, is marked where it is picked: `Row["id"]`. */
function findPicks(context: Context, namesakes: Namesakes, unmarked: ReadonlySet<Node>): Tagged[] {
  const { compiler } = context;
  const names = new Set([...unmarked].map(nameOf));
  const picks: Tagged[] = [];
  for (const file of context.usersFiles(/\[\s*["']/)) {
    forEachDescendant(file, (target) => {
      if (target.kind !== compiler.SyntaxKind.IndexedAccessType) return true;
      const { objectType, indexType } = target as ts.IndexedAccessTypeNode;
      const name = ((indexType as ts.LiteralTypeNode).literal as ts.StringLiteral | undefined)
        ?.text;
      const property =
        name && names.has(name) && compiler.propertyOf(compiler.typeAt(objectType), name);
      if (!property) return true;
      const holder = {
        mappings: [],
        counterpart: (program: MarkedProgram) => program.membersAt(objectType)?.[0],
      };
      const isOrphan = property.declarations.length === 0;
      const source = isOrphan && namesakes.originOf(property, holder, "input").source;
      for (const declaration of source ? [source] : property.declarations)
        if (unmarked.has(declaration))
          picks.push({ declaration, target, isValue: false, isGeneric: true });
      return true;
    });
  }
  return picks;
}

/** A type that is derived from a schema is followed as a tagged one is. */
function findDerived({ context, derivations }: Walker): Tagged[] {
  const found: Tagged[] = [];
  function search(pattern: RegExp, isIndexed: boolean): void {
    for (const file of context.usersFiles(pattern))
      forEachDescendant(file, (node) => {
        const isWanted =
          (node.kind === context.compiler.SyntaxKind.IndexedAccessType) === isIndexed;
        if (isWanted && derivations.at(node))
          found.push({ declaration: node, target: node, isValue: false, isGeneric: false });
        return true;
      });
  }
  search(/\btypeof\b|(?:nfer|put|TypeOf)</, false);
  // Asking about every indexed type is costly, so a project without schemas is spared most of it.
  search(found.length > 0 ? /\[\s*(?:["']|number)/ : /\btypeof [\w.]+\)?\[["']/, true);
  return found;
}

/** The derived types that a codec may encode in a result. An object is known by its properties. */
export function findEncoded(walker: Walker): Tagged[] {
  const { context, derivations, classify } = walker;
  const { typeAt, symbolOf } = context.compiler;
  return findDerived(walker).filter(({ declaration }) => {
    const { schema, types } = derivations.at(declaration) as Derivation;
    if (types.every((type) => classify(type).kind === "object")) return false;
    const input = derivations.standardOf(typeAt(schema), "types", "input");
    return symbolOf(typeAt(schema))?.name.endsWith("Codec") || !derivations.areSame(input, types);
  });
}

/** All that an input or an output must heed. */
export function findTagged(walker: Walker, namesakes: Namesakes): Tagged[] {
  const { context, comments } = walker;
  const files = context.compiler.filesMatching((name) =>
    context.isForeignFile(name) ? ENFORCED_TAG : ANY_TAG,
  );
  return [...findIn(files, comments.hasTags, walker, namesakes), ...findDerived(walker)];
}

/**
 * All that a result must heed. A package's hiding tags are mostly meant for a documentation
 * generator, so they hide the key that they stand on, and are followed no further.
 */
export function findHiding(walker: Walker, namesakes: Namesakes): Tagged[] {
  const { context, comments } = walker;
  const matching = (pattern: RegExp): SourceFile[] =>
    context.compiler.filesMatching((name) => (context.isInstalled(name) ? undefined : pattern));
  if (matching(HIDING_TAG).length === 0) return [];
  const files = matching(new RegExp(`${HIDING_TAG.source}|\\bextends\\b`));
  return findIn(files, comments.hides, walker, namesakes);
}

function findIn(
  files: readonly SourceFile[],
  isTagged: (node: Node) => boolean,
  { context, comments, commentsOf }: Walker,
  namesakes: Namesakes,
): Tagged[] {
  const { PropertySignature, PropertyDeclaration } = context.compiler.SyntaxKind;
  // TypeScript 7 has JavaScript's declarations both in their comments and in the tree.
  const found = new Map<string, Tagged>();
  const unmarked = new Set<Node>();

  function sourcesOf(node: Node): readonly Node[] {
    const name =
      node.kind === PropertySignature || node.kind === PropertyDeclaration
        ? nameOf(node)
        : undefined;
    // It is no key of any input or result, so `@private` there hides nothing that is made of it.
    if (name !== undefined && !isPublic(context, node) && !comments.constrains(node)) return [];
    const mayInherit =
      name !== undefined && (node.parent as ts.InterfaceDeclaration).heritageClauses;
    if (mayInherit) return commentsOf({ name, declarations: [node] }).filter(isTagged);
    if (!isTagged(node)) return [];
    // In a package, @hidden on a helper type is meant for a documentation generator.
    const isHelper =
      (node as ts.TypeAliasDeclaration).typeParameters && context.ownerOf(node) !== "user";
    return isHelper && !comments.constrains(node) ? [] : [node];
  }

  for (const file of files) {
    forEachDescendant(file, (node) => {
      for (const [index, declaration] of sourcesOf(node).entries()) {
        const place = targetOf(context, comments, node);
        if (!place) {
          unmarked.add(node);
          break;
        }
        const isGeneric = isInJavaScript(file) || index > 0 || context.isGeneric(place.target);
        found.set(`${file.fileName} ${node.pos} ${node.end} ${place.target.end} ${index}`, {
          declaration,
          ...place,
          isGeneric,
        });
      }
      return true;
    });
  }
  return [...found.values(), ...(unmarked.size > 0 ? findPicks(context, namesakes, unmarked) : [])];
}
