// The names that JSON loses, of an enum's members and a tuple's, as prose for the model.

import type { List, Node } from "../compiler/compiler.js";
import { unreadFaults } from "../model/doc.js";
import { addNotes } from "../model/notes.js";
import { withCause } from "../model/problems.js";
import { flagged, type Notes, type Shape } from "../model/shape.js";
import { nameOf } from "./context.js";
import type { Member, ValueReader } from "./position.js";

export function labelsOf({ labels }: List): Notes {
  const names = labels?.map((label) => label && nameOf(label)) ?? [];
  return names.some(Boolean) ? { legend: `[${names.map((name) => name ?? "_").join(", ")}]` } : {};
}

/** Adds an enum's own comment, and its members' names if their values are numbers. */
export function withEnumProse(
  { context, comments }: ValueReader,
  shape: Shape,
  members: readonly Member[],
): Shape {
  const { compiler } = context;
  const solid = members.filter(({ view }) => view.kind !== "null");
  const found = solid.flatMap(({ type, view }) => {
    if (!(type.flags & compiler.TypeFlags.EnumLiteral) || view.kind !== "literal") return [];
    const node = compiler.symbolOf(type)?.declarations[0] as Node;
    // An enum of one member has one type, which is declared by either.
    return { member: node.members?.[0] ?? node, value: view.value };
  });
  if (found.length === 0) return shape;
  found.sort((a, b) => a.member.pos - b.member.pos);

  const owners = [...new Set(found.map(({ member }) => member.parent))];
  const unread = [...owners, ...found.map(({ member }) => member)].flatMap((node) => {
    const doc = context.isTolerated(node) ? undefined : comments.docOf(node);
    const place = context.is(node, "EnumMember") ? "property" : "anything";
    const found = doc ? unreadFaults(doc, `on the enum or enum member ${nameOf(node)}`, place) : [];
    return found.map((fault) => withCause(fault, context.describe(node)));
  });
  if (context.options.types === "basic") return flagged(shape, unread);

  // One member of many, such as a discriminator, is not what the enum's comment is about.
  const isWhole =
    owners.length === 1 &&
    found.length === solid.length &&
    (found.length > 1 || owners[0]?.members?.length === 1);
  const names = found.flatMap(({ member, value }) =>
    typeof value === "number" ? `${value} = ${nameOf(member)}` : [],
  );
  const described = comments.withNotes(shape, isWhole ? owners : []);
  const notes = names.length > 0 ? { legend: names.join(", ") } : {};
  return flagged(addNotes(described, notes), unread);
}
