// What was written for each member of one object type.

import type { Node, Property, Type } from "../../compiler/compiler.js";
import type { Reader } from "../reader.js";
import { fits } from "./match.js";
import {
  intersect,
  NO_SCOPE,
  through,
  uncertain,
  type Leaf,
  type Reading,
  type Scope,
} from "./readings.js";
import { typeNodeOf } from "./syntax.js";

/** For one property. A helper that takes longer is trying branches that do not apply. */
const MAX_MAPPING_STEPS = 1000;

export class WrittenObject {
  #scopes: Map<Node, Scope[]> | undefined;
  #lenders: Leaf[] | undefined;

  constructor(
    readonly reader: Reader,
    /** The type's own declarations, each with the type arguments that were written for it. */
    readonly leaves: readonly Leaf[],
  ) {}

  /** Whether a mapped type may have given it another type than the one at its declaration. */
  isReshaped({ declarations }: Property, inLibrary: boolean): boolean {
    if (declarations.length === 0) return true;
    const { members } = this.reader.syntax;
    const isOwn = ({ parent }: Node): boolean => this.leaves.some(({ node }) => node === parent);
    if (inLibrary || declarations.every(isOwn)) return false;
    return this.#allLenders().some((each) => members.reshapes(each));
  }

  property(property: Property, types: readonly Type[], inLibrary: boolean): Reading[] {
    const { declarations } = property;
    let declared: Reading[] = [];
    for (const each of declarations) declared = intersect(declared, this.#at(each));
    if (!this.isReshaped(property, inLibrary)) return declared;

    const origin = declarations.length === 0 ? property.origin() : undefined;
    const mapped = this.#throughMappings(property, origin?.name);
    const views = types.map(this.reader.classify).filter(({ kind }) => kind !== "undefined");
    const explains = (readings: Reading[]): boolean =>
      views.every((view) => view.kind === "null" || readings.some((each) => fits(each, view)));
    const isCertain = mapped.every(
      ({ isUncertain, leaves }) => !isUncertain && leaves.every(({ kind }) => kind !== "opaque"),
    );
    if (isCertain && explains(mapped)) return mapped;
    const renamed = origin?.declarations.flatMap((each) => through(each, this.#at(each))) ?? [];
    const source = [...declared, ...renamed];
    return explains(source) || mapped.length === 0 ? source : mapped;
  }

  index(declaration: Node | undefined): Reading[] {
    if (declaration) return this.#at(declaration);
    const { members } = this.reader.syntax;
    const own = members.unnamedValuesOf(this.leaves);
    return own.length > 0 ? own : members.unnamedValuesOf(this.#allLenders());
  }

  #throughMappings({ name, declarations }: Property, origin: string | undefined): Reading[] {
    const { syntax } = this.reader;
    const find = (): Reading[][] => syntax.members.sidesAt(this.leaves, { name, origin });
    const sides = syntax.together(find, MAX_MAPPING_STEPS);
    // Of several sides that rename the same key, any may be the one that gave this name.
    const isGuess = sides.length > 1 && (origin ?? name) !== name;
    const readings = isGuess ? sides.flat().map(uncertain) : sides.reduce(intersect, []);
    // The property's own comment is read apart.
    return readings.map((reading) => ({
      ...reading,
      aliases: reading.aliases.filter((alias) => !declarations.includes(alias)),
    }));
  }

  #at(declaration: Node): Reading[] {
    const { syntax } = this.reader;
    const node = typeNodeOf(declaration);
    if (!node) return [];
    const scopes = this.#scopesOf(declaration.parent);
    if (scopes.length === 1) return syntax.readingsOf({ node, scope: scopes[0] as Scope });
    return scopes.flatMap((scope) => syntax.readingsOf({ node, scope })).map(uncertain);
  }

  /** The type arguments with which an interface or a literal takes part in this type. */
  #scopesOf(holder: Node): Scope[] {
    const { leaves } = this;
    if (leaves.length === 1 && leaves[0]?.node === holder) return [leaves[0].scope];
    const known = (this.#scopes ??= new Map<Node, Scope[]>()).get(holder);
    if (known) return known;
    const holds = (leaf: Leaf): boolean =>
      leaf.kind === "object" && leaf.declarations.includes(holder);
    const holders = (leaves.some(holds) ? leaves : this.#allLenders()).filter(holds);
    const scopes =
      holders.length > 0 ? [...new Set(holders.map(({ scope }) => scope))] : [NO_SCOPE];
    this.#scopes.set(holder, scopes);
    return scopes;
  }

  #allLenders(): Leaf[] {
    return (this.#lenders ??= this.reader.syntax.members.lendersOf(this.leaves));
  }
}
