// Where the schemas that a tool lists take the place of types.

import type { Node } from "../compiler/compiler.js";
import { referencedName } from "../compiler/syntax.js";
import { flatMapEach, mapEach } from "../model/map-each.js";
import { faults, type Fault } from "../model/problems.js";
import { flagged, type Shape } from "../model/shape.js";
import type { Context } from "./context.js";
import { holdsHidden } from "./hiding.js";
import type { Listed, Member } from "./position.js";
import type { Provenance } from "./provenance.js";
import { HIDDEN, readMembers } from "./unions.js";
import type { Derivation } from "./written/derivations.js";
import { declarationsOf, initializerOf } from "./written/sources.js";
import type { Walker } from "./written/walker.js";

/** The declarations of a schema, and of the constants that only give it another name. */
function namesOf(context: Context, expression?: Node, seen: readonly Node[] = []): readonly Node[] {
  // Valibot's schemas are listed through this, which changes none of their checks.
  if (expression?.arguments && referencedName(expression)?.text === "toStandardJsonSchema")
    return namesOf(context, expression.arguments[0], seen);
  const declaration = declarationsOf(context, expression).find(
    (each) => !context.is(each, "TypeAliasDeclaration", "InterfaceDeclaration"),
  );
  if (!declaration || seen.includes(declaration)) return seen;
  return namesOf(context, initializerOf(context, declaration), [...seen, declaration]);
}

export function listedAt({ context, derivations, classify }: Walker, expression: Node): Listed {
  const [only, ...others] = derivations.standardOf(expression, "types", "output");
  const isClass = only && others.length === 0 && classify(only).kind === "unsupported";
  return { declarations: namesOf(context, expression), instance: isClass ? only : undefined };
}

function derivationOf({ reader, position }: Provenance, member: Member): Derivation | undefined {
  const { context, walker, direction, listed } = reader;
  const { derivations } = walker;
  const { aliases, type, view } = member;
  const written = aliases.findLast(derivations.at);
  if (written) return derivations.at(written);
  if (direction !== "input" && listed.length === 0) return undefined;

  // In `typeof defaults`, a member may have come from a parse.
  const own = position.own?.[0];
  const isInLiteral = own && context.is(own.parent, "ObjectLiteralExpression");
  const parsed = isInLiteral && context.ownerOf(own) === "user" && derivations.of(own);
  if (parsed && direction === "input") return parsed;

  // No syntax leads here in a generic helper's result, or in an interface that extends one.
  const mayBeMade = (node: Node): boolean =>
    node.heritageClauses !== undefined ||
    (context.is(node, "MappedType") && !context.isRecord(node));
  if (view.kind !== "object" || !view.declarations.some(mayBeMade)) return undefined;
  const bases = flatMapEach(view.declarations, walker.withBases);
  const base = flatMapEach(bases, (each) => each.aliases).find(derivations.at);
  const schema = base
    ? derivations.at(base)?.schema
    : mapEach(context.compiler.propertiesOf(type), derivations.schemaDeclaring).find(Boolean);
  return schema && { schema, types: [type] };
}

function textOf(node: Node): string {
  return node.getSourceFile().text.slice(node.getStart(), node.end);
}

/** What to tell the user of an input that would lose a schema's checks. */
function lossOf({ context, derivations }: Walker, schema: Node, isUnchanged: boolean): Fault {
  const name = textOf(schema);
  if (namesOf(context, schema).length === 0) return faults.unnamedSchema();
  if (!isUnchanged) return faults.changedSchema(name);
  const isZod = context.compiler.propertyOf(context.compiler.typeAt(schema), "_zod") !== undefined;
  const canPublish = isZod || derivations.standardOf(schema, "jsonSchema").length > 0;
  return faults.unlistedSchema(name, canPublish ? name : `toStandardJsonSchema(${name})`);
}

/** Reads the members of one position, with each listed schema in place of those that it gives. */
export function readWithSchemas(provenance: Provenance, all: readonly Member[]): Shape {
  const { reader, position } = provenance;
  const { context, walker, listed } = reader;
  const isInput = reader.direction === "input";
  const derivationsOfAll = mapEach(all, (member) => derivationOf(provenance, member));
  if (listed.length === 0 && !derivationsOfAll.some(Boolean)) return readMembers(provenance, all);

  let members = all;
  function use(index: number, own: readonly Member[]): void {
    const alone = own.map((member) => ({ ...member, aliases: [] }));
    const asType = isInput ? undefined : readMembers(provenance, alone);
    // One member stands for all that the schema gives, so that its aliases apply once.
    const wide = own.find(({ view }) => "templates" in view);
    const standIn: Member = {
      ...(wide ?? (own[0] as Member)),
      view: wide?.view ?? { kind: "unknown" },
      shape: { kind: "listed", index, asType },
    };
    members = [...members.filter((each) => !own.includes(each)), standIn];
  }

  const remarks: string[] = [];
  for (const derivation of new Set(derivationsOfAll)) {
    if (!derivation) continue;
    const { schema, types } = derivation;
    const own = all.filter((_, index) => derivationsOfAll[index] === derivation);
    // No marker stays on `null`, so it counts as the schema's if both have it.
    const nulls = position.members.filter(
      (each) => reader.classify(each).kind === "null" && types.includes(each),
    );
    const isUnchanged =
      walker.derivations.isWhole(derivation) &&
      walker.derivations.areSame([...own.map(({ type }) => type), ...nulls], types);
    const names = namesOf(context, schema);
    const index = listed.findIndex(({ declarations }) =>
      declarations.some((each) => names.includes(each)),
    );
    if (isUnchanged && index >= 0) {
      if (isInput && types.some((type) => holdsHidden(reader, type)))
        return flagged({ kind: "unknown" }, [faults.hiddenInSchema(textOf(schema))]);
      use(index, own);
    } else if (isInput && context.ownerOf(schema) === "user")
      return flagged({ kind: "unknown" }, [lossOf(walker, schema, isUnchanged)]);
    else if (isInput)
      remarks.push(`was read as its type, without the checks of the schema ${textOf(schema)}`);
  }
  for (const member of members.filter(({ shape }) => !shape)) {
    const index = listed.findIndex(({ instance }) => instance === member.type);
    if (index >= 0) use(index, [member]);
  }
  const shape = readMembers(provenance, members);
  if (shape === HIDDEN) return shape;
  return remarks.reduce<Shape>((inner, remark) => ({ kind: "remarked", inner, remark }), shape);
}
