// Decides what an inferred schema accepts, and makes the value that goes on.
//
// A union picks its member by tests, of which the costly ones are remembered. The value is then
// built in one pass, in which the other members travel along as rivals, so that their keys are not
// lost. Each container gives up after 21 issues. So the cost of any value is in step with its size.

import { alsoTaking, heaviest, Issues, Refusal, TOO_LONG, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { CONVERSIONS } from "./conversions.js";
import { addressed, candidatesFor, containersOf, contradictedTag } from "./members.js";
import { declaredAt, declares, fieldsOf, has, isContainer, ranked } from "./members.js";
import { scalarsFirst, withRivals, type Container, type Members } from "./members.js";
import { isNever, isOptional, itemAt, minimumLength, resolve, signaturesAt } from "./node.js";
import type { ConversionNode, ForeignNode, ListNode, Node, ObjectNode } from "./node.js";
import { createIdentify, meaningOf, RULES, type Identify } from "./rules.js";
import { strayIssues, straysAmong, type Strays } from "./strays.js";

export interface ParseOptions {
  readonly strays: Strays;
  /** Gives the verdict of a user's schema. Without it, the node's `wire` decides. */
  readonly ask?: (node: ForeignNode, input: unknown, isTrial: boolean) => unknown;
  /** An object whose own stray keys are for the caller to judge. */
  readonly shared?: unknown;
}

/**
 * "test" and "explain" are trials, which take a node alone and build nothing. A test stops at the
 * first issue. An explanation finds them all, and is asked for only once a value has been refused.
 */
type Mode = "build" | "test" | "explain";

/**
 * To remember every verdict on a wide value would take more memory than the value. So past the
 * first thousand, a cheap one is worked out again instead.
 */
export function isWorthRemembering(steps: number, remembered = 0): boolean {
  return remembered < 1000 || steps >= 24;
}

const NONE: Members = [];
const MISFIT = new Refusal([]);
const STRAY = Symbol("stray");
const HIDDEN = Symbol("hidden");
const NOT_TOGETHER = "Not allowed together with the other keys";

/** What is known of pairs of a node and a value. */
class Memo<T> extends Map<Node, Map<unknown, T>> {
  keep(node: Node, input: unknown, known: T): T {
    if (!this.has(node)) this.set(node, new Map());
    this.get(node)!.set(input, known);
    return known;
  }
}

function refuse(issue: Issue, input: unknown): Refusal {
  return new Refusal([{ ...issue, input }]);
}

function say(message: string, input: unknown, path?: string[]): Refusal {
  return refuse({ code: "custom", message, path }, input);
}

function expected(type: string, input: unknown): Refusal {
  return new Refusal([{ code: "invalid_type", expected: type, input }]);
}

function noneOf(refusals: Refusal[], input: unknown): Refusal {
  if (refusals.length === 1) return refusals[0]!;
  const errors = refusals.map(({ issues }) => issues);
  return refuse({ code: "invalid_union", errors, weight: heaviest(errors) }, input);
}

/** The node and its rivals for this value, or nothing if it has none. */
function contenders(node: Node, rivals: Members, value: Container): Members {
  const members = rivals.length > 0 ? withRivals(node, rivals, value) : NONE;
  return members.length > 1 ? members : NONE;
}

/** Refuses a key that only members with another tag declare, as TypeScript does in a literal. */
function ruledOut(key: string, value: Container, members: Members): Refusal | undefined {
  const owners = members.filter((member) => declares(member, key, value));
  const [tag, ...others] = owners.map((member) => contradictedTag(member, value));
  if (tag === undefined || tag === key || others.includes(undefined)) return undefined;
  return say(`Not allowed with this value of ${JSON.stringify(tag)}`, value[key]);
}

/** A user's schema parses a value alone, and would lose a key that only its rivals name. */
function lostKey(node: ForeignNode, rivals: Members, value: Container): string | undefined {
  const members = contenders(node, rivals, value);
  const isLost = (key: string): boolean =>
    members.some((member) => fieldsOf(member).has(key)) && !declares(node, key, value);
  return members === NONE ? undefined : Object.keys(value).find(isLost);
}

/** The state of parsing one value. */
export class Parse {
  #mode: Mode = "build";
  #steps = 0;
  #tested: Memo<boolean> | undefined;
  #explained: Memo<Refusal> | undefined;
  #identify: Identify | undefined;
  #hasAsked = false;

  constructor(readonly options: ParseOptions) {}

  /** The parsed value, or a `Refusal`. */
  value(node: Node, input: unknown, rivals: Members = NONE): unknown {
    this.#steps++;
    switch (node.kind) {
      case "string":
      case "boolean":
        return typeof input === node.kind ? this.#ruled(node, input) : expected(node.kind, input);
      case "number":
        return Number.isFinite(input) ? this.#ruled(node, input) : expected("number", input);
      case "null":
        return input === null ? input : expected("null", input);
      case "never":
        return expected("never", input);
      case "unknown":
      case "opaque":
        return input;
      case "conversion":
        return this.#converted(node, input, rivals);
      case "foreign":
        return this.#foreign(node, input, rivals);
      case "literal":
        if (node.values.has(input as null)) return input;
        return refuse({ code: "invalid_value", choices: node.values }, input);
      case "optional":
      case "nullable": {
        if (input === undefined && node.fallback !== undefined)
          return this.value(node.inner, structuredClone(node.fallback));
        if (input === (node.kind === "optional" ? undefined : null)) return input;
        const result = this.value(node.inner, input, rivals);
        if (!(result instanceof Refusal)) return result;
        const what = node.kind === "optional" ? { takesAbsence: true } : { takesNull: true };
        return new Refusal(alsoTaking(what, result.issues));
      }
      case "named":
        if (this.#mode === "build") return this.value(resolve(node), input, rivals);
        // All recursion passes here, so no trial walks a large subtree twice.
        return this.#fits(resolve(node), input) ? input : this.#whyNot(resolve(node), input);
      case "union":
        return this.#union(node.members, input, rivals);
      case "list":
        return this.#list(node, input, rivals);
      case "object":
        return this.#object(node, input, rivals);
      default:
        return node satisfies never;
    }
  }

  #ruled({ rules }: Node, value: unknown, found?: Issue[]): unknown {
    if (!rules) return found ? new Refusal(found) : value;
    if (typeof value === "string") this.#steps += value.length >> 4;
    for (const rule of rules) {
      const { holds, issue } = meaningOf(rule);
      if (rule.name === "uniqueItems") this.#identify ??= createIdentify();
      try {
        if (holds(value, rule.value, this.#identify!)) continue;
      } catch {
        // Arguments have been measured, so only a regular expression can run out of stack.
        return refuse(TOO_LONG, value);
      }
      (found ??= []).push({ ...issue(rule.value, value), input: value });
      // So that an upper bound protects a costly pattern.
      if (rule.name === "maxLength" || rule.name === "maxItems") break;
    }
    return found ? new Refusal(found) : value;
  }

  /**
   * The form in which items are compared. Parsing can make them equal, so that is the parsed one.
   * But a trial builds none, and a user's schema may give instances that cannot be compared.
   */
  #comparable(input: unknown, parsed: unknown): unknown {
    return this.#mode !== "build" || this.#hasAsked ? input : parsed;
  }

  #converted(node: ConversionNode, input: unknown, rivals: Members): unknown {
    const parsed = this.value(node.wire, input, rivals);
    if (parsed instanceof Refusal) return parsed;
    const ruled = this.#ruled(node, this.#comparable(input, parsed));
    if (ruled instanceof Refusal) return ruled;
    const value = CONVERSIONS[node.name].decode(parsed as never);
    if (value === undefined) return refuse(RULES.format.issue("uri", ""), input);
    if (!Array.isArray(parsed)) return value;

    let count = (value as Set<unknown>).size;
    if (node.name === "map") {
      const identify = (this.#identify ??= createIdentify());
      const keys = new Set((ruled as unknown[][]).map(([key]) => identify(key)));
      count = Math.min(count, keys.size);
    }
    if (count === parsed.length) return value;
    return say(`${node.name === "map" ? "Keys" : "Items"} must be unique`, input);
  }

  #foreign(node: ForeignNode, input: unknown, rivals: Members): unknown {
    const { ask } = this.options;
    if (!ask) return this.value(node.wire, input, rivals);
    if (node.isListed && isContainer(input) && this.#mindsStraysOf(input)) {
      // All else is for the user's schema to judge, which may take more than it publishes.
      const described = this.value(node.wire, input, rivals);
      const slips = described instanceof Refusal ? straysAmong(described.issues) : [];
      if (slips.length > 0) return new Refusal(slips);
    }
    this.#hasAsked = true;
    const parsed = ask(node, input, this.#mode !== "build");
    if (parsed instanceof Refusal) return parsed;
    const lost = isRecord(input) ? lostKey(node, rivals, input) : undefined;
    if (lost !== undefined) return say(NOT_TOGETHER, input, [lost]);
    const ruled = this.#ruled(node, input);
    return ruled instanceof Refusal ? ruled : parsed;
  }

  #trial(mode: Mode, node: Node, input: unknown): unknown {
    const outer = this.#mode;
    this.#mode = mode;
    const result = this.value(node, input);
    this.#mode = outer;
    return result;
  }

  #fits(node: Node, input: unknown): boolean {
    const verdicts = this.#tested?.get(node);
    if (verdicts?.has(input)) return verdicts.get(input)!;
    const before = this.#steps;
    const fits = !(this.#trial("test", node, input) instanceof Refusal);
    if (!isWorthRemembering(this.#steps - before, verdicts?.size)) return fits;
    // From now on, this test is one step.
    this.#steps = before + 1;
    return (this.#tested ??= new Memo()).keep(node, input, fits);
  }

  /** For a value that does not fit the node. */
  #whyNot(node: Node, input: unknown): Refusal {
    if (this.#mode === "test") return MISFIT;
    const memo = (this.#explained ??= new Memo());
    const known = memo.get(node)?.get(input);
    return known ?? memo.keep(node, input, this.#trial("explain", node, input) as Refusal);
  }

  #union(nodes: Members, input: unknown, rivals: Members): unknown {
    if (nodes.length === 1) return this.value(nodes[0]!, input, rivals);
    const members = isContainer(input) ? candidatesFor(nodes, input) : NONE;
    if (members instanceof Refusal) return this.#withSlips(members, nodes, input);
    if (members.length === 0) return this.#firstFit(nodes, input);
    if (members.length === 1) return this.value(members[0]!, input, rivals);

    const groups = ranked(addressed(members, input as Container), input as Container);
    for (const group of groups) {
      const fit = group.find((member) => this.#fits(member, input));
      if (!fit) continue;
      return this.#mode === "build" ? this.value(fit, input, [...members, ...rivals]) : input;
    }
    const refusals = groups[0]!.map((member) => this.#whyNot(member, input));
    return this.#withSlips(noneOf(refusals, input), nodes, input);
  }

  #firstFit(nodes: Members, input: unknown): unknown {
    const members = scalarsFirst(nodes);
    const refusals: Refusal[] = [];
    for (const member of members) {
      const result = this.value(member, input);
      if (!(result instanceof Refusal)) return result;
      refusals.push(result);
    }
    return noneOf(refusals, input);
  }

  /** Where no member fits, a slip may be the reason. */
  #withSlips(refusal: Refusal, nodes: Members, input: unknown): Refusal {
    if (!isRecord(input) || !this.#mindsStraysOf(input)) return refusal;
    const slips = strayIssues("slips", containersOf(nodes).object, input);
    return new Refusal([...slips, ...refusal.issues]);
  }

  /** A trial has no rivals, so it cannot tell which keys would be stripped. */
  #mindsStraysOf(input: Container): boolean {
    const { strays, shared } = this.options;
    return strays !== "strip" && this.#mode === "build" && input !== shared;
  }

  #givesUp(issues: Issues): boolean {
    return this.#mode === "test" || issues.isFull;
  }

  #child(node: Node, key: string | number, parent: Container, members: Members): unknown {
    const input = parent[key];
    if (members === NONE || !isContainer(input)) return this.value(node, input);
    const rivals = members.flatMap((member) => declaredAt(member, key, parent));
    return this.value(node, input, rivals);
  }

  #list(node: ListNode, input: unknown, rivals: Members): unknown {
    if (!Array.isArray(input)) return expected("array", input);
    const { length } = input;
    const [least, most] = [minimumLength(node), node.rest ? Infinity : node.head.length];
    if (length < least) return refuse(RULES.minItems.issue(least, input), input);
    if (length > most) return refuse(RULES.maxItems.issue(most, input), input);

    const parent = input as unknown as Container;
    const members = contenders(node, rivals, parent);
    // Made at its full size, since a list that grows takes room for 17 items at once.
    const output = this.#mode === "build" ? new Array<unknown>(length) : input;
    let issues: Issues | undefined;
    for (let index = 0; index < length; index++) {
      const item = this.#child(itemAt(node, index, length)!, index, parent, members);
      if (item instanceof Refusal) {
        issues ??= new Issues();
        if (this.#givesUp(issues.add(index, item))) return new Refusal(issues.list);
      } else if (output !== input) {
        output[index] = item;
      }
    }
    const ruled = this.#ruled(node, issues ? input : this.#comparable(input, output), issues?.list);
    return ruled instanceof Refusal ? ruled : output;
  }

  #object(node: ObjectNode, input: unknown, rivals: Members): unknown {
    if (!isRecord(input)) return expected("object", input);
    const members = contenders(node, rivals, input);
    const isPassedOver = members !== NONE && !addressed(members, input).includes(node);
    // A member that converts the value could not stand in for one that does not.
    if (isPassedOver && members.every((member) => !("wire" in member)))
      return this.#union(members, input, NONE);

    const output: Container = {};
    let issues: Issues | undefined;
    for (const [key, field] of node.fields) {
      let value: unknown;
      if (has(input, key) && (input[key] !== undefined || isOptional(field))) {
        value = this.#child(field, key, input, members);
      } else if (field.fallback !== undefined) {
        value = this.value(field, undefined);
      } else if (!isOptional(field)) {
        value = this.value(field, undefined) ?? expected("nonoptional", undefined);
      } else {
        // An absent `toString?: number` must read as undefined, not as the inherited function.
        if (key in Object.prototype)
          Object.defineProperty(output, key, { writable: true, configurable: true });
        continue;
      }
      if (value instanceof Refusal) {
        issues ??= new Issues();
        if (this.#givesUp(issues.add(key, value))) return new Refusal(issues.list);
      } else {
        output[key] = value;
      }
    }

    const mindsStrays = this.#mindsStraysOf(input);
    const readsExtras = node.rest || node.patterns || node.keys || members !== NONE || mindsStrays;
    let hasStrays = false;
    for (const key of readsExtras ? Object.keys(input) : []) {
      if (node.fields.has(key)) continue;
      const value = this.#unlessHidden(node, key, input, members);
      if (value instanceof Refusal) {
        issues ??= new Issues();
        if (this.#givesUp(issues.add(key, value))) return new Refusal(issues.list);
      } else if (value === STRAY) {
        hasStrays = true;
      } else if (value !== HIDDEN) {
        output[key] = value;
      }
    }
    if (hasStrays && mindsStrays) {
      const slips = strayIssues(this.options.strays, members === NONE ? [node] : members, input);
      if (slips.length > 0) return new Refusal([...slips, ...(issues?.list ?? [])]);
    }
    return issues ? new Refusal(issues.list) : output;
  }

  /** A hidden key is judged as any other, so that no refusal gives it away, and only then dropped. */
  #unlessHidden(node: ObjectNode, key: string, parent: Container, members: Members): unknown {
    const value = this.#extra(node, key, parent, members);
    if (value instanceof Refusal || value === STRAY) return value;
    const hides = (member: Node): boolean =>
      member.kind === "object" && !!member.hidden?.includes(key);
    // What a rival publishes may not be dropped in silence.
    if (members.some((member) => fieldsOf(member).has(key)))
      return hides(node) ? say(NOT_TOGETHER, parent[key]) : value;
    return hides(node) || members.some(hides) ? HIDDEN : value;
  }

  /** The value of a key that the object does not name. */
  #extra(node: ObjectNode, key: string, parent: Container, members: Members): unknown {
    const input = parent[key];
    if (node.keys && !this.#fits(node.keys, key))
      return refuse({ code: "invalid_key", issues: this.#whyNot(node.keys, key).issues }, key);
    const own = signaturesAt(node, key);
    const theirs = members.flatMap((member) => declaredAt(member, key, parent));
    if (own.length === 0 && (theirs.length === 0 || input === undefined)) return STRAY;
    if (key === "__proto__") return say("This key is not allowed", key);
    if (own.length === 0) return ruledOut(key, parent, members) ?? this.#union(theirs, input, NONE);

    if (own.length === 1) {
      const forms = isNever(own[0]!) && node.patterns?.flatMap(([{ form }]) => form ?? []);
      if (!forms || forms.length === 0) return this.value(own[0]!, input, theirs);
      return say(`Not allowed: a key has the form \`${forms.join("` or `")}\``, key);
    }
    // Several index signatures match, and each must hold.
    const broken = own.find((each) => !this.#fits(each, input));
    if (broken) return this.#whyNot(broken, input);
    return this.#mode === "build" ? this.value(own[0]!, input, [...own, ...theirs]) : input;
  }
}
