// Decides what an inferred schema accepts, and makes the value that goes on.
//
// A union picks its member by trials, whose verdicts are remembered. The value is then built in
// one pass, in which the other members travel along as rivals, so that their keys are not lost.
// Each container gives up after 21 issues. So the cost of any value is in step with its size.

import { alsoTaking, heaviest, Issues, Refusal, type Issue } from "../base/issues.js";
import { isRecord, MAX_DEPTH, tooDeep } from "../base/json.js";
import { CONVERSIONS } from "./conversions.js";
import { FORMATS, toDate } from "./formats.js";
import { addressed, candidatesFor, contradictedTag, declaredAt } from "./members.js";
import { has, isContainer, ranked, type Container } from "./members.js";
import { extrasAt, isNever, isOptional, itemAt, minimumLength, resolve } from "./node.js";
import type { ConversionNode, Direction, ListNode, Node, ObjectNode } from "./node.js";
import { createIdentify, meaningOf, RULES, type Identify } from "./rules.js";
import { strayIssue, wrapperIssue, type Strays } from "./strays.js";

const NONE: Node[] = [];

function refuse(issue: Issue, input: unknown): Refusal {
  return new Refusal([{ ...issue, input }]);
}

function expected(type: string, input: unknown): Refusal {
  return new Refusal([{ code: "invalid_type", expected: type, input }]);
}

function noneOf(refusals: Refusal[], input: unknown): Refusal {
  if (refusals.length === 1) return refusals[0]!;
  const errors = refusals.map(({ issues }) => issues);
  return refuse({ code: "invalid_union", errors, weight: heaviest(errors) }, input);
}

/** The node, and those of its rivals that the value may also be meant for. */
function withRivals(node: Node, rivals: readonly Node[], value: Container): Node[] {
  const members = rivals.length > 0 ? candidatesFor([node, ...rivals], value) : NONE;
  return members instanceof Refusal || members.length < 2 ? NONE : members;
}

/** The state of parsing one value. */
export class Parse {
  #depth = 0;
  #isTrial = false;
  #verdicts: Map<Node, Map<object, Refusal | null>> | undefined;
  #identify: Identify | undefined;

  constructor(
    readonly direction: Direction,
    readonly strays: Strays = "strip",
  ) {}

  /** As `value`, for one that is all of a call's arguments. */
  whole(node: Node, input: unknown): unknown {
    const issue = this.strays === "strip" ? undefined : wrapperIssue(node, input);
    return issue ? refuse(issue, input) : this.value(node, input);
  }

  /** The parsed value, or a `Refusal`. */
  value(node: Node, input: unknown, rivals: readonly Node[] = NONE): unknown {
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
        return input;
      case "conversion":
        if (node.name === "date") return this.#date(input);
        return this.#converted(node, input);
      case "foreign":
      case "opaque":
        throw new TypeError(`A ${node.kind} node cannot be parsed.`);
      case "literal":
        if (node.values.has(input as null)) return input;
        return refuse({ code: "invalid_value", choices: [node.values] }, input);
      case "optional":
      case "nullable": {
        if (input === (node.kind === "optional" ? undefined : null)) return input;
        const result = this.value(node.inner, input, rivals);
        if (!(result instanceof Refusal)) return result;
        const what = node.kind === "optional" ? { takesAbsence: true } : { takesNull: true };
        return new Refusal(alsoTaking(what, result.issues));
      }
      case "named":
        // All recursion passes here, so no trial walks the same subtree twice.
        if (this.#isTrial) return this.#trial(resolve(node), input) ?? input;
        return this.value(resolve(node), input, rivals);
      case "union":
        return this.#union(node.members, input, rivals);
      case "object":
      case "list": {
        // Only a result gets this deep: arguments are measured first.
        if (++this.#depth > MAX_DEPTH + 1) throw tooDeep("result");
        const result =
          node.kind === "list"
            ? this.#list(node, input, rivals)
            : this.#object(node, input, rivals);
        this.#depth--;
        return result;
      }
      default:
        return node satisfies never;
    }
  }

  #ruled({ rules }: Node, value: unknown, found?: Issue[]): unknown {
    if (!rules) return found ? new Refusal(found) : value;
    for (const rule of rules) {
      const { holds, issue } = meaningOf(rule);
      if (rule.name === "uniqueItems") this.#identify ??= createIdentify();
      if (holds(value, rule.value, this.#identify!)) continue;
      (found ??= []).push({ ...issue(rule.value, value), input: value });
      // So that an upper bound protects a costly pattern.
      if (rule.name === "maxLength" || rule.name === "maxItems") break;
    }
    return found ? new Refusal(found) : value;
  }

  #converted({ name, wire }: ConversionNode, input: unknown): unknown {
    const parsed = this.value(wire, input);
    if (parsed instanceof Refusal) return parsed;
    const value = CONVERSIONS[name].decode(parsed as never);
    return value ?? refuse(RULES.format.issue("uri", ""), input);
  }

  #date(input: unknown): unknown {
    const isDate = Object.prototype.toString.call(input) === "[object Date]";
    if (this.direction === "output" && (!isDate || isNaN(input as number)))
      return expected("date", input);
    const text = this.direction === "output" ? (input as Date).toISOString() : input;
    if (typeof text !== "string") return expected("string", input);
    if (!FORMATS["date-time"].test(text)) return refuse(RULES.format.issue("date-time", ""), input);
    return this.direction === "output" ? text : toDate(text);
  }

