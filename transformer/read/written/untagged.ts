// `Partial`, `Pick` and most helpers of that kind leave each value under its own key. What they make
// has just the tags that each property was declared with, so it needs no marked program, which is a
// second checker. This proves that of a type's syntax. Whatever it does not know is left to that program.

import type { Node } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { memoize, nameOf } from "../context.js";
import type { Walker } from "./walker.js";

/** Whether no tag reaches a type or its elements, and each of its keys has those of its declaration. */
export type IsUntagged = (type: Node | undefined) => boolean;

const PASSES_ON = [
  "MappedType",
  "IndexedAccessType",
  "ConditionalType",
  "UnionType",
  "ParenthesizedType",
  "TypeReference",
  "TypeAliasDeclaration",
  "TypeParameter",
  "UndefinedKeyword",
] as const;

/** As a return type, a thenable or an MCP result stands for the value in this member. */
const isWrapped = (member: Node): boolean =>
  /^(?:then|structuredContent)$/.test(nameOf(member) ?? "");

export function createIsUntagged(walker: Walker): IsUntagged {
  const { context, comments, derivations, referencedBy } = walker;
  const { FirstKeyword, LastKeyword } = context.compiler.SyntaxKind;
  const nameAt = (node: Node | undefined): string | undefined => node && referencedName(node)?.text;

  function mappingAround(node: Node): Node | undefined {
    let outer: Node | undefined = node.parent;
    while (outer && !context.is(outer, "MappedType")) outer = outer.parent;
    return outer;
  }

  /** Whether it is the `T[K]` of `[K in keyof T]`, or of `[K in Keys]` where `Keys extends keyof T`. */
  function isOwnValue({ objectType, indexType }: Node, key: Node | undefined): boolean {
    if (!key?.constraint || nameAt(indexType) !== nameOf(key)) return false;
    const keys = referencedBy(key.constraint)[0]?.constraint ?? key.constraint;
    const source = context.is(keys, "TypeOperator") && !keys.type?.typeArguments && keys.type;
    const [own] = objectType && !objectType.typeArguments ? referencedBy(objectType) : [];
    return Boolean(source && own && own === referencedBy(source)[0]);
  }

  /** All that its value may be made of. An `undefined` stands for what cannot be told. */
  const partsOf = memoize((node: Node): readonly (Node | undefined)[] => {
    if (comments.hasTags(node) || derivations.at(node)) return [undefined];

    if (!context.isStandard(node) && node.members?.some(isWrapped)) return [undefined];
    const isKeyword = node.kind >= FirstKeyword && node.kind <= LastKeyword;
    if (isKeyword || context.is(node, "LiteralType", "TypeLiteral", "EnumDeclaration")) return [];
    if (context.is(node, "InterfaceDeclaration", "ClassDeclaration"))
      return node.heritageClauses?.flatMap(({ types }) => types) ?? [];
    if (context.is(node, "TypeAliasDeclaration", "ParenthesizedType", "TypeOperator"))
      return [node.type];
    if (context.is(node, "UnionType", "IntersectionType")) return node.types ?? [];
    if (context.is(node, "ConditionalType")) return [node.trueType, node.falseType];
    if (context.is(node, "MappedType")) return node.nameType ? [undefined] : [node.type];
    if (context.is(node, "TypeParameter") && node.parent.typeParameters)
      return [node.default ?? node.defaultType ?? []].flat();
    if (node.objectType && isOwnValue(node, mappingAround(node)?.typeParameter))
      return referencedBy(node.objectType);
    if (!context.is(node, "TypeReference", "ExpressionWithTypeArguments"))
      return [node.elementType];
    const [first, ...others] = referencedBy(node);
    // In a mapped type, any other type parameter brings in a value from elsewhere.
    if (context.is(first, "TypeParameter") && mappingAround(node)) return [undefined];
    return [first, ...others, ...(node.typeArguments ?? [])];
  });

  /** All that it leads to, unless some of that cannot be told. */
  function closureOf(start: Node | undefined): Node[] | undefined {
    const nodes = new Set([start]);
    for (const node of nodes) {
      if (!node) return undefined;
      for (const part of partsOf(node)) nodes.add(part);
    }
    return [...nodes] as Node[];
  }

  /** Whether a mapped type has no value of its own to give, which could take a tagged one's place. */
  const passesValuesOn = memoize((mapping: Node) =>
    closureOf(mapping)?.every(
      (node) => context.is(node, ...PASSES_ON) || context.is(node.literal, "NullKeyword"),
    ),
  );

  /** The commonest type of all is read plainly as it is, and needs no proof. */
  function isBareObject(type: Node): boolean {
    const [declaration] = type.typeName && !type.typeArguments ? referencedBy(type) : [];
    return declaration?.members !== undefined && !declaration.heritageClauses;
  }

  return (type) => {
    if (!type || isBareObject(type) || context.isGeneric(type)) return false;
    const nodes = closureOf(type);
    return nodes?.every((each) => !context.is(each, "MappedType") || passesValuesOn(each)) === true;
  };
}
