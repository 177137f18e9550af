// The values of options, as far as they are known at build time.

import type { Node, Type } from "../../compiler/compiler.js";
import { callFaults } from "../../model/call-faults.js";
import { faults, type Fault } from "../../model/problems.js";
import type { Literal } from "../../model/shape.js";
import { nameOf, type Context } from "../context.js";
import { resolve } from "./expressions.js";
import type { CallOptions, Option } from "./options.js";

/** The options that change what is read. One that cannot be known is empty, and has a fault. */
export interface Settings {
  omit: readonly string[];
  fill: readonly string[];
  /** The list's entries, as expressions. */
  schemas: readonly Node[];
  unknown: { omit?: Fault; fill?: Fault; schemas?: Fault };
}

function soleTypeOf(option: Option | undefined): Type | undefined {
  return option?.isCertain && option.types.length === 1 ? option.types[0] : undefined;
}

function allKnown<Item>(items: (Item | undefined)[]): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[]);
}

export function literalOf({ compiler }: Context, option: Option | undefined): Literal | undefined {
  const { StringLiteral, BooleanLiteral } = compiler.TypeFlags;
  const type = soleTypeOf(option);
  return type && type.flags & (StringLiteral | BooleanLiteral) ? compiler.valueOf(type) : undefined;
}

/** Only a list written in place, or a tuple of literals, says for certain which keys it holds. */
export function keysInList(context: Context, option: Option): string[] | undefined {
  const { TypeFlags, ElementFlags, typeAt, valueOf, listOf } = context.compiler;
  const keyOf = (type: Type): string | undefined =>
    type.flags & TypeFlags.StringOrNumberLiteral ? String(valueOf(type)) : undefined;
  function keysOf(type: Type | undefined): (string | undefined)[] {
    const list = type && listOf(type);
    const isFixed = list?.flags?.every((flags) => flags & ElementFlags.Required);
    return list && isFixed ? list.elements.map(keyOf) : [undefined];
  }
  const { elements } = option.node ?? {};
  if (!elements) return allKnown(keysOf(soleTypeOf(option)));
  const keys = elements.flatMap((each) =>
    context.is(each, "SpreadElement")
      ? keysOf(typeAt(each.expression as Node))
      : keyOf(typeAt(each)),
  );
  return allKnown(keys);
}

function keysOfFill(context: Context, option: Option): string[] | undefined {
  const { TypeFlags, SymbolFlags, indexSignaturesOf, propertiesOf } = context.compiler;
  const entries = option.node && resolve(context, option.node).properties;
  const written = entries && allKnown(entries.map(nameOf));
  if (written) return written;

  const type = soleTypeOf(option);
  const isObject = type && type.flags & (TypeFlags.Object | TypeFlags.Intersection);
  if (!isObject || indexSignaturesOf(type).length > 0) return undefined;
  const properties = propertiesOf(type);
  const isVague = properties.some(({ flags }) => flags & SymbolFlags.Optional);
  return isVague || properties.length === 0 ? undefined : properties.map(({ name }) => name).sort();
}

function elementsOf(context: Context, list?: Node, visited: Node[] = []): (Node | undefined)[] {
  const value = list && resolve(context, list);
  if (!value?.elements || visited.includes(value)) return [undefined];
  return value.elements.flatMap((each) =>
    context.is(each, "SpreadElement")
      ? elementsOf(context, each.expression, [...visited, value])
      : each,
  );
}

export function readSettings(context: Context, options: CallOptions): Settings {
  const [toOmit, toFill, listed] = ["omit", "fill", "schemas"].map((name) => options.written(name));
  const omit = toOmit ? keysInList(context, toOmit) : [];
  const fill = toFill ? keysOfFill(context, toFill) : [];
  const schemas = listed ? allKnown(elementsOf(context, listed.node)) : [];
  const unknown: Settings["unknown"] = {};
  if (!omit) unknown.omit = faults.unreadableOmit();
  if (!fill) unknown.fill = callFaults.unreadableFill();
  if (!schemas) unknown.schemas = callFaults.unreadableSchemas();
  return { omit: omit ?? [], fill: fill ?? [], schemas: schemas ?? [], unknown };
}
