// What a `tool` call was given: its handler, and the options that it sets itself.

import type ts from "typescript";
import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { plainEntriesOf, valueNodeOf } from "../../compiler/syntax.js";
import { faults, type Fault } from "../../model/problems.js";
import { unwrap } from "./calls.js";
import { nameOf, type Context } from "../context.js";

/** "maybe" is an option whose type includes undefined. */
export type Presence = "no" | "maybe" | "yes";

export class ToolArgument {
  /** The handler as it stands in the call, or else the whole argument. */
  readonly handlerNode: Node;
  readonly signature: Signature | Fault;
  /** The options are read from one of these two, or from neither if the argument is the handler. */
  readonly #entries: ReadonlyMap<string, Node> | undefined;
  readonly #options: Type | undefined;
  readonly #literal: ts.ObjectLiteralExpression | undefined;

  constructor(
    readonly context: Context,
    readonly call: ts.CallExpression,
  ) {
    const { compiler } = context;
    const argument = call.arguments[0] as Node;
    const inner = unwrap(compiler, argument);
    const isLiteral = inner.kind === compiler.SyntaxKind.ObjectLiteralExpression;
    this.#literal = isLiteral ? (inner as ts.ObjectLiteralExpression) : undefined;
    // The checker would work out a literal's type anew, against all of `tool`'s signature.
    this.#entries = plainEntriesOf(compiler, argument);
    const type = this.#entries ? undefined : compiler.typeAt(argument);
    const isHandler = type && context.membersOf(type).some((member) => compiler.isCallable(member));
    this.#options = isHandler ? undefined : type;
    this.handlerNode = this.#written("execute") ?? inner;
    const isSpread = argument.kind === compiler.SyntaxKind.SpreadElement;
    this.signature = signatureOf(
      context,
      isSpread ? undefined : isHandler ? type : this.#optionType("execute"),
    );
  }

  presenceOf(name: string): Presence {
    const type = this.#optionType(name);
    if (!type) return "no";
    const kinds = this.context.membersOf(type).map(({ flags }) => flags);
    const { Undefined, Never } = this.context.compiler.TypeFlags;
    const absent = kinds.filter((flags) => flags & (Undefined | Never));
    return absent.length === kinds.length ? "no" : absent.length > 0 ? "maybe" : "yes";
  }

  /** An option's value, if it is a string that is known at build time. */
  textOf(name: string): string | undefined {
    const { compiler } = this.context;
    const node = this.#written(name);
    const type = node && compiler.typeAt(node);
    return type && type.flags & compiler.TypeFlags.StringLiteral
      ? String(compiler.valueOf(type))
      : undefined;
  }

  /** Whether an option may be this string. */
  mayBe(name: string, text: string): boolean {
    const { compiler } = this.context;
    const type = this.#optionType(name);
    return (type ? this.context.membersOf(type) : []).some(
      (each) => each.flags & compiler.TypeFlags.StringLiteral && compiler.valueOf(each) === text,
    );
  }

  isFalse(name: string): boolean {
    return Boolean(
      (this.#optionType(name)?.flags ?? 0) & this.context.compiler.TypeFlags.BooleanLike,
    );
  }

  omitted(): string[] | Fault {
    if (this.presenceOf("omit") === "no") return [];
    return (
      keysIn(this.context, this.#written("omit"), this.#optionType("omit") as Type) ??
      faults.unreadableOmit()
    );
  }

  /** Where the handler is given, from which to look for its comments. */
  handlerSources(): readonly Node[] {
    const property = this.#options && this.context.compiler.propertyOf(this.#options, "execute");
    return this.#options
      ? (property?.declarations ?? [])
      : [this.#entries?.get("execute") ?? this.handlerNode];
  }

  #optionType(name: string): Type | undefined {
    const { compiler } = this.context;
    const entry = this.#entries?.get(name);
    if (entry) return compiler.typeAt(valueNodeOf(entry));
    return this.#options && compiler.propertyOf(this.#options, name)?.type();
  }

  /** The option's expression, unless a later spread may replace it. */
  #written(name: string): Node | undefined {
    const { compiler } = this.context;
    const entry = this.#literal?.properties.findLast((each) => {
      if (each.kind !== compiler.SyntaxKind.SpreadAssignment) return nameOf(each) === name;
      return compiler.propertyOf(compiler.typeAt((each as ts.SpreadAssignment).expression), name);
    });
    if (!entry || entry.kind === compiler.SyntaxKind.SpreadAssignment) return undefined;
    return unwrap(compiler, valueNodeOf(entry));
  }
}

/** Only a tuple of literals says for certain which keys are in a list. */
export function keysIn(
  { compiler }: Context,
  node: Node | undefined,
  type: Type,
): string[] | undefined {
  const keyOf = (each: Type): string | undefined =>
    each.flags & compiler.TypeFlags.StringOrNumberLiteral
      ? String(compiler.valueOf(each))
      : undefined;
  const keysOf = (each: Type): (string | undefined)[] => {
    const list = compiler.listOf(each);
    const isFixed = list?.flags?.every((flags) => flags & compiler.ElementFlags.Required);
    return list && isFixed ? list.elements.map(keyOf) : [undefined];
  };
  const keys =
    node?.kind === compiler.SyntaxKind.ArrayLiteralExpression
      ? (node as ts.ArrayLiteralExpression).elements.flatMap((element) =>
          element.kind === compiler.SyntaxKind.SpreadElement
            ? keysOf(compiler.typeAt((element as ts.SpreadElement).expression))
            : [keyOf(compiler.typeAt(element))],
        )
      : keysOf(type);
  return keys.includes(undefined) ? undefined : (keys as string[]);
}

export function signatureOf(context: Context, type: Type | undefined): Signature | Fault {
  const members = type ? context.membersOf(type) : [];
  const [first, ...others] = members.flatMap((member) => context.compiler.callSignaturesOf(member));
  if (!first) return faults.unreadableHandler();
  // `flag ? a : b` is as good as one function, if both take the same type.
  const isSame = (other: Signature): boolean =>
    other.firstParameter?.type === first.firstParameter?.type;
  return others.length === 0 || (others.length === members.length - 1 && others.every(isSame))
    ? first
    : faults.overloads();
}
