// What a `tool` call was given: its handler, its comments, and the options that it sets itself.

import type ts from "typescript";
import type { Node, Signature, Type } from "../compiler/compiler.js";
import { plainEntriesOf, valueNodeOf } from "../compiler/syntax.js";
import { faults, type Fault } from "../model/problems.js";
import { holderOf, unwrap } from "./calls.js";
import { nameNodeOf, nameOf } from "./context.js";
import type { Reader } from "./reader.js";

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
    readonly reader: Reader,
    readonly call: ts.CallExpression,
  ) {
    const { compiler } = reader.context;
    const argument = call.arguments[0] as Node;
    const inner = unwrap(compiler, argument);
    const isLiteral = inner.kind === compiler.SyntaxKind.ObjectLiteralExpression;
    this.#literal = isLiteral ? (inner as ts.ObjectLiteralExpression) : undefined;
    // The checker would work out a literal's type anew, against all of `tool`'s signature.
    this.#entries = plainEntriesOf(compiler, argument);
    const type = this.#entries ? undefined : compiler.typeAt(argument);
    const isHandler = type && reader.membersOf(type).some((member) => compiler.isCallable(member));
    this.#options = isHandler ? undefined : type;
    this.handlerNode = this.#written("execute") ?? inner;
    const isSpread = argument.kind === compiler.SyntaxKind.SpreadElement;
    this.signature = this.#signatureOf(
      isSpread ? undefined : isHandler ? type : this.#optionType("execute"),
    );
  }

  presenceOf(name: string): Presence {
    const type = this.#optionType(name);
    if (!type) return "no";
    const kinds = this.reader.membersOf(type).map(({ flags }) => flags);
    const { Undefined, Never } = this.reader.context.compiler.TypeFlags;
    const absent = kinds.filter((flags) => flags & (Undefined | Never));
    return absent.length === kinds.length ? "no" : absent.length > 0 ? "maybe" : "yes";
  }

  /** An option's value, if it is a string that is known at build time. */
  textOf(name: string): string | undefined {
    const { compiler } = this.reader.context;
    const node = this.#written(name);
    const type = node && compiler.typeAt(node);
    return type && type.flags & compiler.TypeFlags.StringLiteral
      ? String(compiler.valueOf(type))
      : undefined;
  }

  /** Only a tuple of literals says for certain which keys are in the list. */
  omitted(): string[] | Fault {
    const { compiler } = this.reader.context;
    if (this.presenceOf("omit") === "no") return [];
    const node = this.#written("omit");
    const isInline = node?.kind === compiler.SyntaxKind.ArrayLiteralExpression;
    const inline = isInline ? (node as ts.ArrayLiteralExpression).elements : [];
    const keys = inline.flatMap((element) =>
      element.kind === compiler.SyntaxKind.SpreadElement
        ? this.#keysIn(compiler.typeAt((element as ts.SpreadElement).expression))
        : this.#keyOf(compiler.typeAt(element)),
    );
    const all = isInline ? keys : this.#keysIn(this.#optionType("omit") as Type);
    return all.includes(undefined) ? faults.unreadableOmit() : (all as string[]);
  }

  /** Where the handler's comment may stand, nearest the call first. */
  handlerDeclarations(): Node[] {
    const { compiler } = this.reader.context;
    const given = this.#options
      ? (compiler.propertyOf(this.#options, "execute")?.declarations ?? [])
      : [this.#entries?.get("execute") ?? this.handlerNode];
    const declared = "code" in this.signature ? undefined : this.signature.declaration;
    const isFunction =
      declared &&
      declared.kind !== compiler.SyntaxKind.FunctionType &&
      declared.kind !== compiler.SyntaxKind.CallSignature;
    const starts = [...given, ...(isFunction ? [declared] : [])];
    return [...new Set(starts.flatMap((node) => this.#follow(node, new Set())))];
  }

  /** For a handler like `withRetry(send)`: the declarations of the function inside. */
  wrappedDeclarations(): Node[] {
    const { compiler } = this.reader.context;
    const inside = (node: Node): Node[] => {
      if (node.kind !== compiler.SyntaxKind.CallExpression) return this.#follow(node, new Set());
      const functions = (node as ts.CallExpression).arguments.filter((each) =>
        compiler.isCallable(compiler.typeAt(each)),
      );
      return functions.length === 1 ? inside(unwrap(compiler, functions[0] as Node)) : [];
    };
    return this.handlerNode.kind === compiler.SyntaxKind.CallExpression
      ? inside(this.handlerNode)
      : [];
  }

  /** A node and all that it is another name for. */
  #follow(start: Node, seen: Set<Node>): Node[] {
    const { compiler } = this.reader.context;
    const kinds = compiler.SyntaxKind;
    const node = unwrap(compiler, start);
    if (seen.has(node)) return [];
    seen.add(node);
    const next = (nodes: readonly (Node | undefined)[]): Node[] =>
      nodes.flatMap((each) => (each ? this.#follow(each, seen) : []));
    switch (node.kind) {
      case kinds.Identifier:
      case kinds.PropertyAccessExpression:
        return next(compiler.declarationsAt(nameNodeOf(node) ?? node));
      case kinds.ShorthandPropertyAssignment:
        return [node, ...next([nameNodeOf(node)])];
      case kinds.VariableDeclaration:
      case kinds.PropertyAssignment:
      case kinds.PropertyDeclaration:
        return [node, ...next([(node as ts.VariableDeclaration).initializer])];
      case kinds.ExportAssignment:
        return [node, ...next([(node as ts.ExportAssignment).expression])];
      case kinds.ArrowFunction:
      case kinds.FunctionExpression:
        return [node, ...next([holderOf(compiler, node)])];
      case kinds.ExpressionWithTypeArguments:
        return next([(node as ts.ExpressionWithTypeArguments).expression]);
      case kinds.FunctionDeclaration:
      case kinds.MethodDeclaration:
      case kinds.MethodSignature:
      case kinds.PropertySignature:
        return [node];
      default:
        return [];
    }
  }

  #optionType(name: string): Type | undefined {
    const { compiler } = this.reader.context;
    const entry = this.#entries?.get(name);
    if (entry) return compiler.typeAt(valueNodeOf(entry));
    return this.#options && compiler.propertyOf(this.#options, name)?.type();
  }

  /** The option's expression, unless a later spread may replace it. */
  #written(name: string): Node | undefined {
    const { compiler } = this.reader.context;
    const entry = this.#literal?.properties.findLast((each) => {
      if (each.kind !== compiler.SyntaxKind.SpreadAssignment) return nameOf(each) === name;
      return compiler.propertyOf(compiler.typeAt((each as ts.SpreadAssignment).expression), name);
    });
    if (!entry || entry.kind === compiler.SyntaxKind.SpreadAssignment) return undefined;
    return unwrap(compiler, valueNodeOf(entry));
  }

  #keyOf(type: Type): (string | undefined)[] {
    const view = this.reader.classify(type);
    return [view.kind === "literal" ? String(view.value) : undefined];
  }

  #keysIn(type: Type): (string | undefined)[] {
    const { compiler } = this.reader.context;
    const list = compiler.listOf(type);
    const isFixed = list?.flags?.every((flags) => flags & compiler.ElementFlags.Required);
    return list && isFixed ? list.elements.flatMap((element) => this.#keyOf(element)) : [undefined];
  }

  #signatureOf(type: Type | undefined): Signature | Fault {
    const { compiler } = this.reader.context;
    const members = type ? this.reader.membersOf(type) : [];
    const [first, ...others] = members.flatMap((member) => compiler.callSignaturesOf(member));
    if (!first) return faults.unreadableHandler();
    // `flag ? a : b` is as good as one function, if both take the same type.
    const isSame = (other: Signature): boolean =>
      other.firstParameter?.type === first.firstParameter?.type;
    return others.length === 0 || (others.length === members.length - 1 && others.every(isSame))
      ? first
      : faults.overloads();
  }
}
