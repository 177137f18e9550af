// The wire types of a set of tools, as a whole `.d.ts`.

import { createNamer } from "../schema/json-schema.js";
import type { NamedNode } from "../schema/node.js";
import { normalized } from "../schema/reading/normalized.js";
import { commentOf, piecesOf, resultPieces, type Piece, type Signed } from "./pieces.js";
import { commentLines, keyText, typeName } from "./text.js";

const INDENT = "  ";

function commentText(lines: readonly string[], indent: string): string {
  if (lines.length === 0) return "";
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  const body = lines.map((line) => `${indent} * ${line}`.trimEnd());
  return `${indent}/**\n${body.join("\n")}\n${indent} */\n`;
}

/** Declares one type, and the named types that it refers to. */
function declare(name: string, root: Piece[], nameFor: (node: NamedNode) => string): string[] {
  const named = new Map<NamedNode["target"], string>();

  function write(piece: Piece, indent: string): string {
    if (typeof piece === "string") return piece;
    switch (piece.kind) {
      case "named":
        if (!named.has(piece.target)) named.set(piece.target, nameFor(piece));
        return named.get(piece.target)!;
      case "union":
      case "tuple": {
        const types = piece.entries().map(({ pieces }) => writeAll(pieces, indent));
        return piece.kind === "union" ? types.join(" | ") : `[${types.join(", ")}]`;
      }
      case "object": {
        const inner = indent + INDENT;
        const lines = piece.entries().map(({ pieces, comment = [] }) => {
          return `${commentText(comment, inner)}${inner}${writeAll(pieces, inner)};\n`;
        });
        return lines.length === 0 ? "{}" : `{\n${lines.join("")}${indent}}`;
      }
    }
  }

  function writeAll(pieces: readonly Piece[], indent: string): string {
    return pieces.map((piece) => write(piece, indent)).join("");
  }

  const declarations = [`export type ${name} = ${writeAll(root, "")};`];
  // Writing one named type may add others to the map.
  for (const [target, alias] of named) {
    const comment = commentText(commentOf(target()), "");
    const type = writeAll(piecesOf(target(), alias), "");
    declarations.push(`${comment}export type ${alias} = ${type};`);
  }
  return declarations;
}

export function declarationsOf(tools: Iterable<Signed>): string {
  const uniqueType = createNamer();
  uniqueType("Tools");
  const uniqueKey = createNamer();
  const members: string[] = [];
  const declarations: string[][] = [];

  for (const tool of tools) {
    const input = uniqueType(typeName(tool.name, "Input"));
    const result = uniqueType(typeName(tool.name, "Result"));
    const returned = tool.result();
    const nameFor = ({ name }: NamedNode): string => uniqueType(typeName(tool.name, name));
    declarations.push(
      declare(input, piecesOf(normalized(tool.input()), input), nameFor),
      declare(result, returned ? resultPieces(normalized(returned), result) : ["unknown"], nameFor),
    );
    const comment = commentText(commentLines(tool.descriptor().description ?? ""), INDENT);
    const key = keyText(uniqueKey(tool.name));
    members.push(`${comment}${INDENT}${key}: { input: ${input}; result: ${result} };\n`);
  }

  const index = `/** Each tool's arguments and result, as JSON carries them. */
export interface Tools {\n${members.join("")}}`;
  return `${[index, ...declarations.flat()].join("\n\n")}\n`;
}
