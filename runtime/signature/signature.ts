// A tool as a short TypeScript signature. It starts with every part left out, and writes them out
// level by level, smallest first, while there is room. So its cost does not grow with the type.

import { createNamer } from "../schema/json-schema.js";
import { resolve, type NamedNode } from "../schema/node.js";
import { normalized } from "../schema/reading/normalized.js";
import { piecesOf, resultPieces } from "./pieces.js";
import type { Group, Piece, Signed } from "./pieces.js";
import { keyText, shorten, typeName } from "./text.js";

export const MAX_SIGNATURE = 2000;
/** What a result may take even where the input could use it. */
const RESULT_ROOM = 600;
const MAX_NAME = 48;
const MAX_COMMENT = 240;
/** How much of its room a group takes when it is cut. The rest is for the types of its keys. */
const CUT_SHARE = 0.75;

const PUNCTUATION = {
  object: ["{ ", "; ", " }"],
  union: ["", " | ", ""],
  tuple: ["[", ", ", "]"],
} as const;

/**
 * Where a part stands, in the order in which parts get room. One at the top has no key by which a
 * model could ask for it, so it is cut short, and not left out.
 */
const PLACES = ["top", "required", "optional", "comment"] as const;

type Place = (typeof PLACES)[number];
type Text = readonly (string | Slot)[];

/** A part of the signature, which holds `short` until it is opened. */
interface Slot {
  readonly kind: "group" | "comment" | "declaration";
  readonly short: string;
  /** The text, less the entries that do not fit in `room`. Undefined if none does. */
  readonly long: (room: number) => Text | undefined;
  readonly place: Place;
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
  return { kind: "comment", short: "", long, place: "comment" };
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

/** With its outermost groups written out. Undefined if one of them does not fit. */
function unfolded(text: Text, room: number): Text | undefined {
  const parts = text.map((each) =>
    isSlot(each) && each.kind === "group" ? each.long(room) : [each],
  );
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** Turns pieces into slots, and keeps one declaration for each named type. */
class Slots {
  readonly declarations = new Map<NamedNode["target"], [name: string, slot: Slot]>();
  readonly #uniqueName = createNamer();

  textOf(pieces: readonly Piece[], place: Place): Text {
    return pieces.flatMap((piece): Text => {
      if (typeof piece === "string") return [piece];
      if (piece.kind === "named") return this.#referenceTo(piece, place);
      const long = (room: number): Text | undefined => this.#groupText(piece, place, room);
      return [{ kind: "group", short: typeName(piece.name.slice(-MAX_NAME)), long, place }];
    });
  }

  #groupText({ kind, entries }: Group, place: Place, room: number): Text | undefined {
    const all = entries().map(({ pieces, comment = [], isRequired = false }) => {
      const keyPlace = isRequired ? "required" : "optional";
      let text = this.textOf(pieces, kind === "object" ? keyPlace : place);
      // A union of names would say no more than one name does.
      if (kind === "union" && place !== "top") text = unfolded(text, Infinity)!;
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

  #referenceTo({ name: wanted, target }: NamedNode, place: Place): Text {
    if (!this.declarations.has(target)) {
      const name = this.#uniqueName(typeName(wanted.slice(0, MAX_NAME)));
      const long = (room: number): Text | undefined => {
        const body = unfolded(this.textOf(piecesOf(target(), name), place), room);
        return body && [`\ntype ${name} = `, ...body];
      };
      this.declarations.set(target, [name, { kind: "declaration", short: "", long, place }]);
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
  const rankOf = ({ place }: Slot): number => PLACES.indexOf(place);
  offers.sort((a, b) => rankOf(a.slot) - rankOf(b.slot) || a.cost - b.cost);

  // The members of a union at the top share the room, so that none crowds the others out.
  const sharers = slots.filter(({ place }) => place === "top").length;
  for (const [at, { slot, text: whole, cost }] of offers.entries()) {
    const share = slot.place === "top" ? room / (sharers - at) : Infinity;
    const text = cost > share ? slot.long(share * CUT_SHARE) : whole;
    if (!text || lengthOf(text) - slot.short.length > room) continue;
    room -= lengthOf(text) - slot.short.length;
    slot.opened = text;
  }
  return room;
}

/** Opens level after level, and gives the room that is left. */
function openAll(text: Text, room: number): number {
  let level = text.filter(isSlot);
  while (level.length > 0) {
    const closed = [...new Set(level)].filter(({ opened }) => !opened);
    room = openLevel(closed, room);
    level = closed.flatMap(({ opened = [] }) => opened.filter(isSlot));
  }
  return room;
}

/** As a method: `name(input: …): …`, then the named types that it refers to. */
export function signatureOf(tool: Signed): string {
  const returned = tool.result();
  const resultType = returned ? [": ", ...resultPieces(normalized(returned), "Result")] : [];
  const slots = new Slots();
  const input = slots.textOf(piecesOf(resolve(normalized(tool.input())), "Input"), "top");
  const result = slots.textOf(resultType, "top");
  const signature = [`${keyText(tool.name)}(input: `, ...input, ")", ...result];

  // A model has to write the input, so that comes first. A trial shows what to keep for the result.
  const kept = RESULT_ROOM - openAll(new Slots().textOf(resultType, "top"), RESULT_ROOM);
  const left = openAll(input, MAX_SIGNATURE - lengthOf(signature) - kept);
  openAll(result, left + kept);

  const declared = [...slots.declarations.values()].flatMap(([, { opened = [] }]) => opened);
  // Only lists within lists, hundreds deep, can be too long with nothing opened.
  return shorten(print([...signature, ...declared]), MAX_SIGNATURE);
}
