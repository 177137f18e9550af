// What was written for the members of one object type.

import type ts from "typescript";
import type { IndexSignature, Node, Property } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { nameOf, type Context } from "../context.js";
import {
  computed,
  intersect,
  NO_MAPPER,
  operandsOf,
  type Constituent,
  type Mapper,
  type Operand,
  type TypeSyntax,
} from "./constituent.js";

export type Walk = (syntax: TypeSyntax) => Constituent[];

/** For a mapped type that passes values on as `Pick` and `Partial` do, the type that it takes them from. */
export function passedOnBy({ compiler }: Context, node: Node): Node | undefined {
  const { SyntaxKind } = compiler;
  const { typeParameter, nameType, type } = node as ts.MappedTypeNode;
  if (node.kind !== SyntaxKind.MappedType || nameType) return undefined;
  if (type?.kind !== SyntaxKind.IndexedAccessType) return undefined;
  // It may put tags of its own on them.
  if (node.getSourceFile().text.slice(node.pos, node.end).includes("@")) return undefined;
  const { objectType, indexType } = type as ts.IndexedAccessTypeNode;
  const key = indexType.kind === SyntaxKind.TypeReference && referencedName(indexType);
  if (!key || (key as ts.Identifier).text !== nameOf(typeParameter)) return undefined;

  // Only over `keyof`, or a parameter that extends it, do the properties keep their declarations.
  let keys = typeParameter.constraint as Node;
  if (keys.kind === SyntaxKind.TypeReference) {
    const [declaration] = compiler.declarationsAt(referencedName(keys) as Node);
    keys = (declaration as ts.TypeParameterDeclaration | undefined)?.constraint ?? keys;
  }
  return (keys as ts.TypeOperatorNode).operator === SyntaxKind.KeyOfKeyword
    ? objectType
    : undefined;
}

/** The declarations that an object's members come from, through bases and such mapped types. */
interface Holders {
  /** Interfaces, classes and literals, with each way in which they were instantiated. */
  declared: Map<Node, Set<Mapper>>;
  /** Mapped types that make values of their own. */
  mapped: Operand[];
  /** For an interface that extends an array. */
  lists: Operand[];
  isComputed: boolean;
}

export class WrittenMembers {
  #found: Holders | undefined;

  constructor(
    readonly context: Context,
    readonly walk: Walk,
    /** The type's own declarations, each with the type arguments that were written for it. */
    readonly operands: readonly Operand[],
  ) {}

  get lists(): readonly Operand[] {
    return this.#holders.lists;
  }