  /** Why the value does not fit the node taken alone, if it does not. */
  #trial(node: Node, input: unknown): Refusal | null {
    let known: Map<object, Refusal | null> | undefined;
    if (isContainer(input)) {
      known = (this.#verdicts ??= new Map()).get(node);
      if (!known) this.#verdicts.set(node, (known = new Map()));
      if (known.has(input)) return known.get(input)!;
    }
    const wasTrial = this.#isTrial;
    this.#isTrial = true;
    const result = this.value(node, input);
    this.#isTrial = wasTrial;
    const verdict = result instanceof Refusal ? result : null;
    known?.set(input as object, verdict);
    return verdict;
  }

  #union(nodes: readonly Node[], input: unknown, rivals: readonly Node[]): unknown {
    const members = isContainer(input) ? candidatesFor(nodes, input) : NONE;
    if (members instanceof Refusal) return members;
    if (members.length === 1) return this.value(members[0]!, input, rivals);
    if (members.length === 0) {
      const refusals: Refusal[] = [];
      for (const node of nodes) {
        const result = this.value(node, input);
        if (!(result instanceof Refusal)) return result;
        refusals.push(result);
      }
      return noneOf(refusals, input);
    }
    let closest: Refusal | undefined;
    for (const group of ranked(addressed(members, input as Container), input as Container)) {
      const fit = group.find((member) => !this.#trial(member, input));
      if (fit) return this.#isTrial ? input : this.value(fit, input, [...members, ...rivals]);
      closest ??= noneOf(
        group.map((member) => this.#trial(member, input)!),
        input,
      );
    }
    return closest;
  }

  #child(node: Node, key: string | number, parent: Container, members: Node[]): unknown {
    const input = parent[key];
    if (members === NONE || !isContainer(input)) return this.value(node, input);
    const rivals = members.flatMap((member) => declaredAt(member, key, parent));
    return this.value(node, input, rivals);
  }

  #list(node: ListNode, input: unknown, rivals: readonly Node[]): unknown {
    if (!Array.isArray(input)) return expected("array", input);
    const { length } = input;
    const [least, most] = [minimumLength(node), node.rest ? Infinity : node.head.length];
    if (length < least) return refuse(RULES.minItems.issue(least, input), input);
    if (length > most) return refuse(RULES.maxItems.issue(most, input), input);

