// Which member of another object a value was taken from.

import type ts from "typescript";
import type { Node } from "../../compiler/compiler.js";
import { nameOf, type Context } from "../context.js";

/** The variables that the statements of a block or a file declare. */
function variablesIn(scope: Node): ts.VariableDeclaration[] {
  const { statements = [] } = scope as Partial<ts.Block>;
  return [...statements].flatMap((statement) => [
    ...((statement as Partial<ts.VariableStatement>).declarationList?.declarations ?? []),
  ]);
}

/** For `const { hash } = users`, the declarations of `users.hash`. */
function destructuredAs({ compiler }: Context, name: ts.Identifier): readonly Node[] {
  for (let scope: Node | undefined = name.parent; scope; scope = scope.parent) {
    const { parameters = [] } = scope as Partial<ts.FunctionDeclaration>;
    if ([...parameters].some((each) => nameOf(each) === name.text)) return [];
    for (const variable of variablesIn(scope)) {
      if (nameOf(variable) === name.text) return [];
      const { elements = [] } = variable.name as Partial<ts.ObjectBindingPattern>;
      const element = [...elements].find((each) => nameOf(each) === name.text);
      if (!element || !variable.initializer) continue;
      const key = (element.propertyName as ts.Identifier | undefined)?.text ?? name.text;
      return compiler.propertyOf(compiler.typeAt(variable.initializer), key)?.declarations ?? [];
    }
  }
  return [];
}

/** The declarations of the member that an expression reads, as `users.hash` does. */
export function sourcesOf(context: Context, value: Node): readonly Node[] {
  const { SyntaxKind, declarationsAt } = context.compiler;
  if (value.kind === SyntaxKind.Identifier) return destructuredAs(context, value as ts.Identifier);
  if (value.kind !== SyntaxKind.PropertyAccessExpression) return [];
  return declarationsAt((value as ts.PropertyAccessExpression).name);
}
