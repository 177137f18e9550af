// A tree, cut down until its JSON Schema fits a number of bytes. A key that is too large gives way
// to a note with its path.

import { toDocument } from "../schema/json-schema.js";
import { isNever, isOptional, perNode } from "../schema/node.js";
import type { ListNode, Node, ObjectNode } from "../schema/node.js";
import { objectRoot } from "../schema/root.js";
import { mayTake, wireLeavesOf } from "../schema/wire.js";
import { commentOf } from "../signature/pieces.js";
import { shorten } from "../signature/text.js";

/** Undefined for a part that cannot be asked for. */
type Path = string | undefined;

/** A schema with more nodes than this is too large, so it need not be written to be measured. */
const MAX_NODES = 3000;
/** Less room than this holds nothing but a note. */
const MIN_ROOM = 300;
const MAX_NOTE = 120;
const MAX_SMALL_TYPE = 1000;

export function bytesOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

function childrenOf(node: Node): readonly (Node | undefined)[] {
  if ("inner" in node) return [node.inner];
  if ("wire" in node) return [node.wire];
  if (node.kind === "named") return [node.target()];
  if (node.kind === "union") return node.members;
  if (node.kind === "list") return [...node.head, node.rest, ...node.tail];
  return node.kind === "object" ? [...node.fields.values(), node.rest] : [];
}

const weightOf = perNode((root: Node): number => {
  const reached = new Set([root]);
  for (const node of reached) {
    for (const child of childrenOf(node)) if (child) reached.add(child);
    if (reached.size > MAX_NODES) return Infinity;
  }
  return bytesOf(toDocument(root));
});

function withProse(node: Node, ...parts: string[]): Node {
  const description = parts.filter((part) => part !== "").join(" ");
  return description === "" ? node : { ...node, notes: { ...node.notes, description } };
}

function proseOf(node: Node, length: number): string {
  return shorten(commentOf(node).join(" "), length);
}

/** A scalar that is large only for its prose keeps its type. */
function smallTypeOf(node: Node): Node | undefined {
  const leaves = wireLeavesOf(node);
  if (leaves.some((leaf) => childrenOf(leaf).length > 0 || leaf.kind === "opaque")) return;
  const bare = unionOf(mergedLeavesOf(node).map((leaf) => ({ ...leaf, notes: undefined })));
  const type: Node = mayTake(node, null) ? { kind: "nullable", inner: bare } : bare;
  return weightOf(type) <= MAX_SMALL_TYPE ? type : undefined;
}

function noteFor(node: Node, path: Path): Node {
  const type = smallTypeOf(node);
  const fate = type ? "Shortened" : "Left out";
  const advice = path ? `${fate}: ask for the path ${JSON.stringify(path)}.` : `${fate}.`;
  const inner = withProse(type ?? { kind: "unknown" }, proseOf(node, MAX_NOTE), advice);
  return isOptional(node) ? { kind: "optional", inner } : inner;
}

/** As many as fit, and how many do not. */
function listing(items: readonly unknown[], room: number): string {
  const texts: string[] = [];
  for (const item of items) {
    room -= bytesOf(item) + ", ".length;
    if (room < 0) return `${texts.join(", ")} and ${items.length - texts.length} more`;
    texts.push(String(item));
  }
  return texts.join(", ");
}

