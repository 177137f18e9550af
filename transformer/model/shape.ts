import { mapEach } from "./map-each.js";
import type { Fault, Site } from "./problems.js";

/** An "output" is published and validated. A "result" is only written by its type. */
export type Direction = "input" | "output" | "result";

export type Literal = string | number | boolean;
export type Json = Literal | null | Json[] | { [key: string]: Json };

export type Placeholder =
  "string" | "number" | "bigint" | "Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize";

/** A template literal type; `texts` surround the placeholders. */
export interface Template {
  texts: readonly string[];
  placeholders: readonly Placeholder[];
}

/** What tags ask of a value, under JSON Schema's names. */
export interface Rules {
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  integer?: true;
  multipleOf?: number[];
  minLength?: number;
  maxLength?: number;
  pattern?: string[];
  format?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;
}

/** What is published and never enforced. */
export interface Notes {
  description?: string;
  /** Names that JSON loses, of an enum's members or a tuple's. It ends any description. */
  legend?: string;
  default?: Json;
  examples?: Json[];
  deprecated?: true;
}

export interface Field {
  name: string;
  isOptional: boolean;
  shape: Shape;
  /** What it is when it is not sent: the initialiser of a class's field. */
  initial?: Json | undefined;
  /** In a draft: where it is declared, and whether the user cannot edit it there. */
  site?: (() => Site) | undefined;
  inLibrary?: boolean;
  isDeclaredInPackage?: boolean;
  /** It may be left out if it has no JSON form, although it is the user's. */
  isDispensable?: boolean;
  isHidden?: boolean;
  isDescribed?: boolean;
  /** For `inspect` to show. */
  remark?: string;
}

export interface ObjectShape {
  kind: "object";
  name?: string | undefined;
  fields: Field[];
  /** For keys that match no field and no pattern. Without it they are stripped. */
  rest?: Shape | undefined;
  patterns: { pattern: string | Template; value: Shape }[];
  /** What every key that is neither a field nor hidden must be. */
  keys?: Shape | undefined;
  /** Keys to strip although `rest` or a pattern would keep them. */
  hidden: string[];
  inLibrary?: boolean;
}

export interface TupleShape {
  kind: "tuple";
  items: Shape[];
  /** How many of the items must be there. */
  required: number;
  rest?: Shape | undefined;
  tail: Shape[];
}

export interface Choice {
  shape: Shape;
  /** Its place in the union as the author wrote it; equal where that is unknown. */
  rank: number;
  /** It may be left out if it has no JSON form. */
  inLibrary: boolean;
}

/** The values that travel as strings. */
export const TEXT_CONVERSIONS = ["date", "bigint", "url", "bytes"] as const;
export type TextConversion = (typeof TEXT_CONVERSIONS)[number];

/** A graph with sharing and cycles. Reading gives a draft; `finish` removes the last four kinds. */
export type Shape =
  | { kind: "string" | "number"; rules: Rules; templates?: readonly Template[] }
  | { kind: "boolean" | "null" | "unknown" | "never" | TextConversion }
  | { kind: "literal"; values: Literal[]; name?: string | undefined }
  | { kind: "array"; element: Shape }
  | TupleShape
  | ObjectShape
  | { kind: "union"; members: Shape[]; name?: string | undefined }
  | { kind: "nullable" | "optional"; inner: Shape }
  /** `inner` is the wire form of a `Set`, a `Map`, or an instance with `toJSON`. */
  | { kind: "set" | "map" | "toJson"; inner: Shape }
  /** An entry of the tool's `schemas`. A result is written by `asType`, unless that is a codec. */
  | { kind: "listed"; index: number; asType?: Shape | undefined }
  | { kind: "limited"; inner: Shape; rules: Rules }
  | { kind: "noted"; inner: Shape; notes: Notes }
  | { kind: "choice"; choices: Choice[]; name?: string | undefined }
  | { kind: "flagged"; inner: Shape; fault: Fault; isTolerated: boolean }
  | { kind: "remarked"; inner: Shape; remark: string }
  | { kind: "unsupported"; fault: Fault };

/** From this many members, a union is worth keeping, so that it is read once. */
export const WIDE_UNION = 24;

/** Shared, since most shapes are one of these. */
export const PRIMITIVES = {
  string: { kind: "string", rules: {} },
  number: { kind: "number", rules: {} },
  boolean: { kind: "boolean" },
} as const satisfies Record<string, Shape>;

export function emptyObject(): ObjectShape {
  return { kind: "object", fields: [], patterns: [], hidden: [] };
}

/** A key that the runtime supplies, and that a client can neither see nor set. */
export function suppliedField(name: string): Field {
  return { name, isOptional: true, isHidden: true, shape: { kind: "never" } };
}

export function unsupported(fault: Fault): Shape {
  return { kind: "unsupported", fault };
}

