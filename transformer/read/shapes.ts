// Reads types in one direction. Each object and list is read once, for all the tools that use it.

import type { Node } from "../compiler/compiler.js";
import { MAX_DEPTH } from "../model/depth.js";
import type { Finding } from "../model/finish.js";
import { mapEach } from "../model/map-each.js";
import { ELEMENT, faults } from "../model/problems.js";
import { emptyObject, WIDE_UNION, type Field, type Shape } from "../model/shape.js";
import type { View } from "./classify.js";
import { memoize } from "./context.js";
import { emptyList, readList } from "./lists.js";
import { ObjectReader } from "./objects.js";
import type { Environment, Part, Position, Surroundings, ValueReader } from "./position.js";
import { readValue } from "./values.js";
import { operandsOf, type Operand } from "./written/constituent.js";

export type ReadRoot = (position: Position) => Shape | Finding;

/** A container that is known and not yet read, with the way by which it was found. */
interface Pending {
  part: Part;
  shape: Shape;
  outer: Pending | undefined;
  /** Counted from the last closed type, since there are only so many of those. */
  depth: number;
}

// An ever-expanding generic never repeats a type, so only a limit ends it. These are generous,
// since a walk through mutually recursive types goes much deeper than they nest.
const MAX_WALK_DEPTH = 3 * MAX_DEPTH;
const MAX_CONTAINERS = 100_000;

function tooDeep(last: Pending): Finding {
  const fields: (Field | undefined)[] = [];
  for (let each = last; each.outer; each = each.outer) fields.unshift(each.part.field);
  const steps = fields.slice(0, MAX_DEPTH);
  return {
    fault: faults.tooDeep(MAX_DEPTH),
    path: steps.map((field) => field?.name ?? ELEMENT),
    site: steps.findLast((field) => field?.site)?.site,
  };
}

export function createShapeReader(environment: Environment): ReadRoot {
  const { context, classify, direction, marking } = environment;
  const known = new Map<string, Shape>();
  const found: Pending[] = [];
  let current: Pending | undefined;

  const isClosedDeclaration = (node: Node): boolean =>
    context.is(
      node,
      "InterfaceDeclaration",
      "ClassDeclaration",
      "TypeLiteral",
      "JSDocTypeLiteral",
    ) && !context.isGeneric(node);
  const isClosed = memoize(
    (view: View): boolean =>
      view.kind === "object" &&
      !view.isOpen &&
      view.declarations.length > 0 &&
      view.declarations.every(isClosedDeclaration),
  );
  const reader: ValueReader = { ...environment, isClosed, value, container };

  const dependsOnUse = ({ kind, node }: Operand): boolean =>
    kind === "computed" || context.isGeneric(node);

  function keyOf(around: Surroundings, traits: readonly unknown[]): string {
    const { inLibrary, isUntagged = false, typeArguments = [], withheld = [] } = around;
    return context.keyOf([inLibrary, isUntagged, ...traits, ...typeArguments, ...withheld]);
  }

  /** A wide union is kept too, since each member of a syntax tree's may refer to the whole of it. */
  function value(position: Position): Shape {
    const { members, written, role, field } = position;
    if (members.length < WIDE_UNION || !members.some((each) => classify(each).kind === "object"))
      return readValue(reader, position);

    const operands = operandsOf(written);
    const counterpart =
      !position.isUntagged &&
      operands.some(dependsOnUse) &&
      marking.ask(direction, (program) => position.counterpart(program) ?? []);
    const key = keyOf(position, [
      members,
      role,
      field?.isOptional,
      ...written.flatMap(({ aliases, typeArguments }) => [...aliases, ...typeArguments]),
      ...operands.map(({ node }) => node),
      ...(counterpart || []),
    ]);
    if (!known.has(key)) known.set(key, readValue(reader, position));
    return known.get(key) as Shape;
  }

  /** All that decides what a container reads as. */
  function keyOfContainer(part: Part): string {
    const { type, view, operands, isComputed, inLibrary } = part;
    if (isClosed(view) && !part.withheld?.length) return `${inLibrary} ${context.idOf(type)}`;
    const counterpart =
      !part.isUntagged &&
      (isComputed || operands.some(dependsOnUse)) &&
      marking.ask(direction, (program) => [part.counterpart(program) ?? []].flat());
    const written = view.kind === "list" ? mapEach(operands, ({ node }) => node) : [];
    return keyOf(part, [type, isComputed, view.isOpen, counterpart && counterpart[0], ...written]);
  }

  function container(part: Part): Shape {
    const { view } = part;
    const key = keyOfContainer(part);
    const earlier = known.get(key);
    if (earlier) return earlier;
    // Until it is filled in, only its kind is known. A cycle can point at it all the same.
    const shape = view.kind === "list" ? emptyList(reader, view) : emptyObject();
    known.set(key, shape);
    const depth = isClosed(view) ? 0 : (current?.depth ?? 0) + 1;
    found.push({ part, shape, outer: current, depth });
    return shape;
  }

  function fill({ part, shape }: Pending): void {
    if (part.view.kind === "list") Object.assign(shape, readList(reader, part, part.view));
    else if (part.view.kind === "object" && shape.kind === "object")
      new ObjectReader(reader, part, part.view).readInto(shape);
  }

  return (position) => {
    current = undefined;
    const shape = value(position);
    // Depth first, which finds an endless type soonest. All that one container holds is found
    // before any of it is read, so the members of a wide recursive union stay side by side.
    const pending: Pending[] = [];
    for (let count = 0; ; count++) {
      while (found.length > 0) pending.push(found.pop() as Pending);
      current = pending.pop();
      if (!current) return shape;
      if (current.depth > MAX_WALK_DEPTH || count > MAX_CONTAINERS) {
        // What is known so far is half read.
        known.clear();
        return tooDeep(current);
      }
      fill(current);
    }
  };
}
