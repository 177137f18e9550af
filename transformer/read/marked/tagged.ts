// Finds the declarations whose tags must follow their types, and where to put each one's marker.

import type { Node, SourceFile } from "../../compiler/compiler.js";
import { forEachDescendant, isInJavaScript } from "../../compiler/syntax.js";
import { HIDING_NAMES, RULE_NAMES } from "../../model/tags.js";
import { nameOf, type Context } from "../context.js";
import { isPublic } from "../instances.js";
import type { Namesakes } from "../namesakes.js";
import type { Derivation } from "../written/derivations.js";
import { initializerOf } from "../written/sources.js";
import type { Walker } from "../written/walker.js";
import type { MarkedProgram } from "./program.js";
import type { Tagged } from "./text.js";

/** In the user's own files a misspelt tag counts, and so does one that a property inherits. */
const ANY_TAG = /[\s*/(]@[A-Za-z]+(?![\w/])|\bextends\b/;
const ENFORCED_TAG = new RegExp(
  `@(?:TJS-)?(?:${RULE_NAMES.join("|")}|hidden|(?:as)?[tT]ype integer)\\b`,
);
const HIDING_TAG = new RegExp(`@(?:${HIDING_NAMES.join("|")})\\b`);

/** All that an input or an output must heed. */
export function findTagged(walker: Walker, namesakes: Namesakes): Tagged[] {
  const { context, comments } = walker;
  const files = context.compiler.filesMatching((name) =>
    context.isForeignFile(name) ? ENFORCED_TAG : ANY_TAG,
  );
  return [...findIn(files, comments.hasTags, walker, namesakes), ...findDerived(walker)];
}

/**
 * A package's hiding tags are mostly meant for a documentation generator, so they hide the key that
 * they stand on, and are followed no further.
 */
function uninstalledFiles(context: Context, pattern: RegExp): SourceFile[] {
  return context.compiler.filesMatching((name) =>
    context.isInstalled(name) ? undefined : pattern,
  );
}

/** All that a result must heed. */
export function findHiding(walker: Walker, namesakes: Namesakes): Tagged[] {
  if (uninstalledFiles(walker.context, HIDING_TAG).length === 0) return [];
  const files = uninstalledFiles(walker.context, new RegExp(`${HIDING_TAG.source}|\\bextends\\b`));
  return findIn(files, walker.comments.hides, walker, namesakes);
}

/** A type that is derived from a schema is followed as a tagged one is. */
function findDerived({ context, derivations }: Walker): Tagged[] {
  const search = (pattern: RegExp, isIndexed: boolean): Node[] =>
    context.usersNodes(
      pattern,
      (node) => Boolean(node.objectType) === isIndexed && derivations.at(node),
    );
  const direct = search(/\btypeof\b|(?:nfer|In|Out|put|TypeOf)</, false);
  // Asking about every indexed type is costly, so a project without schemas is spared most of it.
  const indexed = search(direct[0] ? /\[\s*(?:["']|number)/ : /\btypeof [\w.]+\)?\[["']/, true);
  return [...direct, ...indexed].map((node) => ({ declaration: node, target: node }));
}

/** With the derived types that a codec may encode in a result. An object is known by its properties. */
export function findHidingAndCodecs(walker: Walker, namesakes: Namesakes): Tagged[] {
  const { context, derivations, classify } = walker;
  const { typeAt, symbolOf } = context.compiler;
  const encoded = findDerived(walker).filter(({ declaration }) => {
    const { schema, types } = derivations.at(declaration) as Derivation;
    if (types.every((type) => classify(type).kind === "object")) return false;
    const input = derivations.standardOf(schema, "types", "input");
    return symbolOf(typeAt(schema))?.name.endsWith("Codec") || !derivations.areSame(input, types);
  });
  return [...findHiding(walker, namesakes), ...encoded];
}

function findIn(
  files: readonly SourceFile[],
  isTagged: (node: Node) => boolean,
  walker: Walker,
  namesakes: Namesakes,
): Tagged[] {
  const { context, comments } = walker;
  // TypeScript 7 has JavaScript's declarations both in their comments and in the tree.
  const found = new Map<string, Tagged>();
  const unmarked = new Set<Node>();

  function sourcesOf(node: Node): readonly Node[] {
    const name = node.name?.text;
    if (name !== undefined && context.is(node, "PropertySignature", "PropertyDeclaration")) {
      // It is no key of any input or result, so `@private` there hides nothing that is made of it.
      if (!isPublic(context, node) && !comments.constrains(node)) return [];
      return walker.commentsOf({ name, declarations: [node] }).filter(isTagged);
    }
    if (!isTagged(node)) return [];
    // In a package, @hidden on a helper type is meant for a documentation generator.
    const isHelper = node.typeParameters && context.ownerOf(node) !== "user";
    return isHelper && !comments.constrains(node) ? [] : [node];
  }

  for (const file of files)
    forEachDescendant(file, (node) => {
      const sources = sourcesOf(node);
      const place = sources.length > 0 && placeOf(walker, node);
      if (place === undefined) unmarked.add(node);
      if (!place) return true;
      sources.forEach((declaration, index) => {
        const isGeneric = isInJavaScript(file) || index > 0 || context.isGeneric(place.target);
        const key = `${file.fileName} ${node.pos} ${node.end} ${place.target.end} ${index}`;
        found.set(key, { ...place, declaration, isGeneric });
      });
      return true;
    });
  return [...found.values(), ...(unmarked.size > 0 ? findPicks(context, namesakes, unmarked) : [])];
}

/** Where a commented node takes its marker, if anywhere. */
function placeOf(
  { context, comments }: Walker,
  node: Node,
): Omit<Tagged, "declaration"> | undefined {
  const { TypeFlags, typeNodeOf, typeAt, listOf } = context.compiler;
  if (comments.before(node)) {
    const isRest = context.is(node, "RestType") || node.dotDotDotToken !== undefined;
    const isWrapper = isRest || context.is(node, "NamedTupleMember", "OptionalType");
    const inner = (isWrapper && node.type) || node;
    return { target: (isRest && inner.elementType) || inner };
  }
  if (!context.is(node, "IndexSignature") && (node.parameters || !node.name)) return undefined;
  const annotation = typeNodeOf(node);
  if (annotation) {
    // What JavaScript declares tag by tag has no text that could be wrapped.
    const text = node.getSourceFile().text.slice(annotation.pos, annotation.end);
    return /^\s*@/.test(text) ? undefined : { target: annotation };
  }

  const value = initializerOf(context, node);
  if (!node.name || !value || context.is(node, "EnumMember")) return undefined;
  // A call would take other values out of the context that gives them their types.
  const type = typeAt(node.name);
  const list = listOf(type);
  const { String, Number, BooleanLiteral, Null, Undefined } = TypeFlags;
  const scalar = String | Number | BooleanLiteral | Null | Undefined;
  const isMarkable = list
    ? !list.flags
    : context.membersOf(type).every(({ flags }) => flags & scalar);
  return isMarkable ? { target: value, isValue: true } : undefined;
}

/** A member whose value takes no marker, such as an ORM's column, is marked where it is picked: `Row["id"]`. */
function findPicks(context: Context, namesakes: Namesakes, unmarked: ReadonlySet<Node>): Tagged[] {
  const { propertyOf, typeAt } = context.compiler;
  const names = new Set([...unmarked].flatMap((node) => nameOf(node) ?? []));
  const keyOf = (node: Node): string => node.indexType?.literal?.text ?? "";
  const isPick = (node: Node): unknown => node.objectType && names.has(keyOf(node));
  return context.usersNodes(/\[\s*["']/, isPick).flatMap((target) => {
    const object = target.objectType as Node;
    const property = propertyOf(typeAt(object), keyOf(target));
    const counterpart = (program: MarkedProgram) => program.membersAt(object)?.[0];
    const isOrphan = property?.declarations.length === 0;
    const source = isOrphan && namesakes.originOf(property, counterpart, [], "input").source;
    return (source ? [source] : (property?.declarations ?? []))
      .filter((declaration) => unmarked.has(declaration))
      .map((declaration) => ({ declaration, target, isGeneric: true }));
  });
}
