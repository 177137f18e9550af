// Rewrites a tool's input into a provider's strict subset. See encoding.ts for what comes out.

import { typeOf } from "../base/json.js";
import { createSchemaWriter } from "../schema/json-schema.js";
import { constrains } from "../schema/keywords.js";
import { isNever, isOptional, leavesOf, minimumLength, resolve } from "../schema/node.js";
import type { ListNode, Literal, NamedNode, Node, ObjectNode } from "../schema/node.js";
import { unwrap } from "../schema/rewrite.js";
import type { Rule } from "../schema/rules.js";
import { mayTake } from "../schema/wire.js";
import type { StrictSubset } from "./dialects.js";
import { NotStrict, type Marks } from "./encoding.js";
import { restate, stillEnforced, withLine } from "./keywords.js";
import { unusedName } from "./names.js";
import { referrer, type Path, type Report } from "./tree.js";

type Marked = Node & Marks;

const NEVER: Node = { kind: "never" };
const NULL: Node = { kind: "null" };
const STRING: Node = { kind: "string" };

/** Noted constraints that can be described. Any other may declare keys or items of its own. */
const ONLY_NARROWS =
  /^((min|max)(Properties|Items|Contains)|uniqueItems|contains|not|required|dependentRequired|propertyNames)$/;

/**
 * An object that takes no other key. An optional field that allows no value is left out, and with a
 * required one the object allows none either.
 */
function closed(given: readonly (readonly [string, Node])[]): Marked {
  if (given.some(([, field]) => field.kind === "never")) return NEVER;
  const fields = new Map(given.filter(([, field]) => !isNever(field)));
  const object: Node = { kind: "object", fields, rest: NEVER };
  // The writer would leave out an empty `required`, and add `minProperties` for the key "".
  if (fields.size === 0) return { ...object, notes: { required: [] } };
  return fields.has("") ? { ...object, notes: { minProperties: undefined } } : object;
}

function arrayOf(rest: Node): ListNode {
  return { kind: "list", head: [], rest, tail: [] };
}

function union(given: readonly Node[], path: Path): Marked {
  const flat = given.flatMap((node) =>
    node.kind === "union" && !node.notes ? node.members : node,
  );
  const members = [...new Set(flat)].filter((member) => !isNever(member));
  return members.length > 1 ? { kind: "union", members, path } : (members[0] ?? NEVER);
}

/** A member for each type, since every strict schema must name its type. */
function literals(values: readonly Literal[], path: Path): Node {
  const members = [...new Set(values.map(typeOf))].map((type): Node => {
    const ofType = values.filter((value) => typeOf(value) === type);
    return type === "null" ? NULL : { kind: "literal", values: new Set(ofType) };
  });
  return union(members, path);
}

/** The least and the most items that a list takes, and its other rules. */
function boundsOf(node: ListNode): { least: number; most: number; others: Rule[] } {
  let least = minimumLength(node);
  let most = node.rest && !isNever(node.rest) ? Infinity : node.head.length + node.tail.length;
  const others: Rule[] = [];
  for (const rule of node.rules ?? []) {
    if (rule.name === "minItems") least = Math.max(least, rule.value);
    else if (rule.name === "maxItems") most = Math.min(most, rule.value);
    else others.push(rule);
  }
  return { least, most, others };
}

class Rewriter {
  readonly #refer = referrer((definition, path) => this.#definition(definition, path));

  constructor(
    readonly subset: StrictSubset,
    readonly report: Report,
  ) {}

