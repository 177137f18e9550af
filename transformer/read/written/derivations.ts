// A type such as `z.infer<typeof Page>` is derived from a schema, and holds none of its checks.

import type ts from "typescript";
import type { Node, Property, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { memoize, nameNodeOf, type Context } from "../context.js";

export interface Derivation {
  /** The name of the schema, where the type or the schema is declared. */
  schema: Node;
  /** The members of the derived type. */
  types: readonly Type[];
  /** It is the type of the whole schema, and not of a part. */
  isWhole: boolean;
}

export class Derivations {
  constructor(readonly context: Context) {}

  /** The members of the type at this path below a Standard Schema's `~standard`. */
  standardOf(schema: Type, ...path: string[]): readonly Type[] {
    const { propertyOf, TypeFlags } = this.context.compiler;
    let types: readonly Type[] = [schema];
    for (const name of ["~standard", ...path]) {
      const property = types[0] && propertyOf(types[0], name);
      const members = property ? this.context.membersOf(property.type()) : [];
      types = members.filter(({ flags }) => !(flags & TypeFlags.Undefined));
    }
    return types;
  }

  #isSchema(value: Node): boolean {
    const { typeAt, propertyOf, TypeFlags } = this.context.compiler;
    const type = typeAt(value);
    const isObject = type.flags & (TypeFlags.Object | TypeFlags.Intersection);
    return Boolean(isObject && propertyOf(type, "~standard"));
  }

  /** Whether each of these is one of those, and the other way round. */
  areSame(these: readonly Type[], those: readonly Type[]): boolean {
    const { isAssignable, propertiesOf, TypeFlags } = this.context.compiler;
    const keysOf = (type: Type): string =>
      propertiesOf(type)
        .map(({ name, declarations }) => `${name} ${this.context.idOf(declarations[0])}`)
        .sort()
        .join();
    const isSame = (a: Type, b: Type): boolean =>
      a === b || (isAssignable(a, b) && isAssignable(b, a) && keysOf(a) === keysOf(b));
    const isIn = (all: readonly Type[]) => (type: Type) =>
      type.flags & TypeFlags.Undefined || all.some((each) => isSame(type, each));
    return these.every(isIn(those)) && those.every(isIn(these));
  }

  /** Whether the schema can parse for a handler that takes these types. */
  describes(schema: Node, types: readonly Type[]): boolean {
    const { typeAt, isAssignable } = this.context.compiler;
    const output = this.standardOf(typeAt(schema), "types", "output");
    if (this.areSame(output, types)) return true;
    const isTaken = (each: Type): boolean => types.some((type) => isAssignable(each, type));
    return (
      output.every(isTaken) &&
      this.areSame(this.standardOf(typeAt(schema), "types", "input"), types)
    );
  }

  /** What a type node is derived from by itself, and not through other nodes. */
  at(node: Node): Derivation | undefined {
    const kinds = this.context.compiler.SyntaxKind;
    const { TypeQuery, IndexedAccessType } = kinds;
    const referenceKinds = [
      kinds.TypeReference,
      kinds.ExpressionWithTypeArguments,
      kinds.ImportType,
    ];
    const { typeArguments } = node as ts.TypeReferenceNode;
    const mayBe =
      node.kind === TypeQuery ||
      node.kind === IndexedAccessType ||
      (referenceKinds.includes(node.kind) &&
        typeArguments?.length === 1 &&
        (typeArguments[0]?.kind === TypeQuery || this.#isInfer(node)));
    return mayBe ? this.#at(node) : undefined;
  }

  /** A library's own helper, over any type that is a schema. */
  #isInfer(node: Node): boolean {
    const name = referencedName(node) as ts.Identifier | undefined;
    const argument = (node as ts.TypeReferenceNode).typeArguments?.[0] as Node;
    return (
      /^(?:infer|input|output|TypeOf|Infer(?:Input|Output))$/.test(name?.text ?? "") &&
      !this.context.isGeneric(argument) &&
      this.#isSchema(argument)
    );
  }

  readonly #at = memoize((node: Node): Derivation | undefined => {
    const schema = this.#schemaBehind(node);
    if (!schema) return undefined;
    const type = this.context.compiler.typeAt(node);
    // `typeof Page.shape.size` is a schema in its turn.
    if (this.standardOf(type).length > 0) return undefined;
    const types = this.context.membersOf(type);
    return { schema, types, isWhole: this.describes(schema, types) };
  });

  #schemaBehind(node: Node): Node | undefined {
    const { SyntaxKind, typeAt, propertyOf } = this.context.compiler;
    const { exprName, objectType, indexType, typeArguments } = node as ts.TypeQueryNode &
      Pick<ts.IndexedAccessTypeNode, "objectType" | "indexType">;

    // `typeof Page.infer`
    if (node.kind === SyntaxKind.TypeQuery) {
      const { left } = exprName as Partial<ts.QualifiedName>;
      return left && this.#isSchema(left) ? left : undefined;
    }
    // `(typeof Page)["_output"]`, and `Page["size"]`
    if (node.kind === SyntaxKind.IndexedAccessType) {
      const isParenthesized = objectType.kind === SyntaxKind.ParenthesizedType;
      const object = isParenthesized ? (objectType as ts.ParenthesizedTypeNode).type : objectType;
      const { exprName: queried } = object as Partial<ts.TypeQueryNode>;
      if (queried && this.#isSchema(queried)) return queried;
      const key = ((indexType as ts.LiteralTypeNode).literal as ts.StringLiteral | undefined)?.text;
      const property = key === undefined ? undefined : propertyOf(typeAt(object), key);
      return (property && this.schemaDeclaring(property)) ?? this.#throughAlias(object)?.schema;
    }
    // `z.infer<typeof Page>`, and `ReturnType<typeof Page.parse>`
    const query = typeArguments?.[0] as ts.TypeQueryNode;
    if (query.kind !== SyntaxKind.TypeQuery) {
      // `z.infer<MailSchema>`: an alias of `typeof Mail` names the schema. Other types name none.
      const name = referencedName(query);
      const [alias] = name ? this.context.compiler.declarationsAt(name) : [];
      const { type } = (alias ?? {}) as { type?: Partial<ts.TypeQueryNode> };
      return type?.exprName ?? query;
    }
    if (this.#isSchema(query.exprName)) return query.exprName;
    const isReturned = (referencedName(node) as ts.Identifier | undefined)?.text === "ReturnType";
    return isReturned ? this.#schemaBehind(query) : undefined;
  }

  #throughAlias(node: Node): Derivation | undefined {
    const { SyntaxKind, declarationsAt } = this.context.compiler;
    const name = node.kind === SyntaxKind.TypeReference && referencedName(node);
    const alias = (name ? declarationsAt(name) : []).find(
      ({ kind }) => kind === SyntaxKind.TypeAliasDeclaration,
    );
    return this.at(node) ?? (alias && this.at((alias as ts.TypeAliasDeclaration).type));
  }

  /** A derived object's properties are declared in the schema, whatever helper it went through. */
  schemaDeclaring({ declarations: [member] }: Property): Node | undefined {
    const { SyntaxKind } = this.context.compiler;
    if (member?.parent.kind !== SyntaxKind.ObjectLiteralExpression) return undefined;
    if (this.context.ownerOf(member) !== "user") return undefined;
    const literalKinds = [SyntaxKind.ObjectLiteralExpression, SyntaxKind.PropertyAssignment];
    let outer: Node = member.parent;
    while (literalKinds.includes(outer.kind)) outer = outer.parent;
    const isInSchema = outer.kind === SyntaxKind.CallExpression && this.#isSchema(outer);
    if (!isInSchema && !this.#isSchema(nameNodeOf(member) ?? member)) return undefined;
    while (outer.parent && outer.kind !== SyntaxKind.VariableDeclaration) outer = outer.parent;
    return nameNodeOf(outer) ?? nameNodeOf(member);
  }
}
