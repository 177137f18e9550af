// A type such as `z.infer<typeof Page>` is derived from a schema, and holds none of its checks.

import type { Node, Property, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { memoize, type Context } from "../context.js";
import { branchesOf, declarationsOf, inferredFrom, isName } from "./sources.js";

export interface Derivation {
  /** The schema, as it is written where the type or the schema is declared. */
  schema: Node;
  /** The members of the derived type. */
  types: readonly Type[];
}

/** The helpers by which schema libraries derive a type. */
const INFERS = /^(?:infer(?:In|Out)?|In|Out|input|output|TypeOf|Infer(?:Input|Output))$/;
/** The helpers that take a type out of a function or a promise, which drops any marker. */
const UNWRAPS = /^(?:ReturnType|Awaited)$/;

export class Derivations {
  constructor(readonly context: Context) {}

  /** The members of the type at this path below a Standard Schema's `~standard`. */
  standardOf(schema: Node, ...path: string[]): readonly Type[] {
    const { typeAt, TypeFlags } = this.context.compiler;
    let types: readonly Type[] = [typeAt(schema)];
    for (const name of ["~standard", ...path]) {
      const object = types.find(({ flags }) => flags & (TypeFlags.Object | TypeFlags.Intersection));
      types = object ? this.context.valuesOf(object, name) : [];
    }
    return types;
  }

  readonly #isSchema = (node: Node): boolean => this.standardOf(node).length > 0;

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

  /** Whether it is the type of the whole schema, which can then parse for a handler that takes it. */
  isWhole({ schema, types }: Derivation): boolean {
    const output = this.standardOf(schema, "types", "output");
    if (this.areSame(output, types)) return true;
    const isTaken = (each: Type): boolean =>
      types.some((type) => this.context.compiler.isAssignable(each, type));
    return output.every(isTaken) && this.areSame(this.standardOf(schema, "types", "input"), types);
  }

  /** What a type node is derived from by itself, and not as an alias of another. */
  readonly at = (node: Node): Derivation | undefined => {
    const mayBe = node.exprName || node.objectType || (node.typeArguments && !node.arguments);
    return mayBe ? this.of(node) : undefined;
  };

  /** As `at`, and also for a member of an object literal. */
  readonly of = memoize((node: Node): Derivation | undefined => {
    const { context } = this;
    const schema = this.#schemaBehind(node);
    if (!schema) return undefined;
    const own = node.name ?? node;
    const type = context.compiler.typeAt(own);
    // `typeof Page.shape.size` is a schema in its turn, and `typeof Page.parse` is no data.
    if (this.#isSchema(own) || context.compiler.isCallable(type)) return undefined;
    return { schema, types: context.membersOf(type) };
  });

  #schemaBehind(start: Node): Node | undefined {
    const { context } = this;
    const nodes = new Set([start]);
    for (const node of nodes) {
      const isValue = isName(context, node) || context.is(node, "CallExpression");
      if (isValue && this.#isSchema(node)) return node;
      for (const next of this.#sourcesOf(node, node === start)) if (next) nodes.add(next);
    }
    return [...nodes].find(this.#infersFromType)?.typeArguments?.[0];
  }

  /** As `z.infer<Schemas["page"]>` does, and ArkType's `type.infer<{ n: "number > 0" }>`. */
  readonly #infersFromType = (node: Node): boolean => {
    const [argument] = node.typeArguments ?? [];
    const name = argument && referencedName(node);
    if (!name || !INFERS.test(name.text ?? "")) return false;
    const [helper] = this.context.compiler.declarationsAt(name);
    if (helper?.getSourceFile().fileName.includes("/node_modules/arktype/")) return true;
    return !this.context.isGeneric(argument) && this.#isSchema(argument);
  };

  /** What a type or a value is made of, where that passes on what a schema gives. */
  #sourcesOf(node: Node, isStart: boolean): readonly (Node | undefined)[] {
    const { context } = this;
    const { typeAt, propertyOf, declarationsAt } = context.compiler;
    if (context.is(node, "TypeQuery")) return [node.exprName];
    if (context.is(node, "ParenthesizedType", "TypeAliasDeclaration")) return [node.type];
    if (context.is(node, "AwaitExpression", "NonNullExpression", "ElementAccessExpression"))
      return [node.expression];
    if (node.objectType) {
      const key = node.indexType?.literal?.text;
      const property = key === undefined ? undefined : propertyOf(typeAt(node.objectType), key);
      return [property && this.schemaDeclaring(property), node.objectType];
    }
    if (context.is(node, "TypeReference", "ExpressionWithTypeArguments", "ImportType")) {
      const name = referencedName(node);
      const [argument, ...others] = node.typeArguments ?? [];
      if (!argument) return name ? declarationsAt(name) : [];
      const isPassedOn =
        INFERS.test(name?.text ?? "") ||
        UNWRAPS.test(name?.text ?? "") ||
        (!isStart && /^(?:NonNullable|Extract|Exclude)$/.test(name?.text ?? "")) ||
        (others.length === 0 && argument.exprName && this.#isSchema(argument.exprName));
      return isPassedOn ? [argument] : [];
    }
    if (context.is(node, "CallExpression")) {
      const takesSchema = /parse|assert/i.test(referencedName(node)?.text ?? "");
      return [node.expression, ...(takesSchema ? (node.arguments ?? []).slice(0, 1) : [])];
    }
    if (isName(context, node)) {
      const holder = node.left ?? node.expression;
      // An enum's values are data of the schema, and have been through no check.
      const isOptions = /^(?:options|enum)$/.test((node.right ?? node.name)?.text ?? "");
      if (isOptions && this.#isSchema(holder as Node)) return [];
      return [holder, ...declarationsOf(context, node)];
    }
    return [...branchesOf(context, node), ...inferredFrom(context, node)];
  }

  /** A derived object's properties are declared in the schema, whatever helper it went through. */
  readonly schemaDeclaring = ({ declarations: [member] }: Property): Node | undefined => {
    const { context } = this;
    if (!member || !context.is(member.parent, "ObjectLiteralExpression")) return undefined;
    if (context.ownerOf(member) !== "user") return undefined;
    let outer: Node = member.parent;
    while (context.is(outer, "ObjectLiteralExpression", "PropertyAssignment")) outer = outer.parent;
    const isInSchema = context.is(outer, "CallExpression") && this.#isSchema(outer);
    if (!isInSchema && !this.#isSchema(member.name ?? member)) return undefined;
    while (outer.parent && !context.is(outer, "VariableDeclaration")) outer = outer.parent;
    return outer.name ?? member.name;
  };
}
