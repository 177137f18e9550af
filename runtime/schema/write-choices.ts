// What a declared type lets a part of a result be, and which of that a value is.

import { Refusal } from "../base/issues.js";
import { conversionOf } from "./conversions.js";
import { candidatesFor, sentAt, type Container } from "./members.js";
import { itemAt, minimumLength, perNode, resolve } from "./node.js";
import type { ConversionNode, ForeignNode, ListNode, Node, ObjectNode } from "./node.js";
import { mayTake } from "./wire.js";

/** A type's alternatives, by the kind of value that each is for. Scalars need none. */
export interface Choices {
  readonly codecs: ForeignNode[];
  /** What the `toJSON` of a declared class gives. */
  readonly viaToJson: Node[];
  readonly conversions: ConversionNode[];
  readonly objects: ObjectNode[];
  readonly lists: ListNode[];
  /** It takes anything. */
  readonly isOpen: boolean;
  /** It takes nothing, as `void` does. */
  readonly isEmpty: boolean;
}

export const NULL: Node = { kind: "null" };
const UNKNOWN: Node = { kind: "unknown" };
const ANY_OBJECT: ObjectNode = { kind: "object", fields: new Map(), rest: UNKNOWN };
const ANY_LIST: ListNode = { kind: "list", head: [], rest: UNKNOWN, tail: [] };

/** As `leavesOf`, but it stops at a `toJSON`, and looks through a schema that has no codec. */
function alternativesOf(node: Node): Node[] {
  if (node.viaToJson) return [node];
  switch (node.kind) {
    case "never":
      return [];
    case "named":
      return alternativesOf(node.target());
    case "optional":
      return alternativesOf(node.inner);
    case "nullable":
      return [NULL, ...alternativesOf(node.inner)];
    case "union":
      return node.members.flatMap(alternativesOf);
    case "foreign":
      return node.encode ? [node] : alternativesOf(node.writtenAs ?? node.wire);
    default:
      return [node];
  }
}

export const choicesOf: (node: Node) => Choices = perNode((node) => {
  const all = alternativesOf(node);
  const ofKind = <Leaf extends Node>(kind: Leaf["kind"]): Leaf[] =>
    all.filter((leaf): leaf is Leaf => leaf.kind === kind && !leaf.viaToJson);
  const viaToJson = all.flatMap((leaf) => (leaf.viaToJson ? { ...leaf, viaToJson: false } : []));
  const conversions = ofKind<ConversionNode>("conversion");
  const objects = ofKind<ObjectNode>("object");
  const lists = ofKind<ListNode>("list");
  const isOpen = ofKind("unknown").length + ofKind("opaque").length > 0;

  if (isOpen) {
    // Beside a declared member, so that what that one hides stays hidden.
    if (objects.length > 0) objects.push(ANY_OBJECT);
    if (lists.length > 0) lists.push(ANY_LIST);
  } else {
    // A value may have its JSON form already. That reading never competes with a declared one.
    const wires = conversions.map(({ wire }) => choicesOf(wire));
    const forms = viaToJson.map(choicesOf);
    // With an index signature, a row that lacks its `toJSON` would give all that it holds.
    const closed = forms.flatMap((form) => form.objects).filter(({ rest }) => !rest);
    if (objects.length === 0) objects.push(...wires.flatMap((wire) => wire.objects), ...closed);
    if (lists.length === 0) lists.push(...[...wires, ...forms].flatMap((form) => form.lists));
  }
  const codecs = ofKind<ForeignNode>("foreign");
  return { codecs, viaToJson, conversions, objects, lists, isOpen, isEmpty: all.length === 0 };
});

export function choicesAmong(nodes: readonly Node[]): Choices {
  const members = [...new Set(nodes)];
  return choicesOf(members.length === 1 ? members[0]! : { kind: "union", members });
}

/** Members are told apart this far down, so that the cost does not grow with the value. */
const FIT_LEVELS = 3;

function listFits(list: ListNode, items: unknown[], levels: number): boolean {
  if (items.length < minimumLength(list)) return false;
  return items.slice(0, list.head.length + 1).every((item, index) => {
    const declared = itemAt(list, index, items.length);
    return declared !== undefined && fits(declared, item, levels);
  });
}

function fits(given: Node, value: unknown, levels: number): boolean {
  const node = resolve(given);
  if (given.viaToJson) return value !== undefined;
  switch (node.kind) {
    case "foreign":
      return node.writtenAs ? fits(node.writtenAs, value, levels) : value !== undefined;
    case "conversion":
      return conversionOf(value) === node.name;
    case "optional":
    case "nullable":
      if (value === undefined || (value === null && node.kind === "nullable")) return true;
      return fits(node.inner, value, levels);
    case "union":
      return node.members.some((member) => fits(member, value, levels));
  }
  if (!mayTake(node, value)) return false;
  if (node.kind === "list") return levels === 0 || listFits(node, value as unknown[], levels - 1);
  if (node.kind === "object") {
    for (const [key, field] of levels > 0 ? node.fields : [])
      if (!fits(field, sentAt(value as Container, key), levels - 1)) return false;
  }
  // A template literal type may be all that tells two members apart.
  const { rules = [] } = node;
  return rules.every((rule) => rule.name !== "pattern" || rule.value.test(value as string));
}

/** The members that the value fits, or else all that no discriminator rules out. */
export function fitting<Member extends Node>(members: Member[], value: object): Member[] {
  if (members.length < 2) return members;
  const tagged = candidatesFor(members, value as Container);
  const candidates = tagged instanceof Refusal ? members : (tagged as Member[]);
  if (candidates.length < 2) return candidates;
  const found = candidates.filter((member) => fits(member, value, FIT_LEVELS));
  return found.length > 0 ? found : candidates;
}
