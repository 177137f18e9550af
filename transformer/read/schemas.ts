// Where the schemas that a tool lists take the place of types.

import type ts from "typescript";
import type { Node, Type } from "../compiler/compiler.js";
import { faults } from "../model/problems.js";
import type { Direction } from "../model/shape.js";
import type { Member, SchemaUse } from "./position.js";
import { holdsHidden } from "./veils.js";
import type { Derivation } from "./written/derivations.js";
import type { Walker } from "./written/walker.js";

interface Entry {
  /** Of the schema, and of the constants that only give it another name. */
  declarations: readonly Node[];
  /** What it gives, if that is a class with no JSON form of its own. */
  instance: Type | undefined;
}

export class ListedSchemas {
  readonly #entries: Entry[];

  constructor(
    readonly walker: Walker,
    readonly direction: Direction,
    expressions: readonly Node[],
  ) {
    const { context, derivations, classify } = walker;
    this.#entries = expressions.map((expression) => {
      const schema = context.compiler.typeAt(expression);
      const [only, ...others] = derivations.standardOf(schema, "types", "output");
      const isClass = only && others.length === 0 && classify(only).kind === "unsupported";
      return {
        declarations: this.#declarationsOf(expression),
        instance: isClass ? only : undefined,
      };
    });
  }

  /** Equal for two lists that apply alike. */
  get key(): string {
    const { context } = this.walker;
    const idsOf = ({ declarations, instance }: Entry): string =>
      [instance, ...declarations].map((each) => context.idOf(each)).join();
    return this.#entries.map(idsOf).join(" ");
  }

  usesAmong(members: readonly Member[], all: readonly Type[]): SchemaUse[] {
    const uses: SchemaUse[] = [];
    const derived = new Map<Derivation, Member[]>();
    for (const member of members) {
      const derivation = this.#derivationOf(member);
      if (derivation) derived.set(derivation, [...(derived.get(derivation) ?? []), member]);
    }
    for (const [derivation, own] of derived) uses.push(...this.#useOf(derivation, own, all));
    for (const member of this.#entries.length > 0 ? members : []) {
      const index = this.#entries.findIndex(({ instance }) => instance === member.type);
      if (index >= 0 && !uses.some((use) => use.members.includes(member)))
        uses.push({ kind: "listed", index, members: [member] });
    }
    return uses;
  }

  #derivationOf({ aliases, type, view }: Member): Derivation | undefined {
    const { context, derivations } = this.walker;
    const written = aliases.findLast((alias) => derivations.at(alias));
    if (written) return derivations.at(written);
    const canMatter = this.direction === "input" || this.#entries.length > 0;
    if (!canMatter || view.kind !== "object") return undefined;

    const { MappedType } = context.compiler.SyntaxKind;
    const mayBeMade = (node: Node): boolean =>
      node.kind === MappedType || (node as ts.InterfaceDeclaration).heritageClauses !== undefined;
    if (!view.declarations.some(mayBeMade)) return undefined;

    // No syntax leads here in a generic helper's result, or in an interface that extends one.
    const bases = view.declarations.flatMap(this.walker.withBases);
    const base = bases.flatMap((each) => each.aliases).find((alias) => derivations.at(alias));
    const schema =
      (base && derivations.at(base)?.schema) ??
      context.compiler
        .propertiesOf(type)
        .map((property) => derivations.schemaDeclaring(property))
        .find(Boolean);
    return schema && { schema, types: [type], isWhole: derivations.describes(schema, [type]) };
  }

  #useOf(
    { schema, types, isWhole }: Derivation,
    members: Member[],
    all: readonly Type[],
  ): SchemaUse[] {
    const { context, derivations } = this.walker;
    const { TypeFlags, typeAt } = context.compiler;
    // No marker stays on `null`, so it counts as the schema's if both have it.
    const nulls = all.filter((each) => each.flags & TypeFlags.Null && types.includes(each));
    const isUnchanged =
      isWhole && derivations.areSame([...members.map(({ type }) => type), ...nulls], types);
    const own = this.#declarationsOf(schema);
    const index = this.#entries.findIndex(({ declarations }) =>
      declarations.some((each) => own.includes(each)),
    );
    const name = schema.getSourceFile().text.slice(schema.getStart(), schema.end);
    const isInput = this.direction === "input";
    if (isUnchanged && index >= 0) {
      const { walker } = this;
      const lookups = { context, classify: walker.classify, comments: walker.comments, walker };
      if (isInput && types.some((type) => holdsHidden(lookups, type)))
        return [{ kind: "refused", fault: faults.hiddenInSchema(name), members }];
      return [{ kind: "listed", index, members }];
    }
    if (!isInput) return [];

    if (context.ownerOf(schema) !== "user") {
      const remark = `was read as its type, without the checks of the schema ${name}`;
      return [{ kind: "read as type", remark, members }];
    }
    const canPublish = derivations.standardOf(typeAt(schema), "jsonSchema").length > 0;
    const isZod = context.compiler.propertyOf(typeAt(schema), "_zod") !== undefined;
    const entry = canPublish || isZod ? name : `toStandardJsonSchema(${name})`;
    const isNamed = /^[\w$.]+$/.test(name) && own.length > 0;
    const fault =
      isUnchanged && isNamed ? faults.unlistedSchema(name, entry) : faults.changedSchema(name);
    return [{ kind: "refused", fault, members }];
  }

  #declarationsOf(expression: Node, seen: readonly Node[] = []): readonly Node[] {
    const { SyntaxKind, declarationsAt } = this.walker.context.compiler;
    if (expression.kind === SyntaxKind.CallExpression) {
      // Valibot's schemas are listed through this, which changes none of their checks.
      const {
        expression: callee,
        arguments: [wrapped],
      } = expression as ts.CallExpression;
      const { text } = ((callee as ts.PropertyAccessExpression).name ?? callee) as ts.Identifier;
      return wrapped && text === "toStandardJsonSchema"
        ? this.#declarationsOf(wrapped, seen)
        : seen;
    }
    const { right, name } = expression as ts.QualifiedName & { name?: Node };
    const last = right ?? name ?? expression;
    const [declaration] = (last.kind === SyntaxKind.Identifier ? declarationsAt(last) : []).filter(
      ({ kind }) =>
        kind !== SyntaxKind.TypeAliasDeclaration && kind !== SyntaxKind.InterfaceDeclaration,
    );
    if (!declaration || seen.includes(declaration)) return seen;
    const isShorthand = declaration.kind === SyntaxKind.ShorthandPropertyAssignment;
    const { initializer, name: ownName } = declaration as ts.VariableDeclaration;
    const value = isShorthand ? ownName : initializer;
    return value ? this.#declarationsOf(value, [...seen, declaration]) : [...seen, declaration];
  }
}
