// The options that change what is read, and so must be known at build time: `omit`, `fill` and `schemas`.

import type ts from "typescript";
import type { Node, Type } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faults, type Fault } from "../../model/problems.js";
import { nameOf, type Context } from "../context.js";
import { resolve } from "./expressions.js";
import { writtenOption, type Option } from "./options.js";

export interface Settings {
  omit: readonly string[];
  fill: readonly string[];
  /** The list's entries, as expressions. */
  schemas: readonly Node[];
}

export const NO_SETTINGS: Settings = { omit: [], fill: [], schemas: [] };

function soleTypeOf({ types, isCertain }: Option): Type | undefined {
  return isCertain && types.length === 1 ? types[0] : undefined;
}

/** All of the items, or undefined if one is not known. */
function allKnown<Item>(items: (Item | undefined)[]): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[]);
}

/** Only a list written in place, or a tuple of literals, says for certain which keys it holds. */
export function keysInList({ compiler }: Context, option: Option): string[] | undefined {
  const { ArrayLiteralExpression, SpreadElement } = compiler.SyntaxKind;
  const keyOf = (type: Type): string | undefined =>
    type.flags & compiler.TypeFlags.StringOrNumberLiteral
      ? String(compiler.valueOf(type))
      : undefined;
  const keysOf = (type: Type | undefined): (string | undefined)[] => {
    const list = type && compiler.listOf(type);
    const isFixed = list?.flags?.every((flags) => flags & compiler.ElementFlags.Required);
    return list && isFixed ? list.elements.map(keyOf) : [undefined];
  };
  if (option.node?.kind !== ArrayLiteralExpression) return allKnown(keysOf(soleTypeOf(option)));
  return allKnown(
    (option.node as ts.ArrayLiteralExpression).elements.flatMap((element) =>
      element.kind === SpreadElement
        ? keysOf(compiler.typeAt((element as ts.SpreadElement).expression))
        : [keyOf(compiler.typeAt(element))],
    ),
  );
}

function keysOfFill(context: Context, option: Option): string[] | undefined {
  const { compiler } = context;
  const { ObjectLiteralExpression } = compiler.SyntaxKind;
  const value = option.node && resolve(context, option.node);
  const written =
    value?.kind === ObjectLiteralExpression &&
    allKnown((value as ts.ObjectLiteralExpression).properties.map(nameOf));
  if (written) return written;

  const type = soleTypeOf(option);
  const isObject =
    type && type.flags & (compiler.TypeFlags.Object | compiler.TypeFlags.Intersection);
  if (!isObject || compiler.indexSignaturesOf(type).length > 0) return undefined;
  const properties = compiler.propertiesOf(type);
  const isVague = properties.some(({ flags }) => flags & compiler.SymbolFlags.Optional);
  return isVague || properties.length === 0 ? undefined : properties.map(({ name }) => name).sort();
}

function elementsOf(context: Context, list: Node, visited: Node[] = []): (Node | undefined)[] {
  const { ArrayLiteralExpression, SpreadElement } = context.compiler.SyntaxKind;
  const value = resolve(context, list);
  if (value.kind !== ArrayLiteralExpression || visited.includes(value)) return [undefined];
  return (value as ts.ArrayLiteralExpression).elements.flatMap((element) =>
    element.kind === SpreadElement
      ? elementsOf(context, (element as ts.SpreadElement).expression, [...visited, value])
      : [element],
  );
}

/** A setting that cannot be known is empty, and has a fault. */
export function readSettings(
  context: Context,
  options: Node,
): { settings: Settings; unknown: Map<keyof Settings, Fault> } {
  const unknown = new Map<keyof Settings, Fault>();
  function read<Item>(
    name: keyof Settings,
    itemsOf: (option: Option) => Item[] | undefined,
    fault: () => Fault,
  ): Item[] {
    const option = writtenOption(context, options, name);
    const items = option ? itemsOf(option) : [];
    if (!items) unknown.set(name, fault());
    return items ?? [];
  }
  const settings = {
    omit: read("omit", (option) => keysInList(context, option), faults.unreadableOmit),
    fill: read("fill", (option) => keysOfFill(context, option), callFaults.unreadableFill),
    schemas: read(
      "schemas",
      ({ node }) => node && allKnown(elementsOf(context, node)),
      callFaults.unreadableSchemas,
    ),
  };
  return { settings, unknown };
}
