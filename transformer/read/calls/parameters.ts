// Reads the input of a function that may take it by position, as `move(id, column)` does.

import type ts from "typescript";
import type { Node, Signature, Type } from "../../compiler/compiler.js";
import { faultyPart, type DraftPart } from "../../model/draft.js";
import { faults } from "../../model/problems.js";
import { emptyObject, unsupported, type Field } from "../../model/shape.js";
import { brandOf } from "./calls.js";
import { nameOf, siteOf, type Context } from "../context.js";
import {
  causeAt,
  parameterCounterpart,
  readInput,
  readPart,
  rootAt,
  withParameterDocs,
  type Handler,
} from "./handler.js";
import type { TypeReader } from "../reader.js";
import { HIDDEN } from "../values.js";
import { computed } from "../written/constituent.js";

interface Parameter {
  type: Type;
  declaration: Node | undefined;
  isRest: boolean;
  /** It is an element of a tuple, which a wrapper passes on. */
  isSpread: boolean;
}

function parametersOf({ compiler }: Context, signature: Signature): Parameter[] {
  return signature.parameters().flatMap(({ type, declaration }): Parameter[] => {
    const isRest = declaration?.dotDotDotToken !== undefined;
    const { elements = [], flags, labels } = (isRest && compiler.listOf(type)) || {};
    if (!flags || flags.some((flag) => flag & compiler.ElementFlags.Variable))
      return [{ type, declaration, isRest, isSpread: false }];
    return elements.map((element, index) => ({
      type: element,
      declaration: labels?.[index],
      isRest: false,
      isSpread: true,
    }));
  });
}

/** `ToolContext`, or anything that is made from it. */
function isContext(context: Context, { type }: Parameter): boolean {
  return context.membersOf(type).some((member) => brandOf(context.compiler, member) === "context");
}

function readParameter(
  reader: TypeReader,
  handler: Handler,
  parameter: Parameter,
  index: number,
  parts: DraftPart[],
): Field {
  const { context, comments, walker } = reader;
  const { declaration, type, isRest } = parameter as Parameter & {
    declaration: ts.ParameterDeclaration;
  };
  const name = nameOf(declaration) as string;
  const members = context.membersOf(type);
  const isOptional =
    isRest ||
    Boolean(declaration.questionToken ?? declaration.initializer) ||
    members.some((each) => reader.classify(each).kind === "undefined");
  const isEditable = !context.isTolerated(declaration);
  const field: Field = {
    name,
    isOptional,
    shape: { kind: "never" },
    site: isEditable ? () => siteOf(declaration) : undefined,
    inLibrary: !isEditable,
  };
  if (name === "__proto__") return { ...field, shape: unsupported(faults.protoKey()) };

  const node = context.compiler.typeNodeOf(declaration);
  const written = node && parameter.isSpread ? computed(walker.at(node)) : undefined;
  const position = rootAt(
    reader,
    members,
    node,
    handler.node,
    parameterCounterpart(
      context,
      handler,
      parameter.isSpread ? undefined : node,
      (own, signature) => parametersOf(own, signature)[index]?.type,
    ),
    written,
  );
  const { shape, findings } = readPart(reader, "input", {
    ...position,
    role: "property",
    field,
    own: [declaration],
  });
  parts.push({
    part: "input",
    findings: findings.map((finding) => ({ ...finding, path: [name, ...finding.path] })),
  });

  // In JavaScript the declaration has no comment of its own; its `@param` is applied with the others.
  const own = comments.docOf(declaration) ? [declaration] : [];
  field.isHidden = shape === HIDDEN || own.some(comments.hides);
  field.isDescribed = own.some((each) => comments.docOf(each)?.description);
  field.shape = comments.onProperty(shape ?? { kind: "unknown" }, own, own);
  return field;
}

/** `parameters` is absent where the function is called as `tool` would call it. */
export function readParameters(
  reader: TypeReader,
  handler: Handler,
): { parts: DraftPart[]; parameters?: (string | null)[] } {
  const { context } = reader;
  const all = parametersOf(context, handler.signature);
  const sent = all.filter((each) => !isContext(context, each));
  const [first] = all;
  const kinds = first
    ? context
        .membersOf(first.type)
        .map((each) => reader.classify(each).kind)
        .filter((kind) => kind !== "undefined")
    : [];
  const isOneObject =
    sent.length === 1 &&
    sent[0] === first &&
    !first?.isRest &&
    all.length <= 2 &&
    kinds.every((kind) => ["object", "any object", "not null"].includes(kind));
  if (!first || isOneObject) return { parts: [readInput(reader, handler)] };

  const unnamed = sent.find(({ declaration }) => !declaration || nameOf(declaration) === undefined);
  if (unnamed)
    return {
      parts: [
        faultyPart(
          "handler",
          faults.unnamedParameter(),
          causeAt(context, unnamed.declaration, handler.node),
        ),
      ],
    };
  const parts: DraftPart[] = [];
  const fields = sent.map((each) => readParameter(reader, handler, each, all.indexOf(each), parts));
  const shape = withParameterDocs(handler, { ...emptyObject(), fields }, (path) => path);
  return {
    parts: [...parts, { part: "input", shape, findings: [] }],
    parameters: all.map((each) =>
      sent.includes(each) ? `${each.isRest ? "..." : ""}${nameOf(each.declaration as Node)}` : null,
    ),
  };
}
