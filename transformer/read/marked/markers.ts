// Markers that make the checker carry a tagged declaration's identity along with its type. Each
// leaves the type as much itself as it can be: a list stays a plain list, marked on its elements.

import type { Type } from "../../compiler/compiler.js";
import type { Context } from "../context.js";

/**
 * How strings and numbers are marked. As "primitives" they take the branches that plain ones do in
 * `T extends object`, but two such numbers have no intersection and `string` is not assignable to
 * such a string. With "brands" it is the other way round, so that is tried where the first fails.
 */
export const STYLES = ["primitives", "brands"] as const;
export type Style = (typeof STYLES)[number];

export interface Marker {
  /** The index of the tagged declaration. */
  index: number;
  /**
   * "as": this type is it. "is": the literals beside this stand-in are. "in": the list around this
   * is. "of": this key is its twin.
   */
  role: "as" | "is" | "in" | "of";
}

/** Case-blind and unanchored, since a helper may rename keys. */
const NAME = /\$\$(\d+)\$(as|is|in|of)/i;

export const MARKERS_FILE = "~toolshape-markers.d.ts";
export const PICK_PREFIX = "$$";

export const SHARED = `
type $$Pick<T, K extends keyof T> = Pick<T, K | Extract<keyof T, \`\${string}$$\${string}\`>>;
type $$Brand<Name extends string> = { [Key in Name]?: undefined };
type $$Text<Name extends string> = \`\${string & $$Brand<Name>}\`;
type $$Element<T, Name extends string, In> =
  unknown extends T ? $$Brand<Name>
  : T extends undefined ? T
  : T extends readonly unknown[] ? T | In
  : T extends object ? T & $$Brand<Name>
  : T extends string ? (string extends T ? $$Text<Name> : T | Name)
  : T | In;
type $$List<T, Name extends string, In> = { [Key in keyof T]: $$Element<T[Key], Name, In> };
type $$Mark<T, Id extends string, As, Is, In, Mode> =
  unknown extends T ? $$Brand<\`\${Id}as\`>
  : T extends null | undefined ? T
  : T extends readonly unknown[] ? (T[number][] extends T ? $$List<T, \`\${Id}in\`, In> : Required<T> extends readonly [unknown, ...unknown[]] | readonly [...unknown[], unknown] ? $$List<T, \`\${Id}in\`, In> : T & $$Brand<\`\${Id}as\`>)
  : T extends object ? T & $$Brand<\`\${Id}as\`>
  : T extends string ? ({} extends Record<T, 1>
    ? ([Mode, string] extends ["replace", unknown] | ["keep", T] ? $$Text<\`\${Id}as\`> : T & $$Brand<\`\${Id}as\`>)
    : T | \`\${Id}is\`)
  : T extends number ? ({} extends Record<T, 1>
    ? ([Mode, T] extends ["replace", unknown] | ["keep", As] ? As : T & $$Brand<\`\${Id}as\`>)
    : T | Is)
  : T | Is;
`;

/**
 * What to put around a type or a value to mark it. A primitive's marker replaces any that it had.
 * Where the type is generic, what it replaced could not be looked up, so a brand is added to that.
 * The declarations are for a global script.
 */
export function wrappingFor(
  index: number,
  style: Style,
  isValue = false,
  isGeneric = false,
): Record<"before" | "after" | "declarations", string> {
  const mode = style === "brands" ? "brand" : isGeneric ? "keep" : "replace";
  const id = `$$${index}$`;
  // A member of an ambient enum with no value is a number that is distinct from all others.
  const enums = ["as", "is", "in"].map((role) => `declare enum ${id}${role} { ${id}${role} }`);
  const rest = `, "${id}", ${id}as, ${id}is, ${id}in, "${mode}">`;
  if (!isValue) return { before: "$$Mark<", after: rest, declarations: enums.join(" ") };
  const mark = `declare function ${id}mark<T>(value: T): { value: $$Mark<T${rest} };`;
  return { before: `${id}mark(`, after: ").value", declarations: [...enums, mark].join(" ") };
}

export function twinName(name: string, index: number): string {
  return `${name}$$${index}$of`;
}

export function markerNamed(name: string): Marker | undefined {
  const [, index, role] = NAME.exec(name) ?? [];
  return role ? { index: Number(index), role: role.toLowerCase() as Marker["role"] } : undefined;
}

/** The markers on one member of a union, and on the placeholders if it is a template. */
export function markersOn(context: Context, type: Type): Marker[] {
  const { compiler } = context;
  const { TypeFlags } = compiler;
  if (type.flags & (TypeFlags.Intersection | TypeFlags.TemplateLiteral | TypeFlags.StringMapping))
    return compiler.partsOf(type).flatMap((part) => markersOn(context, part));
  let names: string[] = [];
  if (type.flags & TypeFlags.Enum) names = [compiler.symbolOf(type)?.name ?? ""];
  else if (type.flags & TypeFlags.StringLiteral) names = [String(compiler.valueOf(type))];
  else if (type.flags & TypeFlags.Object && !compiler.listOf(type)) names = brandsOn(context, type);
  return names.flatMap((name) => markerNamed(name) ?? []);
}

/** `Record<keyof Page, boolean>` has the key of `Page`'s brand too, but is not made of that type. */
function brandsOn({ compiler, isRecord }: Context, type: Type): string[] {
  const properties = compiler.propertiesOf(type);
  const keepsValues = (): boolean =>
    properties.some(({ declarations }) => declarations.length > 0) &&
    !compiler.symbolOf(type)?.declarations.some(isRecord);
  return properties
    .filter(({ name }) => name.includes("$$"))
    .filter((brand) => keepsValues() || brand.type().flags & compiler.TypeFlags.Undefined)
    .map(({ name }) => name);
}
