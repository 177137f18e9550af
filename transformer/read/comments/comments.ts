// What declarations' comments say, and how that is put on a shape.

import type { Node } from "../../compiler/compiler.js";
import { faultsOn, interpret, type Doc } from "../../model/doc.js";
import { applyNotes } from "../../model/notes.js";
import { faults, withCause, type Fault } from "../../model/problems.js";
import { applyRules } from "../../model/rules.js";
import { flagged, type Shape } from "../../model/shape.js";
import { HIDDEN_SYNONYMS } from "../../model/tags.js";
import { commentOfDeclaration, commentOfType } from "./comment-text.js";
import type { Context } from "../context.js";
import { htmlToText } from "./html.js";

/** A client that filled in a published default could change what the caller never meant to. */
function asTolerated({ default: value, ...doc }: Doc): Doc {
  const lines = doc.description ? [htmlToText(doc.description)] : [];
  if (value) lines.push(`Default: ${value}`);
  return { ...doc, description: lines.join("\n") || undefined, doubts: [] };
}

/** How a comment relates to the shape that it is put on. */
export interface Placement {
  /** It was written for a wider type, so literals are filtered by its rules. */
  wasNarrowed: boolean;
  /** It is not where its faults will be reported. */
  isElsewhere: boolean;
  isProperty: boolean;
}

/** Puts a comment's faults around the whole value that it is about. */
type Flag = (whole: Shape) => Shape;

export class Comments {
  readonly #docs = new Map<Node, Doc>();
  readonly #typeKeywords: ReadonlySet<number>;

  constructor(readonly context: Context) {
    const names = ["String", "Number", "Boolean", "Unknown", "Any", "Object"] as const;
    this.#typeKeywords = new Set(
      names.map((name) => context.compiler.SyntaxKind[`${name}Keyword`]),
    );
  }

  /** For a type node, the comment that stands before it. */
  before(node: Node): Doc | undefined {
    return this.#isType(node) ? this.#own(node) : undefined;
  }

  docOf(node: Node): Doc | undefined {
    const eraser = this.context.compiler.commentsErasedBy(node.getSourceFile());
    if (eraser === undefined) return this.#own(node);
    const doc = interpret({ prose: "", tags: [] }, this.context.options);
    return { ...doc, faults: [faults.erasedComments(this.context.relative(eraser))] };
  }

  /** Whether it says anything that must not be lost, as prose may be. */
  readonly hasTags = (node: Node): boolean => {
    const doc = this.#own(node);
    if (!doc) return false;
    const isInDoubt = doc.doubts.some(({ on }) => on === "anything");
    return doc.constraints.length > 0 || doc.isHidden || isInDoubt;
  };

  readonly isCommented = (node: Node): boolean => this.#own(node) !== undefined;

  readonly constrains = (node: Node): boolean => (this.#own(node)?.constraints.length ?? 0) > 0;

  readonly hides = (node: Node): boolean => this.#own(node)?.isHidden === true;

  /** The shape with a comment's rules. Its faults go to `flags`. */
  withRules(shape: Shape, node: Node, placement: Placement, flags: Flag[]): Shape {
    const doc = this.docOf(node);
    if (!doc) return shape;
    const found: Fault[] = faultsOn(doc, placement.isProperty ? "property" : "anything");
    const constrained = applyRules(shape, doc.rules, placement.wasNarrowed, found);
    if (found.length === 0) return constrained;
    const isTolerated = this.context.isTolerated(node);
    const cause = placement.isElsewhere && !isTolerated ? this.context.describe(node) : undefined;
    const located = found.map((fault) => withCause(fault, cause));
    flags.push((whole) => flagged(whole, located, isTolerated));
    return constrained;
  }

  /**
   * Puts a property's comments on its value. Those of its own `declarations` come first, and their
   * prose wins. `isDerived` says that a mapped type made it from them.
   */
  onProperty(
    value: Shape,
    comments: readonly Node[],
    declarations: readonly Node[],
    isDerived = false,
  ): Shape {
    if (comments.length === 0) return value;
    const flags: Flag[] = [];
    let shape = value;
    for (const comment of comments) {
      const isElsewhere = declarations.length > 1 || declarations[0] !== comment;
      const placement = { wasNarrowed: isElsewhere || isDerived, isElsewhere, isProperty: true };
      shape = this.withRules(shape, comment, placement, flags);
    }
    const own = comments.length > 1 ? comments.filter((each) => declarations.includes(each)) : [];
    const described = own.some((each) => this.docOf(each)?.description) ? own : [...comments];
    const noted = this.withNotes(shape, described.reverse());
    return flags.reduceRight((inner, flag) => flag(inner), noted);
  }

  /** Of several, the last wins. */
  withNotes(shape: Shape, nodes: readonly Node[]): Shape {
    let noted = shape;
    for (const node of nodes) {
      const doc = this.docOf(node);
      // The prose on an alias like `DeepPartial<T>` is about what it does, and not about a value.
      const isGenericAlias = node.typeParameters && !node.members;
      if (doc && !isGenericAlias) noted = applyNotes(noted, doc);
    }
    return noted;
  }

  /** There `@internal` keeps the name out of a library's documentation, and says nothing of values. */
  #declaresOnlyAName(node: Node): boolean {
    const { context } = this;
    if (context.is(node, "InterfaceDeclaration", "ClassDeclaration")) return true;
    if (context.is(node, "EnumDeclaration", "VariableDeclaration")) return true;
    if (!context.is(node, "TypeAliasDeclaration")) return false;
    const isGeneric = node.typeParameters !== undefined;
    return isGeneric || context.is(node.type, "TypeLiteral") || context.isTolerated(node);
  }

  #isType({ kind }: Node): boolean {
    const { FirstTypeNode, LastTypeNode } = this.context.compiler.SyntaxKind;
    return (kind >= FirstTypeNode && kind <= LastTypeNode) || this.#typeKeywords.has(kind);
  }

  #own(node: Node): Doc | undefined {
    const known = this.#docs.get(node);
    if (known) return known;
    const find = this.#isType(node) ? commentOfType : commentOfDeclaration;
    const comment = find(this.context, node);
    if (!comment) return undefined;
    if (this.#declaresOnlyAName(node))
      comment.tags = comment.tags.filter(({ name }) => !HIDDEN_SYNONYMS.includes(name));
    let doc = interpret(comment, this.context.options);
    if (this.context.isTolerated(node)) doc = asTolerated(doc);
    this.#docs.set(node, doc);
    return doc;
  }
}
