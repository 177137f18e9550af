// Mends refused arguments where their schema leaves one reading. It decides nothing about
// validity: what it gives is parsed as usual.

import { MAX_ISSUES, Refusal } from "../base/issues.js";
import { isRecord, MAX_DEPTH, typeOf } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { candidatesFor, declaredAt, has, type Container } from "../schema/members.js";
import { isNever, isOptional, perNode, type Node, type ObjectNode } from "../schema/node.js";
import { bySpelling, spellingOf } from "../schema/slips.js";
import { mayTake, wireLeavesOf } from "../schema/wire.js";
import type { Parser } from "./parsers.js";

type Objects = readonly ObjectNode[];
type Mend = (nodes: Node[], value: unknown) => unknown;

/** What JSON text holds, or undefined. */
function fromJsonText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const digitsOf = (number: string): string =>
  /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ""))?.[0] ?? "";

/** What JSON text holds, unless reading it would round a number. */
function readExactly(text: string): unknown {
  const value = fromJsonText(text);
  if (value === undefined || (typeof value === "number" && String(value) === text)) return value;
  const numbers = text.replace(/\\./g, "").matchAll(/"[^"]*"|(\d[\d.e+-]*)/gi);
  for (const [, number] of numbers)
    if (number && digitsOf(number) !== digitsOf(String(Number(number)))) return undefined;
  return value;
}

const takes = (nodes: Node[], value: unknown): boolean =>
  nodes.some((node) => mayTake(node, value));

function nodesAt(members: readonly Node[], key: string | number, value: unknown): Node[] {
  const declared = members.flatMap((member) => declaredAt(member, key, value as Container));
  return declared.filter((node) => !isNever(node));
}

const spellingsOf = perNode(({ fields }: ObjectNode) =>
  bySpelling([...fields.keys()].filter((key) => !isNever(fields.get(key)!))),
);

function spelledLike(members: Objects, key: string): string[] {
  const spelling = spellingOf(key);
  return [...new Set(members.flatMap((member) => spellingsOf(member).get(spelling) ?? []))];
}

const requiredOf = perNode(({ fields }: ObjectNode) =>
  [...fields.keys()].filter((key) => !isOptional(fields.get(key)!)),
);

/** The objects that the value's tags pick, or all of them if a tag fits none. */
function objectsFor(leaves: Node[], value: Container): Objects {
  const picked = candidatesFor(leaves, value);
  return (picked instanceof Refusal ? leaves : picked).filter((leaf) => leaf.kind === "object");
}

/** An unknown key takes an absent one's name, where neither has another match. */
function renamed(members: Objects, value: Container): Container {
  const unknown = Object.keys(value).filter((key) => nodesAt(members, key, value).length === 0);
  const names = new Map<string, string>();
  for (const [key, rival] of bySpelling(unknown).values()) {
    const [meant, other] = spelledLike(members, key!).filter((each) => !has(value, each));
    if (meant !== undefined && other === undefined && rival === undefined) names.set(key!, meant);
  }
  if (names.size === 0) return value;
  return Object.fromEntries(Object.keys(value).map((key) => [names.get(key) ?? key, value[key]]));
}

/** Where no key is declared: the first that holds an object with keys of the input. */
function findWrapper(members: Objects, args: Container): string | undefined {
  const keys = Object.keys(args);
  if (keys.some((key) => nodesAt(members, key, args).length > 0)) return undefined;
  return keys.find((key, at) => {
    const held = args[key];
    // Text that is not JSON costs an exception, so only a few are tried.
    const inner = typeof held === "string" && at < MAX_ISSUES ? fromJsonText(held) : held;
    return isRecord(inner) && Object.keys(inner).some((each) => spelledLike(members, each)[0]);
  });
}

function repair(root: Node, args: unknown): unknown {
  // What no reading mends. Past what feedback can show, the rest is left as it is.
  let faults = 0;

  function mendObject(leaves: Node[], sent: Container, next: Mend): unknown {
    const asSent = objectsFor(leaves, sent);
    const value = renamed(asSent, sent);
    const members = value === sent ? asSent : objectsFor(leaves, value);
    if (!members.some((member) => requiredOf(member).every((key) => key in value))) faults++;
    let mended = value;
    for (const key of Object.keys(value)) {
      const nodes = nodesAt(members, key, value);
      const meansAbsent =
        value[key] === null &&
        !takes(nodes, null) &&
        nodes.some(isOptional) &&
        !members.some((member) => requiredOf(member).includes(key));
      const child = meansAbsent ? undefined : next(nodes, value[key]);
      if (child === value[key]) continue;
      if (mended === sent) mended = { ...sent };
      if (meansAbsent) delete mended[key];
      else mended[key] = child;
    }
    return mended;
  }

  /** Text within text is not read for containers, since each level would cost the whole again. */
  function mend(nodes: Node[], value: unknown, depth: number, isInText: boolean): unknown {
    if (nodes.length === 0 || faults > MAX_ISSUES || depth > MAX_DEPTH) return value;
    if (!takes(nodes, value)) {
      const read = typeof value === "string" ? readExactly(value) : undefined;
      const types = isInText ? ["number", "boolean"] : ["number", "boolean", "object", "array"];
      if (types.includes(typeOf(read)) && takes(nodes, read)) return mend(nodes, read, depth, true);
      faults++;
      return value;
    }
    if (typeof value !== "object" || value === null) return value;
    // What is known of one node's leaves is remembered, so they are not copied.
    const leaves =
      nodes.length === 1 ? wireLeavesOf(nodes[0]!) : [...new Set(nodes.flatMap(wireLeavesOf))];
    if (leaves.some(({ kind }) => kind === "unknown" || kind === "opaque")) return value;
    const next: Mend = (inner, child) => mend(inner, child, depth + 1, isInText);
    if (!Array.isArray(value)) return mendObject(leaves, value as Container, next);
    const lists = leaves.filter(({ kind }) => kind === "list");
    const mended = value.map((item, at) => next(nodesAt(lists, at, value), item));
    return mended.every((item, at) => item === value[at]) ? value : mended;
  }

  const mendRoot = (value: unknown): unknown => mend([root], value, 0, false);
  if (!isRecord(args)) return mendRoot(args);
  const members = wireLeavesOf(root).filter((leaf) => leaf.kind === "object");
  const wrapper = findWrapper(members, args);
  if (wrapper === undefined) return mendRoot(args);
  const isMisspelt = spelledLike(members, wrapper).length > 0;
  // Unwrapping would drop the other keys. Alone, a misspelt key could be read either way.
  if (Object.keys(args).length > 1) return isMisspelt ? mendRoot(args) : args;
  if (isMisspelt) return args;
  const inner = mendRoot(args[wrapper]);
  return isRecord(inner) ? inner : args;
}

export function withRepair(parse: Parser, describe: () => Node): Parser {
  const tree = lazy(describe);
  function retry(args: unknown, parsed: unknown): unknown {
    if (!(parsed instanceof Refusal)) return parsed;
    const repaired = repair(tree(), args);
    return repaired === args ? parsed : parse(repaired);
  }
  return (args) => {
    const parsed = parse(args);
    return parsed instanceof Promise
      ? parsed.then((done) => retry(args, done))
      : retry(args, parsed);
  };
}