  /** The mapper of a member that the type declares itself, which nothing can have changed. */
  #directMapperOf({ parent }: Node): Mapper | undefined {
    const holder = this.operands[0];
    return this.operands.length === 1 && holder?.node === parent ? holder.mapper : undefined;
  }

  /** `sources` stand in for the declarations of a property that has none. */
  ofProperty(
    { declarations }: Pick<Property, "declarations">,
    sources: readonly Node[] = [],
  ): Constituent[] {
    const [first] = declarations;
    const direct = first && declarations.length === 1 && this.#directMapperOf(first);
    if (direct) return this.#annotation(first, direct);

    const { declared, mapped, isComputed } = this.#holders;
    const found = declarations.map(({ parent }) => [...(declared.get(parent) ?? [])]);
    const constant = found.every((mappers) => mappers.length === 0) && this.#constantValue();
    if (constant) return constant;
    const sides = [...declarations, ...sources].map((declaration, index) =>
      this.#annotation(declaration, found[index]?.[0] ?? NO_MAPPER),
    );
    const written = sides.length > 0 ? sides.reduce(intersect) : [];
    const isPlain =
      first && !isComputed && mapped.length === 0 && found.every(({ length }) => length === 1);
    return isPlain ? written : this.#computed(written);
  }

  ofIndexValue({ declaration }: IndexSignature): Constituent[] {
    if (declaration) return this.ofProperty({ declarations: [declaration] });
    const signatures = this.#indexSignatures();
    const hints = signatures.flatMap(({ node, mapper }) => this.#annotation(node, mapper));
    return (signatures.length === 0 && this.#constantValue()) || this.#computed(hints);
  }

  ofIndexKey({ declaration }: IndexSignature): Constituent[] {
    const { declared, mapped } = this.#holders;
    if (declaration) {
      const [key] = (declaration as ts.IndexSignatureDeclaration).parameters;
      const mapper = declared.get(declaration.parent)?.values().next().value;
      return this.#annotation(key as Node, mapper ?? NO_MAPPER);
    }
    const isPlain = this.#indexSignatures().length === 0 && this.#constantValue();
    return isPlain ? this.keysOf(mapped[0] as Operand) : this.#computed([]);
  }

  /** What a mapped type takes its keys from. */
  keysOf({ node, mapper }: TypeSyntax): Constituent[] {
    const { typeParameter, nameType } = node as Partial<ts.MappedTypeNode>;
    const keys = !nameType && typeParameter?.constraint;
    return keys ? this.walk({ node: keys, mapper }) : computed();
  }

  /** Whether the only values that it can have are a mapped type's, whatever the key. */
  get isRecord(): boolean {
    const { mapped, isComputed } = this.#holders;
    const { type, typeParameter } = (mapped[0]?.node ?? {}) as Partial<ts.MappedTypeNode>;
    if (isComputed || mapped.length !== 1 || !type || !typeParameter) return false;
    return !this.context.mentions(type, [typeParameter]);
  }

  #constantValue(): Constituent[] | false {
    const [holder] = this.#holders.mapped;
    return holder !== undefined && this.isRecord && this.#annotation(holder.node, holder.mapper);
  }

  #computed(hints: readonly Constituent[]): Constituent[] {
    const made = this.#holders.mapped.flatMap(({ node, mapper }) => this.#annotation(node, mapper));
    return computed([...hints, ...made]);
  }

  #annotation(declaration: Node, mapper: Mapper): Constituent[] {
    const node = this.context.compiler.typeNodeOf(declaration);
    return node ? this.walk({ node, mapper }) : computed();
  }

  #indexSignatures(): TypeSyntax[] {
    const { IndexSignature } = this.context.compiler.SyntaxKind;
    return [...this.#holders.declared].flatMap(([holder, [mapper = NO_MAPPER]]) =>
      [...((holder as ts.TypeLiteralNode).members ?? [])]
        .filter(({ kind }) => kind === IndexSignature)
        .map((node) => ({ node, mapper })),
    );
  }

  get #holders(): Holders {
    if (this.#found) return this.#found;
    const { SyntaxKind } = this.context.compiler;
    const isComputed = this.operands.length === 0;
    const holders: Holders = { declared: new Map(), mapped: [], lists: [], isComputed };
    // Until it is whole, a base that looks into this type finds nothing to trust.
    this.#found = { ...holders, isComputed: true };
    const pending = [...this.operands];
    const follow = (node: Node, mapper: Mapper): void =>
      void pending.push(...operandsOf(this.walk({ node, mapper })));

    for (const operand of pending) {
      const { node, mapper } = operand;
      if (operand.kind === "list") holders.lists.push(operand);
      holders.isComputed ||= operand.kind === "computed";
      if (operand.kind !== "object") continue;
      const source = passedOnBy(this.context, node);
      if (source) follow(source, mapper);
      else if (node.kind === SyntaxKind.MappedType) holders.mapped.push(operand);
      else
        for (const declaration of operand.declarations) {
          const mappers = holders.declared.get(declaration) ?? new Set();
          if (mappers.has(mapper)) continue;
          holders.declared.set(declaration, mappers.add(mapper));
          for (const clause of (declaration as ts.InterfaceDeclaration).heritageClauses ?? [])
            if (clause.token === SyntaxKind.ExtendsKeyword)
              for (const base of clause.types) follow(base, mapper);
        }
    }
    return (this.#found = holders);
  }
}

/** Each of a type's declarations, with the type arguments that these operands give it. */
export function instantiate(declarations: readonly Node[], written: readonly Operand[]): Operand[] {
  const operands: Operand[] = [];
  for (const node of new Set(declarations)) {
    const mappers = new Set<Mapper>();
    for (const each of written)
      if (each.kind === "object" && each.declarations.includes(node)) mappers.add(each.mapper);
    for (const mapper of mappers.size > 0 ? mappers : [NO_MAPPER])
      operands.push({ node, mapper, kind: "object", declarations: [node] });
  }
  return operands;
}