  /** Whether a node is optional is left to its holder. */
  convert(node: Node, path: Path): Node {
    switch (node.kind) {
      case "string":
      case "number":
      case "boolean":
      case "null":
        return this.#restate(node, path);
      case "never":
        return NEVER;
      case "optional":
        return this.convert(unwrap(node, node.inner), path);
      case "conversion":
      case "foreign":
        return this.convert(unwrap(node, node.wire), path);
      case "literal":
        return this.#inPlaceOf(node, literals([...node.values], path), path);
      case "nullable":
        return this.#inPlaceOf(node, union([this.convert(node.inner, path), NULL], path), path);
      case "union": {
        if (node.isExclusive)
          this.report(path, "oneOf is sent as a plain union, and still enforced.");
        const members = node.members.map((member) => this.convert(member, path));
        return this.#inPlaceOf(node, union(members, path), path);
      }
      case "unknown":
        return this.#inPlaceOf(node, this.#anyJson(path), path);
      case "named":
        return this.#inPlaceOf(node, this.#reference(node, path), path);
      case "object":
        checkNotes(node, path);
        return this.#inPlaceOf(node, this.#object(node, path), path);
      case "list":
        checkNotes(node, path);
        return this.#list(node, path);
      case "opaque":
        throw new NotStrict("its JSON Schema has no strict form", path);
    }
  }

