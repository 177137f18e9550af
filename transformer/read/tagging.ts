// Applies declarations' comments to a shape. A fault stays in the shape, to be reported per tool.

import type ts from "typescript";
import type { Node } from "../compiler/compiler.js";
import { applyNotes } from "../model/notes.js";
import { withCause, type Fault } from "../model/problems.js";
import { applyRules } from "../model/rules.js";
import type { Shape } from "../model/shape.js";
import { createDocReader, type DocReader } from "./comments.js";
import type { Context } from "./context.js";

export class Tagger {
  readonly docOf: DocReader;

  constructor(readonly context: Context) {
    this.docOf = createDocReader(context);
  }

  constrains(declaration: Node): boolean {
    return (this.docOf(declaration)?.constraints.length ?? 0) > 0;
  }

  hides(declaration: Node): boolean {
    return this.docOf(declaration)?.isHidden === true;
  }

  /** `isElsewhere` says that the comment is not where its faults will be reported. */
  withRules(shape: Shape, declaration: Node, wasNarrowed: boolean, isElsewhere: boolean): Shape {
    const doc = this.docOf(declaration);
    if (!doc) return shape;
    const found: Fault[] = [...doc.faults];
    const constrained = applyRules(shape, doc.rules, wasNarrowed, found);
    const isTolerated = this.context.isTolerated(declaration);
    return found.reduceRight<Shape>((inner, fault) => {
      const located =
        isElsewhere && !isTolerated ? withCause(fault, this.context.describe(declaration)) : fault;
      return { kind: "flagged", inner, fault: located, isTolerated };
    }, constrained);
  }

  /** Of several, the last wins. */
  withNotes(shape: Shape, declarations: readonly Node[]): Shape {
    return declarations.reduce((noted, declaration) => {
      const doc = this.docOf(declaration);
      return doc && !this.#isHelper(declaration) ? applyNotes(noted, doc) : noted;
    }, shape);
  }

  /** The prose on an alias like `DeepPartial<T>` is about what it does, and not about a value. */
  #isHelper(declaration: Node): boolean {
    const { typeParameters, type } = declaration as ts.TypeAliasDeclaration;
    return Boolean(typeParameters) && type?.kind !== this.context.compiler.SyntaxKind.TypeLiteral;
  }
}
