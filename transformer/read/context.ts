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
import { forEachDescendant } from "../compiler/syntax.js";
import { mapEach } from "../model/map-each.js";
import type { Options } from "../model/options.js";
import type { Site } from "../model/problems.js";

type Kind = keyof typeof ts.SyntaxKind;
/** It tells the type checker that a node is there, and nothing of one that fails the test. */
type Known = Node & { readonly isKnown: true };
export type Owner = "user" | "package" | "standard library";

/** What every part of `read/` shares, for the life of one program. */
export class Context {
  /** The files whose declarations went into some schema. */
  filesRead = new Set<string>();
  readonly #owners = new Map<SourceFile, Owner>();
  readonly #kindNames: string[] = [];
  readonly #ids: Map<unknown, number>;
  readonly #isExternal: ((path: string) => boolean) | undefined;

  /** The context of a program's variant numbers things as that of the `original` does. */
  constructor(
    readonly compiler: Compiler,
    readonly options: Options,
    original?: Context,
  ) {
    this.#ids = original ? original.#ids : new Map();
    // Some kinds have a second name, such as `FirstTypeNode`.
    for (const [name, kind] of Object.entries(compiler.SyntaxKind))
      if (typeof kind === "number" && !/^(?:First|Last)/.test(name)) this.#kindNames[kind] ??= name;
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

  /** In the user's own files whose text matches the pattern. */
  usersNodes(pattern: RegExp, isWanted: (node: Node) => unknown): Node[] {
    const files = this.compiler.filesMatching((name) =>
      this.isForeignFile(name) ? undefined : pattern,
    );
    const found: Node[] = [];
    for (const file of files)
      forEachDescendant(file, (node) => {
        if (isWanted(node)) found.push(node);
        return true;
      });
    return found;
  }

  /** Whether the node is there, and of one of these kinds. */
  is(node: Node | undefined, ...kinds: Kind[]): node is Known {
    return node !== undefined && kinds.includes(this.#kindNames[node.kind] as Kind);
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

  readonly isStandard = (node: Node): boolean => this.ownerOf(node) === "standard library";

  /** Whether the user cannot edit this, so that it is read as nearly as it can be. */
  isTolerated(node: Node): boolean {
    return this.ownerOf(node) !== "user" && this.options.types === "full";
  }

  /** As `isTolerated`, but not for the standard library, whose utility types the user applies. */
  readonly isInPackage = (node: Node): boolean =>
    this.ownerOf(node) === "package" && this.options.types === "full";

  /** Whether its file begins by saying that it is generated, as an ORM's client does. */
  isGenerated(node: Node): boolean {
    return /^\s*\/[/*].*\bgenerated\b/i.test(node.getSourceFile().text.slice(0, 300));
  }

  /** A number for anything, by which to build keys. */
  idOf(thing: unknown): number {
    if (!this.#ids.has(thing)) this.#ids.set(thing, this.#ids.size);
    return this.#ids.get(thing) as number;
  }

  keyOf(things: readonly unknown[]): string {
    return mapEach(things, (each) => this.idOf(each)).join();
  }

  membersOf(type: Type): readonly Type[] {
    return membersOf(this.compiler, type);
  }

  /** Whether some member of the type has one of these flags. */
  has(type: Type, flags: number): boolean {
    return this.membersOf(type).some((each) => each.flags & flags);
  }

  /** The members of a property's type, less `undefined`. */
  valuesOf(type: Type, name: string): readonly Type[] {
    const property = this.compiler.propertyOf(type, name);
    const members = property ? this.membersOf(property.type()) : [];
    return members.filter(({ flags }) => !(flags & this.compiler.TypeFlags.Undefined));
  }

  /** The interface, class or alias that gives a type's declaration its name. */
  declaringNameOf(declaration: Node): Node | undefined {
    const { parent } = declaration;
    if (this.is(declaration, "InterfaceDeclaration", "ClassDeclaration")) return declaration;
    const isTypedef = parent?.getSourceFile().text.startsWith("@typedef", parent.pos);
    return isTypedef || this.is(parent, "TypeAliasDeclaration") ? parent : undefined;
  }

  /** By name alone, so it may say yes where one is shadowed. */
  mentions(node: Node, parameters: readonly Node[]): boolean {
    const names = mapEach(parameters, nameOf);
    const isMention = (each: Node): boolean | undefined =>
      this.is(each, "Identifier") ? names.includes(each.text) : each.forEachChild(isMention);
    return isMention(node) === true;
  }

  /** Whether it is a mapped type whose values are the same whatever the key. */
  readonly isRecord = memoize(({ type, typeParameter }: Node) =>
    Boolean(type && typeParameter && !this.mentions(type, [typeParameter])),
  );

  /** Whether what a node means depends on type arguments. */
  readonly isGeneric = memoize((node: Node): boolean => {
    const { ConditionalType } = this.compiler.SyntaxKind;
    const parameters: Node[] = [];
    for (let outer = node; outer; outer = outer.parent) {
      // What it infers is declared somewhere in its condition.
      if (outer !== node && outer.kind === ConditionalType) return true;
      if (outer.typeParameters) parameters.push(...outer.typeParameters);
      if (outer.typeParameter) parameters.push(outer.typeParameter);
    }
    return parameters.length > 0 && this.mentions(node, parameters);
  });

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

export function nameOf(node: Node): string | undefined {
  return node.name?.text;
}

/** A declaration's name, or else all of the node. */
export function siteOf(node: Node): Site {
  const file = node.getSourceFile();
  const named = node.name ?? node;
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

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)?.push(item);
}
