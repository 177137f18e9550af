// Writes markers into the text of a program.

import type { Compiler, Node, SourceFile } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import type ts from "typescript";
import { nameOf, type Context } from "../context.js";
import { MARKERS_FILE, PICK_PREFIX, SHARED, wrappingFor, type Style } from "./markers.js";

export interface Tagged {
  /** What has the comment: an alias, a member, a variable, or a type node. */
  declaration: Node;
  /** Its type, or its value where it has no annotation. */
  target: Node;
  isValue: boolean;
  /** Whether its target cannot be read apart from a use of it. */
  isGeneric: boolean;
}

export interface Insertion {
  file: SourceFile;
  position: number;
  text: string;
  /** Its turn among those at one position. */
  rank: number;
}

export interface MarkedText {
  compiler: Compiler;
  /** In the order of each file's text. */
  insertions: ReadonlyMap<SourceFile, Insertion[]>;
  tagged: readonly Tagged[];
  style?: Style;
}

export function startOf(node: Node): number {
  return node.getStart(node.getSourceFile());
}

/** `Pick` would drop the keys that are markers, so the user's are turned into one that keeps them. */
function picksIn(context: Context): Insertion[] {
  const { SyntaxKind, declarationsAt } = context.compiler;
  const picks: Insertion[] = [];
  for (const file of context.usersFiles(/\bPick\s*</))
    forEachDescendant(file, (node) => {
      const isPick =
        node.kind === SyntaxKind.Identifier &&
        (node as ts.Identifier).text === "Pick" &&
        declarationsAt(node).some((each) => context.ownerOf(each) === "standard library");
      if (isPick) picks.push({ file, position: startOf(node), text: PICK_PREFIX, rank: Infinity });
      return true;
    });
  return picks;
}

/** `declarations` are those that the insertions need. */
export function markText(
  context: Context,
  all: readonly Insertion[],
  declarations = "",
): MarkedText {
  const insertions = new Map<SourceFile, Insertion[]>();
  for (const each of [...all, ...picksIn(context)]) {
    if (!insertions.has(each.file)) insertions.set(each.file, []);
    insertions.get(each.file)?.push(each);
  }
  const root = context.compiler.root.replaceAll("\\", "/");
  const texts = new Map([[`${root}/${MARKERS_FILE}`, SHARED + declarations]]);
  for (const [{ fileName, text }, own] of insertions) {
    own.sort((a, b) => a.position - b.position || a.rank - b.rank);
    const pieces = own.map(
      (each, index) => text.slice(own[index - 1]?.position ?? 0, each.position) + each.text,
    );
    texts.set(fileName, pieces.join("") + text.slice(own.at(-1)?.position));
  }
  return { compiler: context.compiler.withTexts(texts), insertions, tagged: [] };
}

/** Puts a marker around the type of each tagged declaration. */
export function markTagged(context: Context, tagged: readonly Tagged[], style: Style): MarkedText {
  const { ShorthandPropertyAssignment } = context.compiler.SyntaxKind;
  const insertions: Insertion[] = [];
  const declarations = tagged.map(({ declaration, target, isValue, isGeneric }, index) => {
    const { before, after, declarations } = wrappingFor(index, isValue, isGeneric, style);
    const file = target.getSourceFile();
    const start = startOf(target);
    const key =
      target.parent.kind === ShorthandPropertyAssignment ? `${nameOf(target.parent)}:` : "";
    // Where several meet, the outer one opens first and closes last.
    const size = target.end - start + (declaration.pos < target.pos ? 0.5 : 0);
    insertions.push(
      { file, position: start, text: `${key} ${before}`, rank: 1 / size },
      { file, position: target.end, text: after, rank: -1 / size },
    );
    return declarations;
  });
  return { ...markText(context, insertions, declarations.join("\n")), tagged, style };
}
