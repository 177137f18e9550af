// Decides what an inferred schema accepts, and makes the value that goes on.
//
// A union picks its member by trials, of which the costly ones are remembered. The value is then
// built in one pass, in which the other members travel along as rivals, so that their keys are not
// lost. Each container gives up after 21 issues. So the cost of any value is in step with its size.

import { countOf, heaviest, MAX_ISSUES, MAX_WEIGHT } from "../base/issues.js";
import { Refusal, TOO_LONG, weightOf, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { CONVERSIONS } from "./conversions.js";
import { entryOf } from "./maps.js";
import { addresses, candidatesFor, containersOf, contradictedTag, declaredBy } from "./members.js";
import { declares, fieldsOf, isContainer, ranked, scalarsFirst, sentAt } from "./members.js";
import { withRivals, type Container, type Members } from "./members.js";
import { isNever, isOptional, itemAt, minimumLength, perNode, resolve } from "./node.js";
import { signaturesAt, type ListNode, type Node, type ObjectNode } from "./node.js";
import type { ConversionNode, ForeignNode } from "./node.js";
import { createIdentify, meaningOf, RULES } from "./rules.js";
import { strayIssues, straysAmong, type Strays } from "./strays.js";

export interface ParseOptions {
  readonly strays: Strays;
  /** Gives the verdict of a user's schema. Without it, the node's `wire` decides. */
  readonly ask?: (node: ForeignNode, input: unknown, isTrial: boolean) => unknown;
  /** An object whose own stray keys are for the caller to judge. */
  readonly shared?: unknown;
}

/** The first two are trials, which take a node without its rivals, and build nothing. */
const enum Mode {
  /** Stops at the first issue. */
  Test,
  /** Finds all the issues, once a value is to be refused. */
  Explain,
  Build,
}

/** What the trials of one mode found, for each node and value. */
type Trials = Map<Node, Map<unknown, Refusal | undefined>>;

/**
 * To remember every verdict on a wide value would take more memory than the value. So past the
 * first thousand, a cheap one is worked out again instead.
 */
export function isWorthRemembering(steps: number, remembered: number): boolean {
  return remembered < 1000 || steps >= 24;
}

const NONE: readonly never[] = [];
/** What a test remembers of any refusal. */
const MISFIT = new Refusal([]);
/** In place of the value of a key that does not go on. */
const DROPPED = Symbol("dropped");
const NOT_TOGETHER = "Not allowed together with the other keys";

function refuse(issue: Issue, input: unknown): Refusal {
  return new Refusal([{ ...issue, input }]);
}

function say(message: string, input: unknown, path?: string[]): Refusal {
  return new Refusal([{ code: "custom", message, path, input }]);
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

function isNamedBy(members: Members, key: string): boolean {
  return members.some((member) => fieldsOf(member).has(key));
}

/** Refuses a key that only members with another tag declare, as TypeScript does in a literal. */
function ruledOut(key: string, value: Container, members: Members): Refusal | undefined {
  const owners = members.filter((member) => declares(member, key, value));
  const tags = owners.map((member) => contradictedTag(member, value));
  if (tags[0] !== key && !tags.includes(undefined))
    return say(`Not allowed with this value of ${JSON.stringify(tags[0])}`, value[key]);
}

/** For a default, which the user's schema could change or hand on. */
const copying = perNode((node: ForeignNode): ForeignNode => ({
  ...node,
  parse: (value) => node.parse(structuredClone(value)),
}));

/** The state of parsing one value. */
export class Parse {
  readonly #options: ParseOptions;
  readonly #trials: Trials[] = [];
  readonly #identify = createIdentify();
  #mode = Mode.Build;
  #steps = 0;
  #hasAsked = false;
  #isInDefault = false;

  constructor(options: ParseOptions) {
    this.#options = options;
  }

  /** The parsed value, or a `Refusal`. */
  value(node: Node, input: unknown, rivals: Members = NONE): unknown {
    this.#steps++;
    const { kind } = node;
    switch (kind) {
      case "string":
      case "boolean":
        return typeof input === kind ? (this.#broken(node, input) ?? input) : expected(kind, input);
      case "number":
        return Number.isFinite(input)
          ? (this.#broken(node, input) ?? input)
          : expected(kind, input);
      case "null":
        return input === null ? input : expected(kind, input);
      case "never":
        return expected(kind, input);
      case "unknown":
      case "opaque":
        return this.#isInDefault ? structuredClone(input) : input;
      case "literal":
        if (node.values.has(input as null)) return input;
        return refuse({ code: "invalid_value", choices: node.values }, input);
      case "optional":
      case "nullable": {
        if (input === undefined && node.fallback !== undefined)
          return this.#default(node.inner, node.fallback);
        const takesNull = kind === "nullable";
        if (input === (takesNull ? null : undefined)) return input;
        const parsed = this.value(node.inner, input, rivals);
        if (!(parsed instanceof Refusal)) return parsed;
        // The issues of the value itself say what else would do in its place.
        const also = takesNull ? { takesNull } : { takesAbsence: true };
        return new Refusal(
          parsed.issues.map((issue) => (issue.path?.length ? issue : { ...issue, ...also })),
        );
      }
      case "named":
        if (this.#mode === Mode.Build) return this.value(resolve(node), input, rivals);
        // All recursion passes here, so no trial walks a large subtree twice.
        return this.#trial(resolve(node), input) ?? input;
      case "conversion":
        return this.#converted(node, input, rivals);
      case "foreign":
        return this.#foreign(node, input, rivals);
      case "union":
        return this.#union(node.members, input, rivals);
      case "list":
        return this.#list(node, input, rivals);
      case "object":
        return this.#object(node, input, rivals);
      default:
        return kind satisfies never;
    }
  }

  /** It is copied only where it would go on as it is, so a verdict on it holds for the next run. */
  #default(node: Node, fallback: unknown): unknown {
    const wasInDefault = this.#isInDefault;
    this.#isInDefault = true;
    const parsed = this.value(node, fallback);
    this.#isInDefault = wasInDefault;
    return parsed;
  }

  /** Refuses a value that breaks the node's rules, or already has issues. */
  #broken({ rules = NONE }: Node, input: unknown, issues?: Issue[]): Refusal | undefined {
    for (const rule of rules) {
      const { name, value: bound } = rule;
      const { holds, issue } = meaningOf(rule);
      if (typeof input === "string") this.#steps += input.length >> 4;
      try {
        if (holds(input, bound, this.#identify)) continue;
      } catch {
        // Arguments have been measured, so only a regular expression can run out of stack.
        return refuse(TOO_LONG, input);
      }
      issues ??= [];
      issues.push({ ...issue(bound, input), input });
      // So that an upper bound protects a costly pattern.
      if (name === "maxLength" || name === "maxItems") break;
    }
    if (issues?.length) return new Refusal(issues);
  }

  #converted(node: ConversionNode, input: unknown, rivals: Members): unknown {
    const parsed = this.value(node.wire, input, rivals);
    if (parsed instanceof Refusal) return parsed;
    const value = CONVERSIONS[node.name].decode(parsed as never);
    if (!Array.isArray(parsed)) return value ?? refuse(RULES.format.issue("uri", ""), input);

    // A set or a map would keep only one of two equal items or keys.
    const isMap = node.name === "map";
    const pairs = (this.#hasAsked ? input : parsed) as unknown[][];
    const distinct = isMap ? new Set(pairs.map(([key]) => this.#identify(key))) : value;
    const isUnique = [distinct, value].every(
      (each) => (each as Set<unknown>).size === parsed.length,
    );
    return isUnique ? value : say(`${isMap ? "Keys" : "Items"} must be unique`, input);
  }

  #foreign(node: ForeignNode, input: unknown, rivals: Members): unknown {
    const { ask } = this.#options;
    if (!ask) return this.value(node.wire, input, rivals);
    if (node.isListed && isContainer(input) && this.#mindsStraysOf(input)) {
      // All else is for the user's schema to judge, which may take more than it publishes.
      const described = this.value(node.wire, input, rivals);
      const slips = described instanceof Refusal ? straysAmong(described.issues) : [];
      if (slips.length > 0) return new Refusal(slips);
    }
    this.#hasAsked = true;
    const parsed = ask(this.#isInDefault ? copying(node) : node, input, this.#mode !== Mode.Build);
    if (parsed instanceof Refusal || !isRecord(input)) return parsed;
    // The user's schema parses the value alone, and would lose a key that only its rivals name.
    const members = contenders(node, rivals, input);
    for (const key in input)
      if (isNamedBy(members, key) && !declares(node, key, input))
        return say(NOT_TOGETHER, input, [key]);
    return parsed;
  }

  /** Refuses a value that does not fit the node alone. Unless it is a test, it says why. */
  #trial(node: Node, input: unknown, isTest = this.#mode === Mode.Test): Refusal | undefined {
    const mode = isTest ? Mode.Test : Mode.Explain;
    const trials = (this.#trials[mode] ??= new Map());
    const known = entryOf(trials, node, () => new Map());
    if (known.has(input)) return known.get(input);

    const outerMode = this.#mode;
    const stepsBefore = this.#steps;
    this.#mode = mode;
    const result = this.value(node, input);
    this.#mode = outerMode;
    const refusal = result instanceof Refusal ? result : undefined;
    if (isWorthRemembering(this.#steps - stepsBefore, known.size)) {
      known.set(input, refusal && isTest ? MISFIT : refusal);
      // From now on, this trial is one step.
      this.#steps = stepsBefore + 1;
    }
    return refusal;
  }

  #union(nodes: Members, input: unknown, rivals: Members): unknown {
    if (nodes.length === 1) return this.value(nodes[0]!, input, rivals);
    const members = isContainer(input) ? candidatesFor(nodes, input) : NONE;
    if (members instanceof Refusal) return this.#withSlips(members, nodes, input);
    if (members.length === 0) return this.#firstFit(nodes, input);
    if (members.length === 1) return this.value(members[0]!, input, rivals);

    const groups = ranked(members, input as Container);
    for (const group of groups) {
      const fit = group.find((member) => !this.#trial(member, input, true));
      if (fit)
        return this.#mode === Mode.Build ? this.value(fit, input, [...members, ...rivals]) : input;
    }
    if (this.#mode === Mode.Test) return MISFIT;
    const refusals = groups[0]!.map((member) => this.#trial(member, input)!);
    return this.#withSlips(noneOf(refusals, input), nodes, input);
  }

  #firstFit(nodes: Members, input: unknown): unknown {
    const refusals: Refusal[] = [];
    for (const member of scalarsFirst(nodes)) {
      const parsed = this.value(member, input);
      if (!(parsed instanceof Refusal)) return parsed;
      refusals.push(parsed);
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
    const { strays, shared } = this.#options;
    return strays !== "strip" && this.#mode === Mode.Build && input !== shared;
  }

  /** Adds a child's refusal to its container's issues, and tells whether to look no further. */
  #givesUp(found: Issue[], key: string | number, { issues }: Refusal): boolean {
    found.push({
      code: "nested",
      path: [key],
      issues,
      count: countOf(issues),
      weight: weightOf(issues),
    });
    // One more than is shown, so that the feedback can say that there were more.
    return this.#mode === Mode.Test || countOf(found) > MAX_ISSUES || weightOf(found) > MAX_WEIGHT;
  }

  #child(node: Node, key: string | number, parent: Container, members: Members): unknown {
    const input = parent[key];
    const hasRivals = members !== NONE && isContainer(input);
    return this.value(node, input, hasRivals ? declaredBy(members, key, parent) : NONE);
  }

  #list(node: ListNode, input: unknown, rivals: Members): unknown {
    if (!Array.isArray(input)) return expected("array", input);
    const { length } = input;
    const least = minimumLength(node);
    const most = node.head.length;
    if (length < least) return refuse(RULES.minItems.issue(least, input), input);
    if (length > most && !node.rest) return refuse(RULES.maxItems.issue(most, input), input);

    const parent = input as unknown as Container;
    const members = contenders(node, rivals, parent);
    // Made at its full size, since a list that grows takes room for 17 items at once.
    const output = this.#mode === Mode.Build ? new Array<unknown>(length) : input;
    const issues: Issue[] = [];
    for (let index = 0; index < length; index++) {
      const item = this.#child(itemAt(node, index, length)!, index, parent, members);
      if (item instanceof Refusal) {
        if (this.#givesUp(issues, index, item)) return new Refusal(issues);
      } else if (output !== input) {
        output[index] = item;
      }
    }
    // Parsing can make items equal, so the parsed ones are compared, if they can be. A user's
    // schema may give instances that cannot.
    const compared = issues.length > 0 || this.#hasAsked ? input : output;
    return this.#broken(node, compared, issues) ?? output;
  }

  #object(node: ObjectNode, input: unknown, rivals: Members): unknown {
    if (!isRecord(input)) return expected("object", input);
    const members = contenders(node, rivals, input);
    const isPassedOver =
      members !== NONE && !addresses(node, input) && members.some((each) => addresses(each, input));
    // A member that converts the value could not stand in for one that does not.
    if (isPassedOver && !members.some((member) => "wire" in member))
      return this.#union(members, input, NONE);

    const output: Container = {};
    let issues: Issue[] = [];
    for (const [key, field] of node.fields) {
      let value: unknown;
      if (sentAt(input, key) !== undefined) {
        value = this.#child(field, key, input, members);
      } else if (field.fallback !== undefined || !isOptional(field)) {
        value = this.value(field, undefined);
        if (value === undefined) value = expected("nonoptional", value);
      } else {
        // An absent `toString?: number` must read as undefined, not as the inherited function.
        if (key in Object.prototype)
          Object.defineProperty(output, key, { writable: true, configurable: true });
        else if (key in input) output[key] = undefined;
        continue;
      }
      if (!(value instanceof Refusal)) output[key] = value;
      else if (this.#givesUp(issues, key, value)) return new Refusal(issues);
    }

    const mindsStrays = this.#mindsStraysOf(input);
    const readsExtras = node.rest || node.patterns || node.keys || members !== NONE || mindsStrays;
    let hasDropped = false;
    for (const key of readsExtras ? Object.keys(input) : []) {
      if (node.fields.has(key)) continue;
      const value = this.#unlessHidden(node, key, input, members);
      if (value === DROPPED) hasDropped = true;
      else if (!(value instanceof Refusal)) output[key] = value;
      else if (this.#givesUp(issues, key, value)) return new Refusal(issues);
    }
    if (hasDropped && mindsStrays)
      issues = [
        ...strayIssues(this.#options.strays, members === NONE ? [node] : members, input),
        ...issues,
      ];
    return issues.length > 0 ? new Refusal(issues) : output;
  }

  /** A hidden key is judged as any other, so that no refusal gives it away, and only then dropped. */
  #unlessHidden(node: ObjectNode, key: string, parent: Container, members: Members): unknown {
    const value = this.#extra(node, key, parent, members);
    if (value instanceof Refusal || value === DROPPED) return value;
    const hides = (member: Node): boolean | undefined =>
      (member as ObjectNode).hidden?.includes(key);
    // What a rival publishes may not be dropped in silence.
    if (isNamedBy(members, key)) return hides(node) ? say(NOT_TOGETHER, parent[key]) : value;
    return hides(node) || members.some(hides) ? DROPPED : value;
  }

  /** The value of a key that the object does not name. */
  #extra(node: ObjectNode, key: string, parent: Container, members: Members): unknown {
    const input = parent[key];
    const badKey = node.keys && this.#trial(node.keys, key);
    if (badKey) return refuse({ code: "invalid_key", issues: badKey.issues }, key);
    const own = signaturesAt(node, key);
    const [first] = own;
    const theirs = declaredBy(members, key, parent);
    if (!first && (theirs.length === 0 || input === undefined)) return DROPPED;
    if (key === "__proto__") return say("This key is not allowed", key);
    if (!first) return ruledOut(key, parent, members) ?? this.#union(theirs, input, NONE);

    if (own.length === 1) {
      const forms =
        isNever(first) && node.patterns?.flatMap(([{ form }]) => form ?? []).join("` or `");
      return forms
        ? say(`Not allowed: a key has the form \`${forms}\``, key)
        : this.value(first, input, theirs);
    }
    // Several index signatures match, and each must hold.
    for (const signature of own) {
      const refusal = this.#trial(signature, input);
      if (refusal) return refusal;
    }
    return this.#mode === Mode.Build ? this.value(first, input, [...own, ...theirs]) : input;
  }
}
