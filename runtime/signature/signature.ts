// A tool as a short TypeScript signature. It starts with every part left out, and writes them out
// level by level, smallest first, while there is room. So its cost does not grow with the type.

import { createNamer } from "../schema/json-schema.js";
import { resolve, type NamedNode } from "../schema/node.js";
import { piecesOf, resultPieces } from "./pieces.js";
import type { Group, Piece, Signed } from "./pieces.js";
import { keyText, shorten, typeName } from "./text.js";

export const MAX_SIGNATURE = 2000;
const MAX_NAME = 48;
const MAX_COMMENT = 240;
/** How much of its room a group takes when it is cut. The rest is for the types of its keys. */
const CUT_SHARE = 0.75;

const PUNCTUATION = {
  object: ["{ ", "; ", " }"],
  union: ["", " | ", ""],
  tuple: ["[", ", ", "]"],
} as const;

type Text = readonly (string | Slot)[];

/** A place in the signature, which holds `short` until it is opened. */
interface Slot {
  readonly kind: "group" | "comment" | "declaration";
  readonly short: string;
  /** The text, less the entries that do not fit in `room`. Undefined if none does. */
  readonly long: (room: number) => Text | undefined;
  /** No object holds it, so there is no key by which to ask for it. It is cut, not left out. */
  readonly isTop: boolean;
  opened?: Text;
}

const isSlot = (each: string | Slot): each is Slot => typeof each !== "string";

function lengthOf(text: Text): number {
  return text.reduce((sum, each) => sum + (isSlot(each) ? each.short : each).length, 0);
}

/** Declarations are printed after the signature, and not where they are referred to. */
function print(text: Text): string {
  function printSlot({ kind, short, opened }: Slot): string {
    return opened && kind !== "declaration" ? print(opened) : short;
  }
  return text.map((each) => (isSlot(each) ? printSlot(each) : each)).join("");
}

function commentSlot(lines: readonly string[]): Slot {
  const long = (): Text => [`/** ${shorten(lines.join(" "), MAX_COMMENT)} */ `];
  return { kind: "comment", short: "", long, isTop: false };
}

/** The entries that fit, in their order. Required keys have the first claim. */
function fitting(entries: { text: Text; isRequired: boolean }[], room: number): Text[] {
  const claims = entries.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired));
  const kept = new Set();
  for (const entry of claims) {
    const length = lengthOf(entry.text) + " | ".length;
    if (length > room) continue;
    room -= length;
    kept.add(entry);
  }
  return entries.filter((entry) => kept.has(entry)).map(({ text }) => text);
}

/** Turns pieces into slots, and keeps one declaration for each named type. */
class Slots {
  readonly declarations = new Map<NamedNode["target"], [name: string, slot: Slot]>();
  private readonly uniqueName = createNamer();

  textOf(pieces: readonly Piece[], isTop: boolean): Text {
    return pieces.flatMap((piece): Text => {
      if (typeof piece === "string") return [piece];
      if (piece.kind === "named") return this.referenceTo(piece, isTop);
      const long = (room: number): Text | undefined => this.groupText(piece, isTop, room);
      return [{ kind: "group", short: typeName(piece.name.slice(-MAX_NAME)), long, isTop }];
    });
  }

  private groupText({ kind, entries }: Group, isTop: boolean, room: number): Text | undefined {
    const all = entries().map(({ pieces, comment = [], isRequired = false }) => {
      const text = this.textOf(pieces, isTop && kind !== "object");
      return { text: comment.length > 0 ? [commentSlot(comment), ...text] : text, isRequired };
    });
    if (all.length === 0) return [kind === "object" ? "{}" : "[]"];
    const kept = fitting(all, kind === "tuple" ? Infinity : room);
    if (kept.length === 0) return undefined;
    const [open, separator, close] = PUNCTUATION[kind];
    const joined = kept.flatMap((text, at) => (at === 0 ? text : [separator, ...text]));
    const more = kept.length < all.length ? ` /* and ${all.length - kept.length} more */` : "";
    return [open, ...joined, more, close];
  }

  private referenceTo({ name: wanted, target }: NamedNode, isTop: boolean): Text {
    if (!this.declarations.has(target)) {
      const name = this.uniqueName(typeName(wanted.slice(0, MAX_NAME)));
      const long = (room: number): Text | undefined => {
        // Its outermost group is written at once, since `type Tree = Tree` would say nothing.
        const body = this.textOf(piecesOf(target(), name), isTop).map((each) =>
          isSlot(each) && each.kind === "group" ? each.long(room) : [each],
        );
        if (!body.every((text) => text !== undefined)) return undefined;
        return [`\ntype ${name} = `, ...body.flat()];
      };
      this.declarations.set(target, [name, { kind: "declaration", short: "", long, isTop }]);
    }
    return this.declarations.get(target)!;
  }
}

/** Opens what fits of one level, and gives the room that is left. */
function openLevel(slots: Slot[], room: number): number {
  const offers = slots.map((slot) => {
    const text = slot.long(Infinity)!;
    return { slot, text, cost: lengthOf(text) - slot.short.length };
  });
  const isComment = ({ slot }: { slot: Slot }): number => Number(slot.kind === "comment");
  offers.sort((a, b) => isComment(a) - isComment(b) || a.cost - b.cost);

  // The input and the result share the room, so that neither crowds the other out.
  let sharers = slots.filter(({ isTop }) => isTop).length;
  for (const { slot, text: whole, cost } of offers) {
    const share = slot.isTop ? room / sharers-- : room;
    const text = slot.isTop && cost > share ? slot.long(share * CUT_SHARE) : whole;
    if (!text || lengthOf(text) - slot.short.length > room) continue;
    room -= lengthOf(text) - slot.short.length;
    slot.opened = text;
  }
  return room;
}

/** As a method: `name(input: …): …`, then the named types that it refers to. */
export function signatureOf(tool: Signed): string {
  const slots = new Slots();
  const input = slots.textOf(piecesOf(resolve(tool.input()), "Input"), true);
  const returned = tool.result();
  const result = returned ? [": ", ...slots.textOf(resultPieces(returned, "Result"), true)] : [];
  const signature = [`${keyText(tool.name)}(input: `, ...input, ")", ...result];

  const offered = new Set<Slot>();
  let room = MAX_SIGNATURE - lengthOf(signature);
  let level = signature.filter(isSlot);
  while (level.length > 0) {
    const fresh = [...new Set(level)].filter((slot) => !offered.has(slot));
    for (const slot of fresh) offered.add(slot);
    room = openLevel(fresh, room);
    level = fresh.flatMap(({ opened = [] }) => opened.filter(isSlot));
  }

  const declared = [...slots.declarations.values()].flatMap(([, { opened = [] }]) => opened);
  // Only lists within lists, hundreds deep, can be too long with nothing opened.
  return shorten(print([...signature, ...declared]), MAX_SIGNATURE);
}
