import type { IndexSignature, Node, Property, Type } from "../compiler/compiler.js";
import { NUMERIC_KEY } from "../model/pattern.js";
import { faults } from "../model/problems.js";
import { core, unsupported, type Field, type ObjectShape, type Shape } from "../model/shape.js";
import { compareValues } from "../model/unions.js";
import type { View } from "./classify.js";
import { nameOf, siteOf } from "./context.js";
import type { Reader } from "./reader.js";
import { aliasesOfWhole, readValue } from "./values.js";
import { intersect, NO_SCOPE, typeNodeOf, type Leaf, type Reading } from "./written.js";

export interface ObjectSource {
  type: Type;
  view: Extract<View, { kind: "object" }>;
  /** The type's own declarations, each with the type arguments that were written for it. */
  leaves: readonly Leaf[];
  inLibrary: boolean;
}

/** The compiler's order depends on its version and, through unions of keys, on unrelated files. */
function inDeclaredOrder(
  { context, syntax }: Reader,
  { type, view, leaves }: ObjectSource,
): Property[] {
  const { compiler } = context;
  const partKeys =
    view.parts.length > 1
      ? view.parts.map((part) => new Set(compiler.propertiesOf(part).map(({ name }) => name)))
      : [];
  const writtenKeys = leaves.flatMap((leaf) => syntax.keysOf(leaf) ?? []);
  const ranked = compiler.propertiesOf(type).map((property) => {
    const [declaration] = property.declarations;
    const isOwn = declaration !== undefined && view.declarations.includes(declaration.parent);
    const place = declaration
      ? [declaration.getSourceFile().fileName, declaration.pos]
      : ["", writtenKeys.indexOf(property.name)];
    return {
      property,
      rank: [
        partKeys.findIndex((keys) => keys.has(property.name)),
        Number(!isOwn),
        ...place,
        property.name,
      ],
    };
  });
  ranked.sort((a, b) =>
    a.rank.reduce<number>(
      (order, each, index) => order || compareValues(each, b.rank[index] ?? 0),
      0,
    ),
  );
  return ranked.map(({ property }) => property);
}

function keyPattern({ classify }: Reader, key: Type): string | Shape | undefined {
  const view = classify(key);
  if (view.kind === "number") return NUMERIC_KEY;
  if (view.kind !== "string")
    return unsupported(
      view.kind === "unsupported" ? view.fault : faults.noJsonForm("a key that is not text"),
    );
  const [first, ...others] = view.patterns;
  return first && others.map((pattern) => `^(?=${pattern})`).join("") + first;
}