function cutObject(object: ObjectNode, path: Path, room: number): Node {
  const pathOf = (key: string): Path => (path === "" ? key : path && `${path}.${key}`);
  const published = [...object.fields].filter(([, field]) => !isNever(field));
  const choices = published.map(([key, whole]) => {
    const note = noteFor(whole, pathOf(key));
    const least = weightOf(note) < weightOf(whole) ? note : whole;
    const keyWeight = (isOptional(whole) ? 1 : 2) * (bytesOf(key) + ":,".length);
    return { key, whole, least, weight: keyWeight + weightOf(least) };
  });
  choices.sort(
    (a, b) => Number(isOptional(a.whole)) - Number(isOptional(b.whole)) || a.weight - b.weight,
  );

  // Keys for which there is not even room for a note are only named.
  const isCrowded = choices.reduce((sum, { weight }) => sum + weight, 0) > room;
  const roomForNames = isCrowded ? Math.min(bytesOf(choices.map(({ key }) => key)), room * 0.8) : 0;
  room -= roomForNames;
  const chosen = new Map<string, Node>();
  for (const { key, least, weight } of choices) {
    if (weight > room) continue;
    room -= weight;
    chosen.set(key, least);
  }
  const noted = choices.filter(({ key, whole, least }) => chosen.has(key) && least !== whole);
  for (const { key, whole, least } of noted.sort((a, b) => weightOf(a.whole) - weightOf(b.whole))) {
    const added = weightOf(whole) - weightOf(least);
    if (added > room) continue;
    room -= added;
    chosen.set(key, whole);
  }

  const keys = published.map(([key]) => key);
  const fields = new Map(keys.flatMap((key) => (chosen.has(key) ? [[key, chosen.get(key)!]] : [])));
  const unlisted = keys.filter((key) => !chosen.has(key));
  if (unlisted.length > 0) {
    const advice = path === undefined ? "" : `, each at the path "${pathOf("<key>")}"`;
    const names = listing(unlisted, roomForNames + room);
    return withProse({ kind: "object", fields }, `Further keys${advice}: ${names}.`);
  }
  const extras = (object.patterns ?? []).map(([, value]) => value).concat(object.rest ?? []);
  const rest = extras.length > 0 ? outline(unionOf(extras), path, room * 0.9) : undefined;
  return { kind: "object", fields, rest };
}

function cutList(list: ListNode, path: Path, room: number): Node {
  const share = (room * 0.9) / childrenOf(list).length;
  const cut = (item: Node): Node => outline(item, path, share);
  const { head, rest, tail, rules } = list;
  return { kind: "list", head: head.map(cut), rest: rest && cut(rest), tail: tail.map(cut), rules };
}

function cutLeaf(leaf: Node, path: Path, room: number): Node {
  if (weightOf(leaf) <= room) return leaf;
  if (leaf.kind === "object") return cutObject(leaf, path, room);
  if (leaf.kind === "list") return cutList(leaf, path, room);
  // A part of an `enum` would say that the other values are wrong.
  if (leaf.kind === "literal")
    return withProse({ kind: "unknown" }, `One of: ${listing([...leaf.values], room)}.`);
  return leaf.kind === "opaque" ? noteFor(leaf, undefined) : { kind: leaf.kind as "string" };
}

function unionOf(members: Node[]): Node {
  return members.length > 1 ? { kind: "union", members } : (members[0] ?? { kind: "null" });
}

/** A union's objects become one, and so do its literals. */
function mergedLeavesOf(node: Node): Node[] {
  const leaves = wireLeavesOf(node).filter(({ kind }) => kind !== "null");
  const objects = leaves.filter(({ kind }) => kind === "object");
  const values = new Set(leaves.flatMap((leaf) => ("values" in leaf ? [...leaf.values] : [])));
  const merged = leaves.filter(({ kind }) => kind !== "object" && kind !== "literal");
  if (objects.length > 0) merged.push(objectRoot(unionOf(objects))!);
  if (values.size > 0) merged.push({ kind: "literal", values });
  return merged;
}

/** It goes by the weights of parts, so the whole may be somewhat larger than `room`. */
export function outline(node: Node, path: Path, room: number): Node {
  if (weightOf(node) <= room) return node;
  if (room < MIN_ROOM) return noteFor(node, undefined);
  const leaves = mergedLeavesOf(node);
  // The merged object's prose tells its alternatives apart.
  const prose = new Set([node, ...leaves].map((each) => proseOf(each, Math.floor(room / 20))));
  const heavy = leaves.filter((leaf) => weightOf(leaf) > MIN_ROOM).length;
  const share = (room - bytesOf([...prose])) / Math.max(heavy, 1);
  const cut = unionOf(leaves.map((leaf) => cutLeaf(leaf, path, share)));
  prose.add(String(cut.notes?.description ?? ""));
  const described = withProse(cut, ...prose);
  const inner: Node = mayTake(node, null) ? { kind: "nullable", inner: described } : described;
  return isOptional(node) ? { kind: "optional", inner } : inner;
}
