import type { Type } from "../../compiler/compiler.js";
import type { Lens } from "../classify.js";
import { memoize } from "../context.js";
import { markerNamed } from "./markers.js";

/** A type's structure to some depth, without markers and what they change. */
export function createPrinter({ context, classify }: Lens): (type: Type, depth: number) => string {
  const { compiler } = context;
  const printsOf = memoize((_: Type): string[] => []);

  function printUnion(type: Type, depth: number): string {
    const members = context.membersOf(type).map((member) => ({ member, view: classify(member) }));
    const kinds = new Set<string>(members.map(({ view }) => view.kind));
    const kept = members.filter(
      ({ view }) =>
        view.kind !== "undefined" &&
        view.kind !== "never" &&
        !(view.kind === "literal" && kinds.has(typeof view.value)),
    );
    return [...new Set(kept.map(({ member }) => print(member, depth)))].sort().join("|");
  }

  function printOwn(given: Type, depth: number): string {
    const view = classify(given);
    const type = view.standsFor ?? given;
    const inside = (child: () => Type): string => (depth > 0 ? printUnion(child(), depth - 1) : "");
    if (view.kind === "literal") return JSON.stringify(view.value);
    if (view.kind === "list")
      return `[${view.list.elements.map((each) => inside(() => each)).join()}]`;
    if (view.kind !== "object") return view.kind === "any" ? "unknown" : view.kind;
    const members = compiler
      .propertiesOf(type)
      .filter(({ name }) => !markerNamed(name))
      .map((property) => `${property.hasSymbolKey ? "" : property.name}:${inside(property.type)}`);
    const indexes = compiler.indexSignaturesOf(type).map(({ value }) => inside(() => value));
    // A marker on keys can turn their literals into properties, so a record is known by its values.
    return `{${[...new Set(indexes.length > 0 && depth === 0 ? ["*"] : [...members, ...indexes])].sort().join()}}`;
  }

  function print(type: Type, depth: number): string {
    return (printsOf(type)[depth] ??= String(context.idOf(printOwn(type, depth))));
  }
  return print;
}
