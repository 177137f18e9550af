// What was written for the type of a value: for `typeof`, and for a handler that is made by a
// generic function or class, whose type arguments may be aliases.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { referencedName } from "../../compiler/syntax.js";
import { nameNodeOf, nameOf } from "../context.js";
import { inferInto, type Pair } from "./inference.js";
import {
  bind,
  leaf,
  leavesOf,
  simple,
  type Leaf,
  type Reading,
  type Scope,
  type Written,
} from "./readings.js";
import type { Syntax } from "./syntax.js";

export class Values {
  readonly #kinds: typeof ts.SyntaxKind;

  constructor(readonly syntax: Syntax) {
    this.#kinds = syntax.context.compiler.SyntaxKind;
  }

  /** Of an expression, or of the name after `typeof`. */
  readingsOf(written: Written): Reading[] {
    return this.syntax.within(written, () => this.#follow(written));
  }

  /** Of a variable, a member, a function or a class. */
  declaredBy(node: Node, scope: Scope): Reading[] {
    const kinds = this.#kinds;
    const { type, initializer } = node as ts.VariableDeclaration;
    const isAccessor = node.kind === kinds.GetAccessor || node.kind === kinds.SetAccessor;
    if (node.kind === kinds.ClassDeclaration || (this.#takesParameters(node) && !isAccessor))
      return leaf({ node, scope, kind: "function" });
    if (type) return this.syntax.typeOf(node, scope);
    if (node.kind === kinds.BindingElement)
      return this.#destructured(node as ts.BindingElement, scope);
    const value =
      node.kind === kinds.ShorthandPropertyAssignment
        ? nameNodeOf(node)
        : node.kind === kinds.ExportAssignment
          ? (node as ts.ExportAssignment).expression
          : initializer;
    return value ? this.readingsOf(bind(value, scope)) : [];
  }

  /** As one list. */
  parametersOf({ node, scope }: Written): Reading[] {
    const all = [...((node as ts.SignatureDeclaration).parameters ?? [])];
    const own = all.filter((parameter) => nameOf(parameter) !== "this");
    if (own[0]?.dotDotDotToken) return this.syntax.typeOf(own[0], scope);
    const elements = own.map((parameter) => bind(parameter.type ?? parameter, scope));
    return leaf({ node, scope, kind: "list", elements });
  }

  resultOf({ node, scope }: Written): Reading[] {
    const kinds = this.#kinds;
    const { type, body } = node as ts.ArrowFunction;
    if (node.kind === kinds.ClassDeclaration)
      return leaf({ node, scope, kind: "object", declarations: [node] });
    if (type || !body) return this.syntax.typeOf(node, scope);
    const { statements } = body as Partial<ts.Block>;
    const returns = statements?.filter(({ kind }) => kind === kinds.ReturnStatement);
    const results = returns?.flatMap((each) => (each as ts.ReturnStatement).expression ?? []);
    return (results ?? [body]).flatMap((result) => this.readingsOf(bind(result, scope)));
  }

  /** The functions among these, and the call signatures of the objects. */
  functionsIn(readings: readonly Reading[]): Leaf[] {
    return leavesOf(readings).flatMap((each): Leaf[] => {
      if (each.kind !== "object") return each.kind === "function" ? [each] : [];
      return each.declarations
        .flatMap((holder) => [...((holder as ts.TypeLiteralNode).members ?? [])])
        .filter(({ kind }) => kind === this.#kinds.CallSignature)
        .map((node) => ({ node, scope: each.scope, kind: "function" }));
    });
  }

  #destructured({ parent, propertyName, name }: ts.BindingElement, scope: Scope): Reading[] {
    const whole = leavesOf(this.declaredBy(parent.parent, scope));
    return this.syntax.members.valuesAt(whole, {
      name: ((propertyName ?? name) as ts.Identifier).text,
    });
  }

  #takesParameters(node: Node): boolean {
    return (node as ts.SignatureDeclaration).parameters !== undefined;
  }

  #follow(written: Written): Reading[] {
    const { node, scope } = written;
    const kinds = this.#kinds;
    const { expression, type } = node as ts.AsExpression;
    switch (node.kind) {
      case kinds.AsExpression:
        return (referencedName(type) as ts.Identifier | undefined)?.text === "const"
          ? this.readingsOf(bind(expression, scope))
          : this.syntax.typeOf(node, scope);
      case kinds.ParenthesizedExpression:
      case kinds.NonNullExpression:
        return this.readingsOf(bind(expression, scope));
      case kinds.SatisfiesExpression: {
        const inner = this.readingsOf(bind(expression, scope));
        const [parameter] =
          (inner[0]?.leaves[0]?.node as ts.ArrowFunction | undefined)?.parameters ?? [];
        return parameter && !parameter.type ? this.syntax.typeOf(node, scope) : inner;
      }
      case kinds.ObjectLiteralExpression:
        return leaf({ node, scope, kind: "object", declarations: [node] });
      case kinds.ThisKeyword: {
        let holder = node.parent;
        while (holder.parent && holder.kind !== kinds.ClassDeclaration) holder = holder.parent;
        return leaf({ node: holder, scope, kind: "object", declarations: [holder] });
      }
      case kinds.Identifier:
        return this.#named(node, scope);
      case kinds.PropertyAccessExpression:
        return this.#member(expression, nameNodeOf(node) as Node, scope);
      case kinds.QualifiedName:
        return this.#member(
          (node as ts.QualifiedName).left,
          (node as ts.QualifiedName).right,
          scope,
        );
      case kinds.TypeQuery:
        return this.#instance((node as ts.TypeQueryNode).exprName, written);
      case kinds.ExpressionWithTypeArguments:
        return this.#instance(expression, written);
      case kinds.CallExpression:
      case kinds.NewExpression:
        return this.#call(written);
      default:
        return this.#takesParameters(node)
          ? this.declaredBy(node, scope)
          : simple(written, "opaque");
    }
  }