    const parent = input as unknown as Container;
    const members = withRivals(node, rivals, parent);
    const output: unknown[] = [];
    let issues: Issues | undefined;
    for (let index = 0; index < length; index++) {
      const item = this.#child(itemAt(node, index, length)!, index, parent, members);
      if (!(item instanceof Refusal)) output.push(item);
      else if ((issues ??= new Issues()).add(index, item).isFull) return new Refusal(issues.list);
    }
    // Stripping can make items equal. A trial strips what the rivals would keep, so it cannot tell.
    return this.#ruled(node, issues || this.#isTrial ? input : output, issues?.list);
  }

  #object(node: ObjectNode, input: unknown, rivals: readonly Node[]): unknown {
    if (!isRecord(input)) return expected("object", input);
    const members = withRivals(node, rivals, input);
    if (members !== NONE && !addressed(members, input).includes(node))
      return this.#union(members, input, NONE);

    const output: Container = {};
    let issues: Issues | undefined;
    for (const [key, field] of node.fields) {
      let value: unknown;
      if (has(input, key) && (input[key] !== undefined || isOptional(field))) {
        value = this.#child(field, key, input, members);
      } else if (!isOptional(field)) {
        value = this.value(field, undefined) ?? expected("nonoptional", undefined);
      } else {
        // An absent `toString?: number` must read as undefined, not as the inherited function.
        if (key in Object.prototype)
          Object.defineProperty(output, key, { writable: true, configurable: true });
        continue;
      }
      if (!(value instanceof Refusal)) output[key] = value;
      else if ((issues ??= new Issues()).add(key, value).isFull) return new Refusal(issues.list);
    }
    if (!node.rest && !node.patterns && !node.keys && members === NONE && !this.#mindsStrays)
      return issues ? new Refusal(issues.list) : output;

    for (const key of Object.keys(input)) {
      if (node.fields.has(key)) continue;
      const value = this.#extra(node, key, input, members);
      if (value === STRIPPED) continue;
      if (!(value instanceof Refusal)) output[key] = value;
      else if ((issues ??= new Issues()).add(key, value).isFull) break;
    }
    return issues ? new Refusal(issues.list) : output;
  }

  /** A trial has no rivals, so it cannot tell which keys would be stripped. */
  get #mindsStrays(): boolean {
    return this.strays !== "strip" && !this.#isTrial;
  }

  /** The value of a key that the object does not name. */
  #extra(node: ObjectNode, key: string, parent: Container, members: Node[]): unknown {
    const input = parent[key];
    const own = extrasAt(node, key);
    const theirs = members.flatMap((member) => declaredAt(member, key, parent));
    const badKey = node.keys && !node.hidden?.includes(key) && this.#trial(node.keys, key);
    if (badKey) return refuse({ code: "invalid_key", issues: badKey.issues }, key);
    if (own.length === 0 && (theirs.length === 0 || input === undefined)) {
      const meantFor = members === NONE ? [node] : members;
      const issue = this.#mindsStrays && strayIssue(this.strays, meantFor, key, parent);
      return issue ? refuse(issue, input) : STRIPPED;
    }
    if (key === "__proto__")
      return refuse({ code: "custom", message: "This key is not allowed" }, key);
    if (own.length === 0) return ruledOut(key, parent, members) ?? this.#union(theirs, input, NONE);

    if (own.length === 1) {
      const forms = isNever(own[0]!) && node.patterns?.flatMap(([{ form }]) => form ?? []);
      if (!forms || forms.length === 0) return this.value(own[0]!, input, theirs);
      const message = `Not allowed: a key has the form \`${forms.join("` or `")}\``;
      return refuse({ code: "custom", message }, key);
    }
    // Several index signatures match, and each must hold.
    for (const each of own) {
      const refusal = this.#trial(each, input);
      if (refusal) return refusal;
    }
    return this.#isTrial ? input : this.value(own[0]!, input, [...own, ...theirs]);
  }
}

const STRIPPED = Symbol("stripped");

/** Refuses a key that only members with another tag declare, as TypeScript does in a literal. */
function ruledOut(key: string, value: Container, members: Node[]): Refusal | undefined {
  const owners = members.filter((member) => declaredAt(member, key, value).length > 0);
  const [tag, ...others] = owners.map((member) => contradictedTag(member, value));
  if (tag === undefined || tag === key || others.includes(undefined)) return undefined;
  const message = `Not allowed with this value of ${JSON.stringify(tag)}`;
  return refuse({ code: "custom", message }, value[key]);
}
