// Mends refused arguments where their schema leaves one reading. It decides nothing about
// validity: what it gives is parsed as usual.

import { andThen } from "../base/eventually.js";
import { MAX_ISSUES, Refusal } from "../base/issues.js";
import { isRecord, MAX_DEPTH } from "../base/json.js";
import { candidatesFor, containersOf, declaredBy, fieldsOf } from "../schema/members.js";
import type { Container, Members } from "../schema/members.js";
import { isNever, isOptional, perNode, type Node } from "../schema/node.js";
import { bySpelling, spellingOf } from "../schema/slips.js";
import { mayTake, wireLeavesOf } from "../schema/wire.js";
import type { Parser } from "./parsers.js";

type Mend = (nodes: Members, value: unknown) => unknown;

/** What JSON text holds. Undefined for any other text or value. */
function fromJsonText(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A number's significant digits. */
function digitsOf(number: string): string | undefined {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ""))?.[0];
}

/** Whether reading JSON text would round a number in it. */
function wouldRound(text: string): boolean {
  const stringsAndNumbers = text.replace(/\\./g, "").matchAll(/"[^"]*"|(\d[\d.e+-]*)/gi);
  for (const [, number] of stringsAndNumbers)
    if (number && digitsOf(number) !== digitsOf(String(Number(number)))) return true;
  return false;
}

const takes = (nodes: Members, value: unknown): boolean =>
  nodes.some((node) => mayTake(node, value));

function nodesAt(members: Members, key: string | number, value: unknown): Node[] {
  return declaredBy(members, key, value as Container).filter((node) => !isNever(node));
}

function keysWhere(member: Node, test: (field: Node) => boolean): string[] {
  return [...fieldsOf(member)].flatMap(([key, field]) => (test(field) ? key : []));
}

const requiredOf = perNode((member: Node) => keysWhere(member, (field) => !isOptional(field)));
const spellingsOf = perNode((member: Node) =>
  bySpelling(keysWhere(member, (field) => !isNever(field))),
);

function spelledLike(members: Members, key: string): string[] {
  const spelling = spellingOf(key);
  return [...new Set(members.flatMap((member) => spellingsOf(member).get(spelling) ?? []))];
}

/** The leaves that the value's tags pick, or all objects if a tag fits none. */
function membersFor(leaves: Members, value: Container): Members {
  const picked = candidatesFor(leaves, value);
  return picked instanceof Refusal ? containersOf(leaves).object : picked;
}

/** An unknown key takes an absent one's name, where neither has another match. */
function renamed(members: Members, value: Container): Container {
  const keys = Object.keys(value);
  const unknown = keys.filter((key) => nodesAt(members, key, value).length === 0);
  const names = new Map<string, string>();
  for (const [key, ...rivals] of bySpelling(unknown).values()) {
    const meant = spelledLike(members, key!).filter((each) => !Object.hasOwn(value, each));
    if (meant.length === 1 && rivals.length === 0) names.set(key!, meant[0]!);
  }
  if (names.size === 0) return value;
  return Object.fromEntries(keys.map((key) => [names.get(key) ?? key, value[key]]));
}

/** Where no key is declared: the first that holds an object with keys of the input. */
function findWrapper(members: Members, args: Container): string | undefined {
  const keys = Object.keys(args);
  if (keys.some((key) => nodesAt(members, key, args).length > 0)) return undefined;
  return keys.find((key, at) => {
    // Text that is not JSON costs an exception, so only a few are tried.
    const held = (at < MAX_ISSUES && fromJsonText(args[key])) || args[key];
    return isRecord(held) && Object.keys(held).some((each) => spelledLike(members, each)[0]);
  });
}

function repair(root: Node, args: unknown): unknown {
  // What no reading mends. Past what feedback can show, the rest is left as it is.
  let faults = 0;

  function mendObject(leaves: Members, sent: Container, next: Mend): unknown {
    const value = renamed(membersFor(leaves, sent), sent);
    // A tag may have got its name only now.
    const members = membersFor(leaves, value);
    const required = members.map(requiredOf);
    if (!required.some((keys) => keys.every((key) => key in value))) faults++;
    let mended = value;
    for (const [key, given] of Object.entries(value)) {
      const nodes = nodesAt(members, key, value);
      const meansAbsent =
        given === null &&
        !takes(nodes, null) &&
        nodes.some(isOptional) &&
        !required.some((keys) => keys.includes(key));
      const child = meansAbsent ? undefined : next(nodes, given);
      if (child === given) continue;
      if (mended === sent) mended = { ...sent };
      if (meansAbsent) delete mended[key];
      else mended[key] = child;
    }
    return mended;
  }

  /** Text within text is not read for containers, since each level would cost the whole again. */
  function mend(nodes: Members, value: unknown, depth = 0, isInText = false): unknown {
    if (nodes.length === 0 || faults > MAX_ISSUES || depth > MAX_DEPTH) return value;
    if (!takes(nodes, value)) {
      const read = fromJsonText(value);
      const isScalar = typeof read === "number" || typeof read === "boolean";
      const isReadable = isScalar || (!isInText && read === Object(read));
      if (isReadable && takes(nodes, read) && !wouldRound(value as string))
        return mend(nodes, read, depth, true);
      faults++;
      return value;
    }
    if (typeof value !== "object" || value === null) return value;
    // What is known of one node's leaves is remembered, so they are not copied.
    const leaves = nodes.length === 1 ? wireLeavesOf(nodes[0]!) : nodes.flatMap(wireLeavesOf);
    if (leaves.some(({ kind }) => kind === "unknown" || kind === "opaque")) return value;
    const next: Mend = (inner, child) => mend(inner, child, depth + 1, isInText);
    if (!Array.isArray(value)) return mendObject(leaves, value as Container, next);
    const lists = membersFor(leaves, value as never);
    const mended = value.map((item, at) => next(nodesAt(lists, at, value), item));
    return mended.every((item, at) => item === value[at]) ? value : mended;
  }

  const members = wireLeavesOf(root).filter(({ kind }) => kind === "object");
  const wrapper = isRecord(args) ? findWrapper(members, args) : undefined;
  if (wrapper === undefined) return mend([root], args);
  const isMisspelt = spelledLike(members, wrapper).length > 0;
  const isAlone = Object.keys(args as Container).length === 1;
  // Unwrapping would drop the other keys. Alone, a misspelt key could be read either way.
  if (!isAlone) return isMisspelt ? mend([root], args) : args;
  if (isMisspelt) return args;
  const inner = mend([root], (args as Container)[wrapper]);
  return isRecord(inner) ? inner : args;
}

export function withRepair(parse: Parser, tree: () => Node): Parser {
  return (args) =>
    andThen(parse(args), (parsed) => {
      const repaired = parsed instanceof Refusal ? repair(tree(), args) : args;
      return repaired === args ? parsed : parse(repaired);
    });
}
