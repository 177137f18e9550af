// A function's parameters, as a caller sees them.

import type ts from "typescript";
import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { nameOf, type Context } from "../context.js";
import type { Position } from "../position.js";
import type { TypeReader } from "../reader.js";
import { computed } from "../written/constituent.js";
import { brandOf } from "./calls.js";
import { parameterCounterpart, rootAt, type Handler } from "./handler.js";

export interface Parameter {
  /** Its place among the arguments. */
  index: number;
  /** Undefined where it is destructured, or is a tuple's element with no label. */
  name: string | undefined;
  type: Type;
  declaration: ts.ParameterDeclaration | undefined;
  isOptional: boolean;
  isRest: boolean;
  /** It is an element of a tuple, which a wrapper passes on. */
  isSpread: boolean;
  /** Where its type is a type parameter, the constraint that it is read as. */
  constraint?: Node;
}

/**
 * A type parameter that stands for one whole argument takes any value of its constraint. One that
 * ties two arguments together does not, and stays unbound.
 */
function constraintOf(context: Context, signature: Signature, parameter: Node): Node | undefined {
  const { compiler } = context;
  const { typeParameters = [], parameters = [] } = signature.declaration ?? {};
  const node = compiler.typeNodeOf(parameter);
  if (node?.kind !== compiler.SyntaxKind.TypeReference) return undefined;
  const { text } = referencedName(node) as ts.Identifier;
  const own = [...typeParameters].find((each) => nameOf(each) === text);
  if (!own?.constraint || context.isGeneric(own.constraint)) return undefined;
  const uses = [...parameters, ...typeParameters].filter(
    (each) => each !== own && context.mentions(each, [own]),
  );
  return uses.length === 1 ? own.constraint : undefined;
}

export function parametersOf(context: Context, signature: Signature): Parameter[] {
  const { compiler } = context;
  const isGeneric = signature.declaration?.typeParameters && signature.typeParameters().length > 0;
  const flat = signature.parameters().flatMap(({ type, declaration }) => {
    const isRest = declaration?.dotDotDotToken !== undefined;
    const { elements = [], flags, labels } = (isRest && compiler.listOf(type)) || {};
    if (!flags || flags.some((flag) => flag & compiler.ElementFlags.Variable))
      return [{ type, declaration, isRest, isSpread: false }];
    return elements.map((element, index) => ({
      type: element,
      declaration: labels?.[index] as ts.ParameterDeclaration | undefined,
      isRest: false,
      isSpread: true,
    }));
  });
  return flat.map((parameter, index) => {
    const { type, declaration, isRest } = parameter;
    const isOptional =
      isRest ||
      Boolean(declaration?.questionToken ?? declaration?.initializer) ||
      context.membersOf(type).some(({ flags }) => flags & compiler.TypeFlags.VoidLike);
    const constraint = isGeneric && declaration && constraintOf(context, signature, declaration);
    return {
      ...parameter,
      ...(constraint && { constraint, type: compiler.typeAt(constraint) }),
      index,
      name: declaration && nameOf(declaration),
      isOptional,
    };
  });
}

/** `ToolContext`, or anything that is made from it. */
export function isContext(context: Context, { type }: Parameter): boolean {
  return context.membersOf(type).some((member) => brandOf(context.compiler, member) === "context");
}

export function isObject({ context, classify }: TypeReader, { type, isRest }: Parameter): boolean {
  const kinds = context.membersOf(type).map((member) => classify(member).kind);
  return (
    !isRest &&
    kinds.every((kind) => ["object", "any object", "not null", "undefined"].includes(kind))
  );
}

/** Whether `fill` or `omit` names the parameter itself. */
export function isNamedInSettings({ settings }: Handler, { name }: Parameter): boolean {
  return name !== undefined && [...settings.fill, ...settings.omit].includes(name);
}

export function positionOf(reader: TypeReader, handler: Handler, parameter: Parameter): Position {
  const { context, walker } = reader;
  const { index, type, declaration, isSpread, constraint } = parameter;
  const members = context.membersOf(type);
  if (constraint)
    return rootAt(reader, members, constraint, (program) => program.membersAt(constraint));
  const node = declaration && context.compiler.typeNodeOf(declaration);
  const counterpart = parameterCounterpart(
    context,
    handler,
    isSpread ? undefined : node,
    (own, signature) => parametersOf(own, signature)[index]?.type,
  );
  const written = node && isSpread ? computed(walker.at(node)) : undefined;
  return rootAt(reader, members, node, counterpart, written);
}