  #restate(node: Node, path: Path): Node {
    const { provider, keeps } = this.subset;
    // A constraint needs a type beside it, which these do not have.
    const isUntyped = node.kind === "union" || node.kind === "named";
    return restate(
      // No keyword that stays can hold a reference.
      { ...node, definitionAt: undefined },
      (keyword, value) => keeps(keyword, value) && !(isUntyped && constrains(keyword)),
      (constraint) => this.report(path, stillEnforced(provider, constraint)),
    );
  }

  /** Gives a converted node the rules and notes of the one that it stands for. */
  #inPlaceOf({ rules, notes }: Node, converted: Node, path: Path): Node {
    if (isNever(converted) || (!rules && !notes)) return converted;
    const merged = unwrap(this.#restate({ ...converted, rules, notes }, path), converted);
    // The converted node's description says how to send the value, so it must not be replaced.
    const advice = converted.notes?.description as string | undefined;
    return advice && merged.notes?.description !== advice ? withLine(merged, advice) : merged;
  }

  #reference(node: NamedNode, path: Path): Node {
    if (isNever(resolve(node))) return NEVER;
    const { target } = this.#refer(node, path);
    return { kind: "named", name: node.name.replace(/[^\w.-]/g, "_"), target };
  }

  #definition(definition: Node, path: Path): Node {
    const converted = this.convert(definition, path);
    if (isNever(converted)) throw new NotStrict("it allows no value", path);
    return converted;
  }

  /** Scalars go as they are, so that a string is never quoted twice. */
  #anyJson(path: Path): Node {
    this.report(path, "It takes any JSON, so an object or a list is sent as JSON text.");
    const json = withLine(STRING, "An object or a list, as JSON text.");
    const text: Marked = { ...closed([["json", json]]), encoding: "json" };
    return union([STRING, { kind: "number" }, { kind: "boolean" }, NULL, text], path);
  }

  /** An object of these fields, converted, and of `extra` ones, which have been already. */
  #fields(given: ReadonlyMap<string, Node>, path: Path, extra: [string, Node][]): Marked {
    const nullIsAbsent = new Set<string>();
    const fields = [...given].map(([key, field]): [string, Node] => {
      const inner = this.convert(field, [...path, key]);
      if (!isOptional(field)) return [key, inner];
      if (!this.subset.requiresAll || isNever(inner)) return [key, { kind: "optional", inner }];
      nullIsAbsent.add(key);
      const other = mayTake(field, null) ? this.#realNull([...path, key]) : NULL;
      // The description is the key's, not one member's.
      const { description, ...notes } = inner.notes ?? {};
      const bare = { ...inner, notes: Object.keys(notes).length > 0 ? notes : undefined };
      const either = union([bare, other], [...path, key]);
      return [key, description ? withLine(either, description as string) : either];
    });
    return { ...closed([...fields, ...extra]), nullIsAbsent };
  }

  /** Models send `null` for whatever they do not care about, so it is never read as a value. */
  #realNull(path: Path): Marked {
    this.report(path, 'null leaves this key out, so the value null is sent as {"isNull":true}.');
    const object = closed([["isNull", { kind: "literal", values: new Set([true]) }]]);
    const notes = { description: "Sets this to null. A plain null leaves it out." };
    return { ...object, notes, encoding: "null" };
  }

  /** Its named keys, and a list of entries for any others that it takes. */
  #object({ fields, patterns = [], rest, keys }: ObjectNode, path: Path): Node {
    const entry = (key: Node, value: Node): Node =>
      closed([
        ["key", this.convert(key, path)],
        ["value", this.convert(value, [...path, "*"])],
      ]);
    const entries = patterns.map(([pattern, value]) =>
      entry({ kind: "string", rules: [{ name: "pattern", value: pattern }] }, value),
    );
    if (rest) entries.push(entry(asText(keys), rest));
    const items = union(entries, path);
    if (isNever(items)) return this.#fields(fields, path, []);

    const key = unusedName("entries", new Set(fields.keys()));
    this.report(path, `Its keys are open, so they are sent as a list in "${key}".`);
    const description = `${fields.size > 0 ? "Any other keys" : "The keys"} of this object, each once.`;
    const list: Marked = { ...arrayOf(items), notes: { description }, encoding: "entries" };
    return this.#fields(fields, path, [[key, list]]);
  }

  /** A list, or for a tuple of several types an object with a key for each position. */
  #list(node: ListNode, path: Path): Node {
    const { least, most, others } = boundsOf(node);
    const head = node.head.slice(0, most);
    // The items at the end have no fixed position, so they are further choices for the rest.
    const later: Node = { kind: "union", members: [node.rest ?? NEVER, ...node.tail] };
    const positions = most > head.length ? [...head, later] : head;
    const unbounded = { ...node, rules: others };

    if (areAlike(positions)) {
      const list = this.#boundedList(positions[0] ?? NEVER, least, most, path);
      return this.#inPlaceOf(unbounded, list, path);
    }

    this.report(path, "It is a tuple, so it is sent as an object with a key for each position.");
    const fields = new Map(head.map((item, index) => [String(index), item]));
    const rest: [string, Node][] = [];
    if (most > head.length)
      rest.push(["rest", this.#boundedList(later, least - head.length, most - head.length, path)]);
    const object = this.#fields(fields, path, rest);
    if (object.kind !== "object" || object.fields.size < positions.length)
      throw new NotStrict("an item allows no value", path);
    const description = "A list, with each item under its position.";
    const tuple: Marked = { ...object, notes: { description }, encoding: "tuple" };
    return this.#inPlaceOf(unbounded, tuple, path);
  }

  #boundedList(item: Node, least: number, most: number, path: Path): Node {
    const items = this.convert(item, path);
    if (isNever(items) && least > 0) return NEVER;
    const rules: Rule[] = [];
    if (least > 0) rules.push({ name: "minItems", value: least });
    if (isNever(items) || most < Infinity)
      rules.push({ name: "maxItems", value: isNever(items) ? 0 : most });
    // Even a list that stays empty must give its items a type.
    return this.#restate({ ...arrayOf(isNever(items) ? NULL : items), rules }, path);
  }
}

function checkNotes({ notes = {} }: Node, path: Path): void {
  const keyword = Object.keys(notes).find((each) => constrains(each) && !ONLY_NARROWS.test(each));
  if (keyword) throw new NotStrict(`"${keyword}" has no strict form`, path);
}

function areAlike(items: readonly Node[]): boolean {
  if (items.length < 2) return true;
  const write = createSchemaWriter();
  return new Set(items.map((item) => JSON.stringify(write(item)))).size === 1;
}

/** What a record's keys must be, if that is said of strings. The registry enforces it either way. */
function asText(keys: Node | undefined): Node {
  const isText = (leaf: Node): boolean =>
    leaf.kind === "string" ||
    (leaf.kind === "literal" && [...leaf.values].every((value) => typeof value === "string"));
  return keys && leavesOf(keys).every(isText) ? keys : STRING;
}

/** Throws `NotStrict` where no strict schema could carry every value, also from a definition. */
export function toStrict(root: Node, subset: StrictSubset, report: Report): Node {
  const tree = new Rewriter(subset, report).convert(root, []);
  if (tree.kind !== "object") throw new NotStrict("its root is not one object");
  return tree;
}