/** Keeps faults in the shape, so that each tool that uses it reports them. */
export function flagged(shape: Shape, found: readonly Fault[], isTolerated = false): Shape {
  return found.reduceRight<Shape>(
    (inner, fault) => ({ kind: "flagged", inner, fault, isTolerated }),
    shape,
  );
}

/** The shape under every wrapper. */
export function core(shape: Shape): Shape {
  return "inner" in shape ? core(shape.inner) : shape;
}

export function isContainer({ kind }: Shape): boolean {
  return kind === "object" || kind === "array" || kind === "tuple";
}

/** The shape under its prose and its faults. */
export function bare(shape: Shape): Shape {
  const isWrapped = shape.kind === "noted" || shape.kind === "flagged" || shape.kind === "remarked";
  return isWrapped ? bare(shape.inner) : shape;
}

/** Whether the handler's value is another than the one on the wire. */
export function isConverted(shape: Shape): boolean {
  const { kind } = bare(shape);
  return ["set", "map", "listed", ...TEXT_CONVERSIONS].includes(kind);
}

/** The members of a union, or the one shape, each without its wrappers. */
export function alternativesOf(shape: Shape): Shape[] {
  const inner = core(shape);
  const isUnion = inner.kind === "union" || inner.kind === "choice";
  return isUnion ? childrenOf(inner).flatMap(alternativesOf) : [inner];
}

export function orNull(shape: Shape): Shape {
  const kinds = alternativesOf(shape).map(({ kind }) => kind);
  if (kinds.includes("null") || kinds.includes("unknown")) return shape;
  return shape.kind === "never" ? { kind: "null" } : { kind: "nullable", inner: shape };
}

export function mapChildren(shape: Shape, map: (child: Shape) => Shape): Shape {
  if ("inner" in shape) return { ...shape, inner: map(shape.inner) };
  switch (shape.kind) {
    case "array":
      return { ...shape, element: map(shape.element) };
    case "tuple":
      return {
        ...shape,
        items: shape.items.map((item) => map(item)),
        rest: shape.rest && map(shape.rest),
        tail: shape.tail.map((item) => map(item)),
      };
    case "object":
      return {
        ...shape,
        fields: shape.fields.map((field) => ({ ...field, shape: map(field.shape) })),
        patterns: shape.patterns.map(({ pattern, value }) => ({ pattern, value: map(value) })),
        rest: shape.rest && map(shape.rest),
        keys: shape.keys && map(shape.keys),
      };
    case "listed":
      return { ...shape, asType: shape.asType && map(shape.asType) };
    case "union":
      return { ...shape, members: shape.members.map((member) => map(member)) };
    case "choice":
      return {
        ...shape,
        choices: shape.choices.map((each) => ({ ...each, shape: map(each.shape) })),
      };
    default:
      return shape;
  }
}

export function childrenOf(shape: Shape): Shape[] {
  if ("inner" in shape) return [shape.inner];
  switch (shape.kind) {
    case "array":
      return [shape.element];
    case "tuple":
      return [...shape.items, ...(shape.rest ? [shape.rest] : []), ...shape.tail];
    case "object": {
      const children = mapEach(shape.fields, (field) => field.shape);
      for (const { value } of shape.patterns) children.push(value);
      if (shape.rest) children.push(shape.rest);
      if (shape.keys) children.push(shape.keys);
      return children;
    }
    case "listed":
      return shape.asType ? [shape.asType] : [];
    case "union":
      return shape.members;
    case "choice":
      return mapEach(shape.choices, (choice) => choice.shape);
    default:
      return [];
  }
}

/** Every shape that the root reaches, nearest first. */
export function reachableFrom(root: Shape): Set<Shape> {
  const shapes = new Set([root]);
  for (const shape of shapes) for (const child of childrenOf(shape)) shapes.add(child);
  return shapes;
}

/** All that tells a shape from another with the same children. Names do not. */
export function labelOf(shape: Shape): string {
  switch (shape.kind) {
    case "string":
    case "number":
      return (
        shape.kind +
        JSON.stringify(shape.rules) +
        (shape.templates ? JSON.stringify(shape.templates) : "")
      );
    case "limited":
      return shape.kind + JSON.stringify(shape.rules);
    case "literal":
      return shape.kind + JSON.stringify(shape.values);
    case "noted":
      return shape.kind + JSON.stringify(shape.notes);
    case "listed":
      return shape.kind + shape.index;
    case "unsupported":
      return shape.kind + shape.fault.what;
    case "tuple":
      return `${shape.kind} ${shape.required} ${shape.items.length} ${shape.tail.length}`;
    case "object": {
      const keys = mapEach(shape.fields, ({ name, isOptional, initial }) =>
        initial === undefined ? (isOptional ? "?" : "!") + name : [name, initial],
      );
      return (
        shape.kind +
        JSON.stringify([keys, mapEach(shape.patterns, ({ pattern }) => pattern), shape.hidden]) +
        (shape.keys ? " keys" : "")
      );
    }
    default:
      return shape.kind;
  }
}
