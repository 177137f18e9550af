// A function's parameters, as a caller sees them.

import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { hasQuestionMark, isInJavaScript, referencedName } from "../../compiler/syntax.js";
import { memoize, nameOf, type Context } from "../context.js";
import type { Position } from "../position.js";
import { computed } from "../written/constituent.js";
import { brandOf } from "./calls.js";
import { rootAt, type Handler } from "./handler.js";
import { isSignal } from "./keys.js";

export interface Parameter {
  /** Undefined where it is destructured, or is a tuple's element with no label. */
  name: string | undefined;
  declaration: Node | undefined;
  type: Type;
  members: readonly Type[];
  isRest: boolean;
  /** Its annotation, or the constraint that it is read as. */
  typeNode: Node | undefined;
  counterpart: Position["counterpart"];
  /** It is an element of a tuple, which a wrapper passes on. */
  isElement?: boolean;
}

/** A parameter of a member of `toolsOf`. A model sends only an "object" or another "value". */
export interface Positional extends Parameter {
  role: "context" | "filled" | "omitted" | "signal" | "object" | "value";
  isOptional: boolean;
}

const OBJECT_KINDS = ["object", "any object", "not null", "undefined"];

function parameterOf(
  context: Context,
  type: Type,
  declaration: Node | undefined,
  counterpart: Parameter["counterpart"],
): Parameter {
  const name = declaration && nameOf(declaration);
  const typeNode = declaration && context.compiler.typeNodeOf(declaration);
  const isRest = declaration?.dotDotDotToken !== undefined;
  const members = context.membersOf(type);
  return { name, declaration, type, members, isRest, typeNode, counterpart: memoize(counterpart) };
}

export function declaredParametersOf(handler: Handler, signature: Signature): Parameter[] {
  const { context } = handler;
  return signature.parameters().map(({ type, declaration }, index) =>
    parameterOf(context, type, declaration, (program) => {
      // A parameter's own annotation spares the marked program from checking the whole call.
      const annotation = declaration && !isInJavaScript(declaration) && declaration.type;
      if (annotation && !context.isGeneric(annotation)) return program.membersAt(declaration);
      const [own] = handler.counterpart(program).flatMap(program.compiler.callSignaturesOf);
      return program.membersOf(own?.parameters()[index]?.type);
    }),
  );
}

/** A wrapper passes its handler's parameters on as `...args: Args`. Those are as good as named. */
export function elementsOf(context: Context, rest: Parameter): Parameter[] {
  const { elements = [], labels } = context.compiler.listOf(rest.type) ?? {};
  return elements.map((type, index) => {
    const parameter = parameterOf(context, type, labels?.[index], (program) => {
      const [tuple] = rest.counterpart(program) ?? [];
      return program.membersOf(tuple && program.compiler.listOf(tuple)?.elements[index]);
    });
    return { ...parameter, isRest: false, isElement: true };
  });
}

/**
 * A type parameter that stands for one whole argument takes any value of its constraint. One that
 * ties two arguments together does not, and stays unbound.
 */
function withConstraint(context: Context, signature: Signature, parameter: Parameter): Parameter {
  const { typeParameters = [], parameters = [] } = signature.declaration ?? {};
  if (!context.is(parameter.typeNode, "TypeReference")) return parameter;
  const name = referencedName(parameter.typeNode)?.text;
  const own = [...typeParameters].find((each) => nameOf(each) === name);
  const typeNode = own?.constraint;
  if (!typeNode || context.isGeneric(typeNode) || !signature.typeParameters()[0]) return parameter;
  const uses = [...parameters, ...typeParameters].filter((each) => context.mentions(each, [own]));
  if (uses.filter((each) => each !== own).length > 1) return parameter;
  const type = context.compiler.typeAt(typeNode);
  const members = context.membersOf(type);
  return { ...parameter, type, members, typeNode, counterpart: (at) => at.membersAt(typeNode) };
}

function roleOf({ reader, context, settings }: Handler, parameter: Parameter): Positional["role"] {
  const { name, members, isRest } = parameter;
  if (members.some((member) => brandOf(context.compiler, member) === "context")) return "context";
  if (name && settings.fill.includes(name)) return "filled";
  if (name && settings.omit.includes(name)) return "omitted";
  if (isSignal(context, members)) return "signal";
  const isObject = members.every((member) => OBJECT_KINDS.includes(reader.classify(member).kind));
  return isObject && !isRest ? "object" : "value";
}

/** As `toolsOf` passes them: a tuple of fixed length is its elements. */
export function positionalsOf(handler: Handler, signature: Signature): Positional[] {
  const { context } = handler;
  const { listOf, ElementFlags, TypeFlags } = context.compiler;
  const flat = declaredParametersOf(handler, signature).flatMap((each) => {
    const flags = each.isRest ? listOf(each.type)?.flags : undefined;
    return flags?.every((own) => !(own & ElementFlags.Variable)) ? elementsOf(context, each) : each;
  });
  return flat.map((declared) => {
    const { isRest, declaration, members } = declared;
    const mayBeAbsent = members.some(({ flags }) => flags & TypeFlags.VoidLike);
    const isMarked = declaration && hasQuestionMark(context.compiler, declaration);
    const isOptional = isRest || mayBeAbsent || Boolean(isMarked || declaration?.initializer);
    const parameter = withConstraint(context, signature, declared);
    return { ...parameter, isOptional, role: roleOf(handler, parameter) };
  });
}

export function positionOf({ reader }: Handler, parameter: Parameter): Position {
  const { members, typeNode, counterpart, isElement } = parameter;
  const root = rootAt(reader, members, typeNode, counterpart);
  if (!isElement || !typeNode) return root;
  return { ...root, written: computed(root.written), isUntagged: false };
}
