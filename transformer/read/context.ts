import path from "node:path";
import type ts from "typescript";
import type { Compiler, Node, SourceFile } from "../compiler/compiler.js";
import type { Options } from "../model/options.js";
import type { Site } from "../model/problems.js";

export type Owner = "user" | "package" | "standard library";

/** What every part of `read/` shares, for the life of one program. */
export class Context {
  /** The files whose declarations went into some schema. */
  readonly filesRead = new Set<string>();
  readonly #owners = new Map<SourceFile, Owner>();
  readonly #ids = new Map<Node, number>();

  constructor(
    readonly compiler: Compiler,
    readonly options: Options,
  ) {}

  ownerOf(node: Node): Owner {
    const file = node.getSourceFile();
    let owner = this.#owners.get(file);
    if (!owner) {
      const inPackage = this.relative(file.fileName).split("/").includes("node_modules");
      owner = this.compiler.isDefaultLibrary(file)
        ? "standard library"
        : inPackage
          ? "package"
          : "user";
      this.#owners.set(file, owner);
      if (owner !== "standard library") this.filesRead.add(file.fileName);
    }
    return owner;
  }

  /** Whether the user cannot edit this, so that it is read as nearly as it can be. */
  isTolerated(node: Node): boolean {
    return this.ownerOf(node) !== "user" && this.options.types === "full";
  }

  /** As `isTolerated`, but not for the standard library, whose utility types the user applies. */
  isInPackage(node: Node): boolean {
    return this.ownerOf(node) === "package" && this.options.types === "full";
  }

  idOf(node: Node): number {
    if (!this.#ids.has(node)) this.#ids.set(node, this.#ids.size);
    return this.#ids.get(node) as number;
  }

  /** As the compiler prints a location. */
  describe(node: Node): string {
    const file = node.getSourceFile();
    const { line, character } = file.getLineAndCharacterOfPosition(siteOf(node).start);
    return `${this.relative(file.fileName)}(${line + 1},${character + 1})`;
  }

  relative(fileName: string): string {
    return path.relative(this.compiler.root, fileName).replaceAll(path.sep, "/");
  }
}

export function nameNodeOf(node: Node): Node | undefined {
  return (node as ts.NamedDeclaration).name;
}

export function nameOf(node: Node): string | undefined {
  return (nameNodeOf(node) as ts.Identifier | undefined)?.text;
}

/** A declaration's name, or else all of the node. */
export function siteOf(node: Node): Site {
  const file = node.getSourceFile();
  const named = nameNodeOf(node) ?? node;
  return { file: file.fileName, start: named.getStart(file), end: named.end };
}

export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = compute(key)));
    return value as Value;
  };
}
