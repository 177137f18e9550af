// Puts a comment's description, default and examples on a shape.

import { alternativesOf, TEXT_CONVERSIONS, type Json, type Notes, type Shape } from "./shape.js";
import type { Doc } from "./doc.js";

function couldBe(shape: Shape, value: Json): boolean {
  return alternativesOf(shape).some((member) => {
    if (member.kind === "literal") return member.values.some((literal) => literal === value);
    if (member.kind === "unknown" || member.kind === "listed") return true;
    if (Array.isArray(value)) return member.kind === "array" || member.kind === "tuple";
    const isText = TEXT_CONVERSIONS.some((kind) => kind === member.kind);
    return (value === null ? "null" : typeof value) === (isText ? "string" : member.kind);
  });
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text, (_key, value: Json) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(text);
      return value;
    }) as Json;
  } catch {
    return undefined;
  }
}

/** A tag's text as a value of this shape: JSON if that fits, or else the bare text. */
function readValue(written: string, shape: Shape): Json | undefined {
  const text = written.replace(/^```\w*\n([^]*)\n\s*```$|^`([^`]*)`$/, "$1$2").trim();
  const readings = [parseJson(text), text.replace(/^'([^']*)'$/, "$1")];
  return readings.find((value) => value !== undefined && couldBe(shape, value));
}

function notesOf(doc: Doc, shape: Shape): [Notes, asides: string[]] {
  const notes: Notes = {};
  const asides: string[] = [];
  if (doc.description !== undefined) notes.description = doc.description;
  if (doc.default !== undefined) {
    const value = readValue(doc.default, shape);
    if (value === undefined) asides.push(`Default: ${doc.default}`);
    else notes.default = value;
  }
  for (const example of doc.examples) {
    const value = readValue(example, shape);
    if (value === undefined) asides.push(`Example: ${example}`);
    else (notes.examples ??= []).push(value);
  }
  if (doc.isDeprecated) notes.deprecated = true;
  return [notes, asides];
}

export function addNotes(shape: Shape, notes: Notes): Shape {
  if (shape.kind === "flagged") return { ...shape, inner: addNotes(shape.inner, notes) };
  if (shape.kind === "noted") return { ...shape, notes: { ...shape.notes, ...notes } };
  return Object.keys(notes).length > 0 ? { kind: "noted", inner: shape, notes } : shape;
}

/** The comment wins over the notes that the shape has already, from its alias. */
export function applyNotes(shape: Shape, doc: Doc): Shape {
  if (shape.kind === "never") return shape;
  const [notes, asides] = notesOf(doc, shape);
  if (asides.length > 0) {
    const description =
      notes.description ?? (shape.kind === "noted" ? shape.notes.description : undefined);
    notes.description = [...(description === undefined ? [] : [description]), ...asides].join("\n");
  }
  return addNotes(shape, notes);
}