  #named(name: Node, scope: Scope): Reading[] {
    return this.syntax.context.compiler
      .declarationsAt(name)
      .filter(({ kind }) => kind !== this.#kinds.TypeAliasDeclaration)
      .flatMap((declaration) => this.declaredBy(declaration, scope));
  }

  /** Through its object where that can be followed, since the object holds the type arguments. */
  #member(object: Node, name: Node, scope: Scope): Reading[] {
    const leaves = leavesOf(this.readingsOf(bind(object, scope)));
    const found = this.syntax.members.valuesAt(leaves, { name: (name as ts.Identifier).text });
    return found.length > 0 ? found : this.#named(name, scope);
  }

  /** `handler<Order>`, as an expression or after `typeof`. */
  #instance(target: Node, written: Written): Reading[] {
    const readings = this.readingsOf(bind(target, written.scope));
    if (!(written.node as ts.TypeQueryNode).typeArguments) return readings;
    return this.functionsIn(readings).flatMap((each) =>
      leaf({ node: each.node, scope: this.#withTypeArguments(each, written), kind: "function" }),
    );
  }

  #withTypeArguments({ node, scope }: Written, use: Written): Scope {
    return new Map([...scope, ...this.syntax.bindAll([node], use)]);
  }

  #call(written: Written): Reading[] {
    const { syntax } = this;
    const { expression, typeArguments, arguments: given = [] } = written.node as ts.NewExpression;
    const valueOf = (node: Node): Reading[] => this.readingsOf(bind(node, written.scope));
    if (nameOf(expression) === "bind" && given.length === 1)
      return valueOf((expression as ts.PropertyAccessExpression).expression);

    const [callee, ...overloads] = this.functionsIn(valueOf(expression));
    if (!callee || overloads.length > 0) return simple(written, "opaque");
    const { typeParameters = [], members = [] } = callee.node as ts.ClassDeclaration;
    const signature = members.find(({ kind }) => kind === this.#kinds.Constructor) ?? callee.node;
    const { parameters = [] } = signature as ts.SignatureDeclaration;
    const pairs = [...given]
      .slice(0, parameters.length)
      .map((argument, index): Pair => [
        (open) => syntax.typeOf(parameters[index] as Node, open),
        valueOf(argument),
      ]);
    const scope = typeArguments
      ? this.#withTypeArguments(callee, written)
      : inferInto(syntax, callee.scope, typeParameters, pairs);
    const result = this.resultOf(bind(callee.node, scope));
    // A package's wrapper passes a handler on. The rest of its results are its own workings.
    const isOwnWork =
      syntax.context.ownerOf(callee.node) !== "user" &&
      !typeArguments &&
      this.functionsIn(result).length === 0;
    return isOwnWork ? simple(written, "opaque") : result;
  }
}
