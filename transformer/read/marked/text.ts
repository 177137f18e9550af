// Writes markers into the text of a program.

import type { Compiler, Node, SourceFile } from "../../compiler/compiler.js";
import { forEachDescendant } from "../../compiler/syntax.js";
import { append, nameOf, type Context } from "../context.js";
import { MARKERS_FILE, PICK_PREFIX, SHARED, wrappingFor, type Style } from "./markers.js";

export interface Tagged {
  /** What has the comment: an alias, a member, a variable, or a type node. */
  declaration: Node;
  /** Its type, or its value where it has no annotation. */
  target: Node;
  isValue?: boolean;
  /** Whether its target cannot be read apart from a use of it. */
  isGeneric?: boolean;
}

export interface Insertion {
  file: SourceFile;
  position: number;
  text: string;
  /** Its turn among those at one position. */
  rank: number;
}

export function startOf(node: Node): number {
  return node.getStart(node.getSourceFile());
}

export function insertBefore(node: Node, text: string, rank = 0): Insertion {
  return { file: node.getSourceFile(), position: startOf(node), text, rank };
}

export class MarkedText {
  readonly compiler: Compiler;
  readonly #insertions = new Map<SourceFile, Insertion[]>();

  /** `declarations` are those that the insertions need. */
  constructor(context: Context, insertions: readonly Insertion[], declarations = "") {
    // `Pick` would drop the keys that are markers, so the user's are turned into one that keeps them.
    const isPick = (node: Node): boolean =>
      context.is(node, "Identifier") &&
      node.text === "Pick" &&
      context.compiler.declarationsAt(node).some(context.isStandard);
    const picks = context.usersNodes(/\bPick\s*</, isPick);
    const all = [...insertions, ...picks.map((node) => insertBefore(node, PICK_PREFIX, Infinity))];
    all.sort((a, b) => a.position - b.position || a.rank - b.rank);
    for (const each of all) append(this.#insertions, each.file, each);

    const root = context.compiler.root.replaceAll("\\", "/");
    const texts = new Map([[`${root}/${MARKERS_FILE}`, SHARED + declarations]]);
    for (const [{ fileName, text }, own] of this.#insertions) {
      const pieces = own.map(
        (each, index) => text.slice(own[index - 1]?.position ?? 0, each.position) + each.text,
      );
      texts.set(fileName, pieces.join("") + text.slice(own.at(-1)?.position));
    }
    this.compiler = context.compiler.withTexts(texts);
  }

  /** The same node in the marked text. */
  nodeFor(node: Node): Node | undefined {
    const file = node.getSourceFile();
    const insertions = this.#insertions.get(file) ?? [];
    const moved = (offset: number): number =>
      insertions.reduce(
        (sum, each) => sum + (each.position <= offset ? each.text.length : 0),
        offset,
      );
    const [first, last] = [moved(startOf(node)), moved(node.end - 1)];
    let found: Node | undefined;
    forEachDescendant(this.compiler.sourceFile(file.fileName) as Node, (each) => {
      const covers = each.pos <= first && last < each.end;
      if (covers && each.kind === node.kind) found = each;
      return covers;
    });
    return found;
  }
}

/** Puts a marker around the type of each tagged declaration. */
export function markTagged(context: Context, tagged: readonly Tagged[], style: Style): MarkedText {
  const insertions: Insertion[] = [];
  const declarations = tagged.map(({ declaration, target, isValue, isGeneric }, index) => {
    const { before, after, declarations } = wrappingFor(index, style, isValue, isGeneric);
    const isShorthand = context.is(target.parent, "ShorthandPropertyAssignment");
    const key = isShorthand ? `${nameOf(target.parent)}:` : "";
    // Where several meet, the outer one opens first and closes last.
    const size = target.end - startOf(target) + (declaration.pos < target.pos ? 0.5 : 0);
    const opening = insertBefore(target, `${key} ${before}`, 1 / size);
    insertions.push(opening, { ...opening, position: target.end, text: after, rank: -1 / size });
    return declarations;
  });
  return new MarkedText(context, insertions, declarations.join("\n"));
}
