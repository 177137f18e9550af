// A tree as the TypeScript type of its wire form. The type comes in pieces, which are made only
// when they are asked for, so that one layout can leave the large ones out.

import type { ToolDescriptor } from "../base/descriptor.js";
import { isNever, isOptional, leavesOf } from "../schema/node.js";
import type { ListNode, Literal, NamedNode, Node, ObjectNode } from "../schema/node.js";
import { commentLines, keyText, literalText, typeName } from "./text.js";

/** What a signature is made from. A catalog's tool is one. */
export interface Signed {
  readonly name: string;
  readonly descriptor: () => ToolDescriptor;
  readonly input: () => Node;
  readonly result: () => Node | undefined;
}

/** An object's key, a union's member or a tuple's element. */
export interface Entry {
  readonly pieces: readonly Piece[];
  readonly comment?: readonly string[];
  readonly isRequired?: boolean;
}

export interface Group {
  readonly kind: "object" | "union" | "tuple";
  /** Made from its path. It stands for the group where that is left out. */
  readonly name: string;
  readonly entries: () => Entry[];
}

export type Piece = string | Group | NamedNode;

/** A longer one is a group of its own, so that it can be left out. */
const SHORT_LITERAL = 80;

/** The node that this one only wraps. */
function wrappedBy(node: Node): Node | undefined {
  if ("inner" in node) return node.inner;
  return "wire" in node ? node.wire : undefined;
}

/** A node's prose, and as JSDoc tags what its type cannot say. */
export function commentOf(outermost: Node): string[] {
  const tags = new Set<string>();
  let description: unknown;
  for (let node: Node | undefined = outermost; node; node = wrappedBy(node)) {
    const { rules = [], notes = {} } = node;
    description ??= notes.description;
    for (const { name, value } of rules) {
      if (value === true) tags.add(`@${name}`);
      else tags.add(`@${name} ${name === "pattern" ? value.source : value}`);
    }
    if (notes.default !== undefined) tags.add(`@default ${JSON.stringify(notes.default)}`);
    if (notes.deprecated) tags.add("@deprecated");
  }
  return [typeof description === "string" ? description : "", ...tags].flatMap(commentLines);
}

function unionOf(name: string, members: () => Piece[][]): Group {
  function entries(): Entry[] {
    // Members that are the same one word, such as two strings with different rules, are one type.
    const identityOf = (pieces: Piece[]): unknown => (pieces.length === 1 ? pieces[0] : pieces);
    const distinct = new Map(members().map((pieces) => [identityOf(pieces), pieces]));
    return [...distinct.values()].map((pieces) => ({ pieces }));
  }
  return { kind: "union", name, entries };
}

function literalPieces(values: Literal[], name: string): Piece[] {
  const [first = "never", second] = values.slice(0, 2).map(literalText);
  if (second === undefined && first.length <= SHORT_LITERAL) return [first];
  return [unionOf(name, () => values.map((value) => [literalText(value)]))];
}

/** For a type that `[]` or `?` follows. */
function enclosed(pieces: Piece[]): Piece[] {
  const last = pieces.at(-1)!;
  const isUnion = typeof last === "string" ? last.startsWith(" | ") : last.kind === "union";
  return isUnion ? ["(", ...pieces, ")"] : pieces;
}

function isScalar(node: Node): boolean {
  const scalars = ["string", "number", "boolean", "null", "literal"];
  return leavesOf(node).every((leaf) => scalars.includes((wrappedBy(leaf) ?? leaf).kind));
}

function indexSignature(node: ObjectNode, fields: Node[], name: string): Entry[] {
  const { rest, patterns = [], keys } = node;
  const extras = patterns.map(([, value]) => value).concat(rest ?? []);
  const values = extras.filter((value) => !isNever(value));
  if (values.length === 0) return [];
  // TypeScript holds named keys to the index signature too, so that must allow their types.
  if (!fields.every(isScalar) || values.some(({ kind }) => kind === "unknown"))
    return [{ pieces: ["[key: string]: unknown"] }];
  const members = [...values, ...fields];
  const value = piecesOf(members.length > 1 ? { kind: "union", members } : members[0]!, name);
  if (fields.some(isOptional)) value.push(" | undefined");
  const isListed =
    keys?.kind === "literal" && [...keys.values].every((key) => typeof key === "string");
  if (!isListed || fields.length > 0) return [{ pieces: ["[key: string]: ", ...value] }];
  return [{ pieces: ["[key in ", ...piecesOf(keys, `${name}Key`), "]?: ", ...value] }];
}

function objectEntries(node: ObjectNode, name: string): Entry[] {
  const published = [...node.fields].filter(([, field]) => !isNever(field));
  const entries = published.map(([key, field]): Entry => {
    const isRequired = !isOptional(field);
    const label = `${keyText(key)}${isRequired ? "" : "?"}: `;
    const pieces = [label, ...piecesOf(field, typeName(name, key))];
    return { pieces, comment: commentOf(field), isRequired };
  });
  const fields = published.map(([, field]) => field);
  return [...entries, ...indexSignature(node, fields, `${name}Value`)];
}

function arrayOf(item: Node, name: string): Piece[] {
  return [...enclosed(piecesOf(item, name)), "[]"];
}

function tupleEntries({ head, rest, tail }: ListNode, name: string): Entry[] {
  const element = (item: Node): Piece[] => {
    const pieces = piecesOf(item, `${name}Item`);
    return isOptional(item) ? [...enclosed(pieces), "?"] : pieces;
  };
  const spread = rest ? [["...", ...arrayOf(rest, `${name}Item`)]] : [];
  return [...head.map(element), ...spread, ...tail.map(element)].map((pieces) => ({ pieces }));
}

export function piecesOf(node: Node, name: string): Piece[] {
  switch (node.kind) {
    case "string":
    case "number":
    case "boolean":
    case "null":
    case "unknown":
    case "never":
      return [node.kind];
    case "opaque":
      return ["unknown"];
    case "conversion":
    case "foreign":
    case "optional":
      return piecesOf(wrappedBy(node)!, name);
    case "nullable":
      return [...piecesOf(node.inner, name), " | null"];
    case "literal":
      return literalPieces([...node.values], name);
    case "union":
      if (node.members.length === 0) return ["never"];
      return [unionOf(name, () => node.members.map((each, at) => piecesOf(each, name + (at + 1))))];
    case "object":
      return [{ kind: "object", name, entries: () => objectEntries(node, name) }];
    case "list":
      if (node.rest && node.head.length + node.tail.length === 0) return arrayOf(node.rest, name);
      return [{ kind: "tuple", name, entries: () => tupleEntries(node, name) }];
    case "named":
      return [node];
  }
}

/** A result that may be absent is a reply with no content. */
export function resultPieces(result: Node, name: string): Piece[] {
  if (!isOptional(result)) return piecesOf(result, name);
  return isNever(result) ? ["void"] : [...piecesOf(result, name), " | void"];
}