export function readObject(reader: Reader, source: ObjectSource, shape: ObjectShape): void {
  const { context, syntax, tagger } = reader;
  const { compiler } = context;
  let lenders: Leaf[] | undefined;
  const lendersOf = (): Leaf[] => (lenders ??= syntax.lendersOf(source.leaves));

  function writtenAt(declaration: Node): Reading[] {
    const node = typeNodeOf(declaration);
    if (!node) return [];
    const holds = (leaf: Leaf): boolean =>
      leaf.kind === "object" && leaf.declarations.includes(declaration.parent);
    const own = source.leaves.filter(holds);
    const scopes = new Set(
      (own.length > 0 ? own : lendersOf().filter(holds)).map(({ scope }) => scope),
    );
    const readings = (scopes.size > 0 ? [...scopes] : [NO_SCOPE]).flatMap((scope) =>
      syntax.readingsOf({ node, scope }),
    );
    return scopes.size > 1
      ? readings.map((reading) => ({ ...reading, isUncertain: true }))
      : readings;
  }

  /** A property that an interface declares again, with no comment, keeps that of its base. */
  function documented(declaration: Node, name: string): readonly Node[] {
    if (tagger.docOf(declaration)) return [declaration];
    const bases = syntax.basesOf({ declarations: [declaration.parent], scope: NO_SCOPE });
    const inherited = bases.flatMap(
      ({ node }) => compiler.propertyOf(compiler.typeAt(node), name)?.declarations ?? [],
    );
    return inherited
      .filter((each) => each !== declaration)
      .flatMap((each) => documented(each, name));
  }

  function withComments(value: Shape, comments: readonly Node[], own: readonly Node[]): Shape {
    const isSole = (comment: Node): boolean => own.length === 1 && own[0] === comment;
    const constrained = comments.reduce(
      (each, comment) => tagger.withRules(each, comment, !isSole(comment), !isSole(comment)),
      value,
    );
    return tagger.withNotes(constrained, [...comments].reverse());
  }

  /** In `A & Record<string, B>`, the checker gives A's properties their own type alone. */
  function withinIndexes(name: string, members: readonly Type[]): readonly Type[] {
    let allowed = members;
    for (const part of source.view.parts.length > 1 ? source.view.parts : []) {
      if (compiler.propertyOf(part, name)) continue;
      for (const { key, value } of compiler.indexSignaturesOf(part)) {
        const pattern = keyPattern(reader, key);
        if (typeof pattern === "object" || (pattern && !new RegExp(pattern, "u").test(name)))
          continue;
        const narrower = reader
          .membersOf(value)
          .filter((each) => allowed.some((member) => compiler.isAssignable(each, member)));
        const kept = allowed.filter((member) => compiler.isAssignable(member, value));
        const both = [
          ...new Set([
            ...kept,
            ...narrower.filter((each) => !(each.flags & compiler.TypeFlags.Any)),
          ]),
        ];
        // With nothing in common, the property is an exception to the signature, as its author meant.
        if (both.some((each) => reader.classify(each).kind !== "undefined"))
          allowed = kept.length === allowed.length ? kept : both;
      }
    }
    return allowed;
  }

  function readField(property: Property): Field {
    const { name, declarations } = property;
    const editable = declarations.find((each) => !context.isTolerated(each));
    const inLibrary = declarations.length > 0 ? !editable : source.inLibrary;
    const located =
      editable && context.ownerOf(editable) !== "standard library" ? editable : undefined;
    const field = {
      name: property.hasSymbolKey ? "[symbol]" : name,
      isOptional: Boolean(property.flags & compiler.SymbolFlags.Optional),
      site: located && siteOf(located),
      inLibrary,
    };
    if (property.hasSymbolKey)
      return { ...field, shape: unsupported(faults.noJsonForm("keyed by a symbol")) };

    const comments = declarations.flatMap((each) => documented(each, name));
    const readings =
      declarations.length > 0
        ? declarations.map(writtenAt).reduce(intersect)
        : syntax.unnamedValuesOf(source.leaves, name);
    const hiders = [...comments, ...aliasesOfWhole(readings)].filter((each) => tagger.hides(each));
    if (hiders.some((each) => field.isOptional || !context.isTolerated(each)))
      return { ...field, isHidden: true, shape: { kind: "never" } };
    if (name === "__proto__") return { ...field, shape: unsupported(faults.protoKey()) };

    const members = withinIndexes(name, reader.membersOf(property.type()));
    const hasUndefined = members.some((member) => reader.classify(member).kind === "undefined");
    if (hasUndefined && !field.isOptional && !inLibrary)
      return { ...field, shape: unsupported(faults.requiredUndefined()) };

    const value = reader.inside(field, () => readValue(reader, { members, readings, inLibrary }));
    if (core(value).kind !== "never")
      return { ...field, shape: withComments(value, comments, declarations) };
    if (!field.isOptional && !hasUndefined)
      return { ...field, shape: unsupported(faults.noJsonForm("never")) };
    const isAllowed = context.options.types === "full";
    return {
      ...field,
      isOptional: true,
      shape: isAllowed ? { kind: "never" } : unsupported(faults.needsFullTypes("never")),
    };
  }

  function readIndex({ key, value, declaration }: IndexSignature): void {
    const members = reader.membersOf(value);
    const own = declaration ? [declaration] : [];
    const readings = declaration ? writtenAt(declaration) : unnamedValues();
    const inLibrary = declaration ? context.isTolerated(declaration) : source.inLibrary;
    shape.inLibrary ||= inLibrary;
    let read = withComments(
      reader.inside(undefined, () => readValue(reader, { members, readings, inLibrary })),
      own,
      own,
    );
    // A handler may return such a key as undefined.
    if (read.kind !== "never" && members.some((each) => reader.classify(each).kind === "undefined"))
      read = { kind: "optional", inner: read };

    const pattern = keyPattern(reader, key);
    if (typeof pattern === "string") shape.patterns.push({ pattern, value: read });
    else if (pattern === undefined) shape.rest = read;
    // JSON has no symbol keys, so a signature for them asks nothing of it.
    else if (!(key.flags & compiler.TypeFlags.ESSymbolLike)) shape.rest = pattern;
  }

  function unnamedValues(): Reading[] {
    const own = syntax.unnamedValuesOf(source.leaves);
    return own.length > 0 ? own : syntax.unnamedValuesOf(lendersOf());
  }

  const [first] = source.view.parts.length === 1 ? source.view.declarations : [];
  const named =
    first &&
    (nameOf(first)
      ? first
      : first.parent.kind === compiler.SyntaxKind.TypeAliasDeclaration && first.parent);
  shape.name = named && context.ownerOf(named) !== "standard library" ? nameOf(named) : undefined;
  shape.fields = inDeclaredOrder(reader, source).map(readField);
  compiler.indexSignaturesOf(source.type).forEach(readIndex);
  shape.patterns.sort((a, b) => compareValues(a.pattern, b.pattern));
  // A record has nothing but its keys, so one that fits no pattern is a mistake and not an extra.
  if (shape.patterns.length > 0 && shape.fields.length === 0) shape.rest ??= { kind: "never" };
}
