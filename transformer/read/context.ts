import path from "node:path";
import picomatch from "picomatch";
import type ts from "typescript";
import {
  membersOf,
  type Compiler,
  type Node,
  type SourceFile,
  type Type,
} from "../compiler/compiler.js";
import type { Options } from "../model/options.js";
import type { Site } from "../model/problems.js";

export type Owner = "user" | "package" | "standard library";

/** What every part of `read/` shares, for the life of one program. */
export class Context {
  /** The files whose declarations went into some schema. */
  filesRead = new Set<string>();
  readonly #owners = new Map<SourceFile, Owner>();
  readonly #generic = new Map<Node, boolean>();
  readonly #ids: Map<unknown, number>;
  readonly #isExternal: ((path: string) => boolean) | undefined;

  /** The context of a program's variant numbers things as that of the `original` does. */
  constructor(
    readonly compiler: Compiler,
    readonly options: Options,
    original?: Context,
  ) {
    this.#ids = original ? original.#ids : new Map();
    // A folder stands for all that is in it, as in a tsconfig.
    const globs = options.external
      .map(path.posix.normalize)
      .flatMap((glob) => [glob, path.posix.join(glob, "**")]);
    this.#isExternal = globs.length > 0 ? picomatch(globs, { dot: true }) : undefined;
  }

  withFullTypes(): Context {
    if (this.options.types === "full") return this;
    const full = new Context(this.compiler, { ...this.options, types: "full" }, this);
    full.filesRead = this.filesRead;
    return full;
  }

  isInstalled(fileName: string): boolean {
    return this.relative(fileName).split("/").includes("node_modules");
  }

  /** In `node_modules`, or generated code that the option `external` lists. */
  isForeignFile(fileName: string): boolean {
    return this.isInstalled(fileName) || this.#isExternal?.(this.relative(fileName)) === true;
  }

  /** The user's own files whose text matches. */
  usersFiles(pattern: RegExp): SourceFile[] {
    return this.compiler.filesMatching((name) => (this.isForeignFile(name) ? undefined : pattern));
  }

  ownerOf(node: Node): Owner {
    const file = node.getSourceFile();
    let owner = this.#owners.get(file);
    if (!owner) {
      if (this.compiler.isDefaultLibrary(file)) owner = "standard library";
      else owner = this.isForeignFile(file.fileName) ? "package" : "user";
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

  /** Whether its file begins by saying that it is generated, as an ORM's client does. */
  isGenerated(node: Node): boolean {
    return /^\s*\/[/*].*\bgenerated\b/i.test(node.getSourceFile().text.slice(0, 300));
  }

  /** A number for anything, by which to build keys. */
  idOf(thing: unknown): number {
    if (!this.#ids.has(thing)) this.#ids.set(thing, this.#ids.size);
    return this.#ids.get(thing) as number;
  }

  membersOf(type: Type): readonly Type[] {
    return membersOf(this.compiler, type);
  }

  /** The interface, class or alias that gives a type's declaration its name. */
  declaringNameOf(declaration: Node): Node | undefined {
    const { InterfaceDeclaration, ClassDeclaration, TypeAliasDeclaration } =
      this.compiler.SyntaxKind;
    if (declaration.kind === InterfaceDeclaration || declaration.kind === ClassDeclaration)
      return declaration;
    const { parent } = declaration;
    const isAlias =
      parent?.kind === TypeAliasDeclaration ||
      (parent && parent.getSourceFile().text.startsWith("@typedef", parent.pos));
    return isAlias ? parent : undefined;
  }

  /** By name alone, so it may say yes where one is shadowed. */
  mentions(node: Node, parameters: readonly Node[]): boolean {
    const { Identifier } = this.compiler.SyntaxKind;
    const names = parameters.map(nameOf);
    const isMention = (each: Node): boolean | undefined =>
      each.kind === Identifier
        ? names.includes((each as ts.Identifier).text)
        : each.forEachChild(isMention);
    return names.length > 0 && isMention(node) === true;
  }

  /** Whether what a node means depends on type arguments. */
  readonly isGeneric = (node: Node): boolean => {
    const parameters: Node[] = [];
    for (let outer: Node | undefined = node; outer; outer = outer.parent) {
      // What it infers is declared somewhere in its condition.
      if (outer !== node && outer.kind === this.compiler.SyntaxKind.ConditionalType) return true;
      const { typeParameters, typeParameter } = outer as ts.SignatureDeclaration &
        Partial<Pick<ts.MappedTypeNode, "typeParameter">>;
      if (typeParameters) parameters.push(...typeParameters);
      if (typeParameter) parameters.push(typeParameter);
    }
    if (parameters.length === 0) return false;
    const isGeneric = this.#generic.get(node) ?? this.mentions(node, parameters);
    this.#generic.set(node, isGeneric);
    return isGeneric;
  };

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
    const known = values.get(key);
    if (known !== undefined || values.has(key)) return known as Value;
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}

export function lazily<Value>(compute: () => Value): () => Value {
  const once = memoize<void, Value>(compute);
  return () => once();
}
