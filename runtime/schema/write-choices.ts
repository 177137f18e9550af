// What a declared type lets a part of a result be, and which of that a value is.

import { Refusal } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { conversionOf } from "./conversions.js";
import { candidatesFor } from "./members.js";
import { itemAt, minimumLength, perNode, resolve } from "./node.js";
import type { ConversionNode, ForeignNode, ListNode, Node, ObjectNode } from "./node.js";

/** A type's alternatives, by the kind of value that each is for. Scalars need none. */
export interface Choices {
  readonly codecs: ForeignNode[];
  /** What the `toJSON` of a declared class gives. */
  readonly viaToJson: Node[];
  readonly conversions: ConversionNode[];
  readonly objects: ObjectNode[];
  readonly lists: ListNode[];
  /** It takes anything. */
  isOpen: boolean;
  /** It takes nothing, as `void` does. */
  isEmpty: boolean;
}

const UNKNOWN: Node = { kind: "unknown" };
const ANY_OBJECT: ObjectNode = { kind: "object", fields: new Map(), rest: UNKNOWN };
const ANY_LIST: ListNode = { kind: "list", head: [], rest: UNKNOWN, tail: [] };

function gather(node: Node, into: Choices): void {
  if (node.viaToJson) {
    into.viaToJson.push({ ...node, viaToJson: false });
    into.isEmpty = false;
    return;
  }
  switch (node.kind) {
    case "never":
      return;
    case "optional":
      return gather(node.inner, into);
    case "named":
      return gather(node.target(), into);
    case "nullable":
      gather(node.inner, into);
      break;
    case "union":
      for (const member of node.members) gather(member, into);
      break;
    case "foreign":
      if (node.encode) into.codecs.push(node);
      else gather(node.writtenAs ?? node.wire, into);
      break;
    case "conversion":
      into.conversions.push(node);
      break;
    case "object":
      into.objects.push(node);
      break;
    case "list":
      into.lists.push(node);
      break;
    case "unknown":
    case "opaque":
      into.isOpen = true;
      break;
    default:
      node.kind satisfies "string" | "number" | "boolean" | "null" | "literal";
  }
  into.isEmpty = false;
}

/** A value may have its JSON form already. That reading never competes with a declared one. */
function addJsonForms({ conversions, viaToJson, objects, lists }: Choices): void {
  const wires = conversions.map(({ wire }) => choicesOf(wire));
  const forms = viaToJson.map(choicesOf);
  // With an index signature, a row that lacks its `toJSON` would give all that it holds.
  const closed = forms.flatMap((form) => form.objects).filter(({ rest }) => !rest);
  if (objects.length === 0) objects.push(...wires.flatMap((wire) => wire.objects), ...closed);
  if (lists.length === 0) lists.push(...[...wires, ...forms].flatMap((form) => form.lists));
}

export const choicesOf: (node: Node) => Choices = perNode((node) => {
  const choices: Choices = {
    codecs: [],
    viaToJson: [],
    conversions: [],
    objects: [],
    lists: [],
    isOpen: false,
    isEmpty: true,
  };
  gather(node, choices);
  if (!choices.isOpen) addJsonForms(choices);
  // Beside a declared member, so that what that one hides stays hidden.
  if (choices.isOpen && choices.objects.length > 0) choices.objects.push(ANY_OBJECT);
  if (choices.isOpen && choices.lists.length > 0) choices.lists.push(ANY_LIST);
  return choices;
});

export function unionOf(nodes: readonly Node[]): Node {
  const members = [...new Set(nodes)];
  return members.length === 1 ? members[0]! : { kind: "union", members };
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
    case "string":
      // A template literal type may be all that tells two members apart.
      return (
        typeof value === "string" &&
        (node.rules ?? []).every((rule) => rule.name !== "pattern" || rule.value.test(value))
      );
    case "number":
    case "boolean":
      return typeof value === node.kind;
    case "null":
      return value === null;
    case "literal":
      return node.values.has(value as null);
    case "never":
    case "named":
      return false;
    case "unknown":
    case "opaque":
      return true;
    case "foreign":
      return node.writtenAs ? fits(node.writtenAs, value, levels) : value !== undefined;
    case "conversion":
      return conversionOf(value) === node.name;
    case "optional":
      return value === undefined || fits(node.inner, value, levels);
    case "nullable":
      return value === null || value === undefined || fits(node.inner, value, levels);
    case "union":
      return node.members.some((member) => fits(member, value, levels));
    case "list":
      return Array.isArray(value) && (levels === 0 || listFits(node, value, levels - 1));
    case "object":
      if (!isRecord(value)) return false;
      for (const [key, field] of levels > 0 ? node.fields : [])
        if (!fits(field, read(value, key), levels - 1)) return false;
      return true;
  }
}

/** A key's value, which a class's getter may give, but not `Object.prototype`. */
export function read(value: Record<string, unknown>, key: string): unknown {
  return key in Object.prototype && !Object.hasOwn(value, key) ? undefined : value[key];
}

/** The members that the value fits, or else all that no discriminator rules out. */
export function fitting<Member extends Node>(members: Member[], value: object): Member[] {
  const tagged = candidatesFor(members, value as Record<string, unknown>);
  const candidates = tagged instanceof Refusal ? members : (tagged as Member[]);
  if (candidates.length < 2) return candidates;
  const found = candidates.filter((member) => fits(member, value, FIT_LEVELS));
  return found.length > 0 ? found : candidates;
}
