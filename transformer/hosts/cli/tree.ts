// A published schema as an indented tree.

import { paint } from "./terminal.js";

export interface Schema {
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
}

const STRUCTURE = new Set(
  "$schema type description const enum anyOf $ref $defs properties patternProperties additionalProperties required items prefixItems".split(
    " ",
  ),
);

type Branch = [label: string, schema: Schema];

/** It says nothing beyond its type, so it needs no line of its own. */
function isBrief(schema: Schema): boolean {
  return (
    schema.description === undefined &&
    constraintsOf(schema) === "" &&
    branchesOf(schema).length === 0
  );
}

function typeOf(schema: Schema): string {
  if (schema.$ref) return schema.$ref.replace("#/$defs/", "");
  const values = schema.const !== undefined ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.anyOf)
    return schema.anyOf.every(isBrief) ? schema.anyOf.map(typeOf).join(" | ") : "one of";
  if (schema.items && !schema.prefixItems && isBrief(schema.items))
    return typeOf(schema.items).replace(/^.* .*$/, "($&)") + "[]";
  return [schema.type ?? "any JSON"].flat().join(" | ");
}

function constraintsOf(schema: Schema): string {
  const entries = Object.entries(schema).filter(([keyword]) => !STRUCTURE.has(keyword));
  const texts = entries.map(([keyword, value]) =>
    value === true
      ? keyword
      : `${keyword} ${keyword === "pattern" || keyword === "format" ? String(value) : JSON.stringify(value)}`,
  );
  return texts.length > 0 ? ` (${texts.join(", ")})` : "";
}

function branchesOf(schema: Schema): Branch[] {
  const {
    properties = {},
    patternProperties = {},
    additionalProperties,
    required = [],
    items,
    prefixItems,
    anyOf = [],
  } = schema;
  return [
    ...Object.entries(properties).map(([key, value]): Branch => [
      `${key}${required.includes(key) ? "" : "?"}:`,
      value,
    ]),
    ...Object.entries(patternProperties).map(([pattern, value]): Branch => [
      `[/${pattern}/]:`,
      value,
    ]),
    ...(additionalProperties ? [["[any key]:", additionalProperties] as Branch] : []),
    ...(prefixItems ?? []).map((item, index): Branch => [`[${index}]:`, item]),
    ...(items && (prefixItems || !isBrief(items)) ? [["[each]:", items] as Branch] : []),
    ...(anyOf.every(isBrief) ? [] : anyOf.map((member): Branch => ["-", member])),
  ];
}

function linesOf([label, schema]: Branch, indent: string): string[] {
  const description = (schema.description?.split("\n") ?? []).map(
    (line) => `${indent}    ${paint("gray", line)}`,
  );
  return [
    `${indent}${label} ${paint("cyan", typeOf(schema))}${constraintsOf(schema)}`,
    ...description,
    ...branchesOf(schema).flatMap((branch) => linesOf(branch, `${indent}  `)),
  ];
}

export function treeOf(label: string, schema: Schema): string[] {
  const definitions = Object.entries(schema.$defs ?? {}).map(([name, definition]): Branch => [
    `type ${name} =`,
    definition,
  ]);
  return [[label, schema] as Branch, ...definitions].flatMap((branch) => linesOf(branch, "  "));
}
