// What was written for the keys of an object or a list.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { memoize, nameOf } from "../context.js";
import {
  leavesOf,
  literalsOf,
  MAX_READINGS,
  through,
  withKey,
  type Key,
  type Leaf,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";
import type { Syntax } from "./syntax.js";

function declarationsOf(each: Leaf): readonly Node[] {
  return each.kind === "object" ? each.declarations : [];
}

/** Index signatures are the members that have no name. */
function membersByName(holder: Node): Map<string | undefined, Node[]> {
  const { members, properties } = holder as Partial<ts.TypeLiteralNode> &
    Partial<Pick<ts.ObjectLiteralExpression, "properties">>;
  const byName = new Map<string | undefined, Node[]>();
  for (const member of members ?? properties ?? [])
    byName.set(nameOf(member), [...(byName.get(nameOf(member)) ?? []), member]);
  return byName;
}

export class Members {
  readonly #kinds: typeof ts.SyntaxKind;
  readonly #byName = memoize(membersByName);

  constructor(readonly syntax: Syntax) {
    this.#kinds = syntax.context.compiler.SyntaxKind;
  }

  /** These leaves, and those that lend them properties: bases, and a mapped type's arguments. */
  lendersOf(leaves: readonly Leaf[]): Leaf[] {
    return this.#reachable(leaves, (each) =>
      this.#isMapped(each)
        ? [...each.scope.values()]
        : this.basesOf(declarationsOf(each), each.scope),
    );
  }

  /** What an interface or a class extends, and what an object literal spreads. */
  basesOf(declarations: readonly Node[], scope: Scope): Written[] {
    return declarations.flatMap((declaration) => {
      const { heritageClauses = [] } = declaration as ts.InterfaceDeclaration;
      const { properties = [] } = declaration as ts.ObjectLiteralExpression;
      const spreads = properties.filter(({ kind }) => kind === this.#kinds.SpreadAssignment);
      const bases = heritageClauses.flatMap((clause) => [...clause.types]);
      return [...bases, ...spreads].map((node) => ({ node, scope }));
    });
  }

  /** A mapped type's keys in their order, if they were written as literals. */
  keysOf(each: Leaf): string[] | undefined {
    const isPlain = this.#isMapped(each) && !(each.node as ts.MappedTypeNode).nameType;
    return isPlain ? literalsOf(this.#constraintOf(each)) : undefined;
  }

  /** The keys that can be told from the syntax, inherited ones too. A renamed key has its old name. */
  namesOf(leaves: readonly Leaf[]): string[] {
    const holders = this.#reachable(leaves, (each) =>
      this.basesOf(declarationsOf(each), each.scope),
    );
    const names = holders.flatMap((each) =>
      this.#isMapped(each)
        ? this.#constraintOf(each).flatMap((reading) => literalsOf([reading]) ?? [])
        : declarationsOf(each).flatMap((holder) => [...this.#byName(holder).keys()]),
    );
    return names.filter((name) => name !== undefined);
  }

  /** Whether it is a mapped type that does more than pass keys and values on, as `Pick` does. */
  reshapes(each: Leaf): boolean {
    const { type, nameType } = each.node as ts.MappedTypeNode;
    if (!this.#isMapped(each) || !type) return false;
    const { objectType, indexType } = type as Partial<ts.IndexedAccessTypeNode>;
    const passesOn = [objectType, indexType].every(
      (part) => part?.kind === this.#kinds.TypeReference,
    );
    return nameType !== undefined || !passesOn;
  }

  /** What was written for one key, as `Order["count"]` finds it. */
  valuesAt(leaves: readonly Leaf[], key: Key): Reading[] {
    const declares = (each: Leaf): boolean => this.#named(each, key.name).length > 0;
    const holders = this.#reachable(leaves, (each) =>
      declares(each) ? [] : this.basesOf(declarationsOf(each), each.scope),
    );
    const named = holders.flatMap((each) => {
      const element = each.kind === "list" && each.elements[Number(key.name)];
      if (element) return this.syntax.readingsOf(element);
      return this.#named(each, key.name).flatMap((member) =>
        through(member, this.syntax.values.declaredBy(member, each.scope)),
      );
    });
    return named.length > 0 ? named : this.unnamedValuesOf(holders, key);
  }

  /** The same for each side of an intersection that has anything to say of it. */
  sidesAt(sides: readonly Leaf[], key: Key): Reading[][] {
    return this.#reachable(sides, () => [])
      .map((side) => this.valuesAt([side], key))
      .filter((readings) =>
        leavesOf(readings).some(({ kind }) => kind !== "opaque" && kind !== "other"),
      );
  }

  /** What was written for the keys that have no declaration, as in `Record<Shift, Percent>`. */
  unnamedValuesOf(leaves: readonly Leaf[], key?: Key): Reading[] {
    const { syntax } = this;
    return leaves.flatMap((each) => {
      if (each.kind === "list")
        return each.elements.flatMap((element) => syntax.readingsOf(element));
      if (this.#isMapped(each)) return this.#mappedValues(each, key);
      return this.#named(each, undefined)
        .filter((member) => member.kind === this.#kinds.IndexSignature)
        .flatMap((index) => syntax.typeOf(index, each.scope));
    });
  }

  #mappedValues(mapped: Leaf, key: Key | undefined): Reading[] {
    const { node, scope } = mapped;
    const { typeParameter, nameType } = node as ts.MappedTypeNode;
    if (!key) return this.syntax.typeOf(node, scope);
    if (!this.#mayMap(mapped, key)) return [];
    const source = nameType ? { ...key, name: key.origin ?? key.name } : key;
    return this.syntax.typeOf(node, withKey(scope, typeParameter, source));
  }

  #constraintOf({ node, scope }: Leaf): Reading[] {
    const { constraint } = (node as ts.MappedTypeNode).typeParameter;
    return constraint ? this.syntax.readingsOf({ node: constraint, scope }) : [];
  }

  #mayMap(mapped: Leaf, { name, origin }: Key): boolean {
    const keys = leavesOf(this.#constraintOf(mapped));
    const names = keys.flatMap((each) => (each.kind === "literal" ? String(each.value) : []));
    const isOpen = keys.some(({ kind }) => ["string", "number", "template"].includes(kind));
    const isUnknown = names.length === 0 && keys.some(({ kind }) => kind === "opaque");
    return isOpen || isUnknown || names.includes(name) || names.includes(origin ?? name);
  }

  #isMapped({ kind, node }: Leaf): boolean {
    return kind === "object" && node.kind === this.#kinds.MappedType;
  }

  #named(each: Leaf, name: string | undefined): Node[] {
    return declarationsOf(each).flatMap((holder) => this.#byName(holder).get(name) ?? []);
  }

  #reachable(leaves: readonly Leaf[], sourcesOf: (each: Leaf) => Written[]): Leaf[] {
    const found = new Map<number, Leaf>();
    const add = (each: Leaf): void => {
      const key = this.syntax.keys.ofLeaf(each);
      if (!found.has(key)) found.set(key, each);
    };
    leaves.forEach(add);
    this.syntax.together(() => {
      for (const each of found.values()) {
        if (each.kind !== "object" || found.size > MAX_READINGS) continue;
        for (const source of sourcesOf(each)) leavesOf(this.syntax.readingsOf(source)).forEach(add);
      }
    });
    return [...found.values()];
  }
}
