// A schema as an indented outline, for a person to read.

import { createNamer, isPublished } from "../../../runtime/schema/json-schema.js";
import { isNever, isOptional } from "../../../runtime/schema/node.js";
import type { ConversionName, ListNode, NamedNode } from "../../../runtime/schema/node.js";
import type { Node, ObjectNode } from "../../../runtime/schema/node.js";
import { paint } from "./terminal.js";

/** One line, and what stands below it. */
interface Outline {
  type: string;
  /** Constraints and the like, which follow the type in parentheses. */
  remarks: string[];
  description?: string | undefined;
  branches: Branch[];
}

type Branch = [label: string, outline: Outline];

const IN_HANDLER: Record<ConversionName, string> = {
  date: "Date",
  bigint: "bigint",
  set: "Set",
  map: "Map",
  url: "URL",
  bytes: "bytes",
};

function outline(type: string, branches: Branch[] = []): Outline {
  return { type, remarks: [], branches };
}

/** It says nothing beyond its type, so it needs no line of its own. */
function isBrief({ remarks, description, branches }: Outline): boolean {
  return description === undefined && remarks.length === 0 && branches.length === 0;
}

function remarkOf(keyword: string, value: unknown): string {
  if (value === true) return keyword;
  if (keyword === "$comment") return String(value);
  const isBare = keyword === "pattern" || keyword === "format";
  return `${keyword} ${isBare ? String(value) : JSON.stringify(value)}`;
}

/** Adds a node's rules and prose. */
function annotated(inner: Outline, { rules = [], notes = {} }: Node): Outline {
  const { description = inner.description, $schema: _, ...keywords } = notes;
  const constraints = rules
    .filter(({ name }) => name !== "integer")
    .map(({ name, value }) => remarkOf(name, name === "pattern" ? value.source : value));
  const others = Object.entries(keywords).map(([keyword, value]) => remarkOf(keyword, value));
  const isInteger = rules.some(({ name }) => name === "integer");
  return {
    type: isInteger ? inner.type.replace(/^number/, "integer") : inner.type,
    remarks: [...inner.remarks, ...constraints, ...others],
    description: description as string | undefined,
    branches: inner.branches,
  };
}

class Outliner {
  /** The named types that have been referred to. */
  readonly named = new Map<NamedNode["target"], string>();
  readonly #nameFor = createNamer();

  of(node: Node): Outline {
    return annotated(this.#own(node), node);
  }

  #own(node: Node): Outline {
    switch (node.kind) {
      case "string":
      case "number":
      case "boolean":
      case "null":
      case "never":
        return outline(node.kind);
      case "unknown":
        return outline("any JSON");
      case "opaque":
        return annotated(outline("any JSON"), { kind: "unknown", notes: node.json });
      case "literal":
        return outline([...node.values].map((value) => JSON.stringify(value)).join(" | "));
      case "optional":
        return this.of(node.inner);
      case "nullable": {
        const inner = this.of(node.inner);
        return { ...inner, type: `${inner.type} | null` };
      }
      case "foreign":
        return this.of(node.wire);
      case "conversion": {
        const wire = this.of(node.wire);
        return { ...wire, remarks: [...wire.remarks, `${IN_HANDLER[node.name]} in your code`] };
      }
      case "union":
        return this.#union(node.members);
      case "list":
        return this.#list(node);
      case "object":
        return this.#object(node);
      case "named": {
        const name = this.named.get(node.target) ?? this.#nameFor(node.name);
        this.named.set(node.target, name);
        return outline(name);
      }
    }
  }

  #union(nodes: readonly Node[]): Outline {
    const members = nodes.map((member) => this.of(member));
    if (members.every(isBrief)) return outline(members.map(({ type }) => type).join(" | "));
    const branches = members.map((member): Branch => ["-", member]);
    return outline("one of", branches);
  }

  #list({ head, rest, tail }: ListNode): Outline {
    const branches = head.map((item, index): Branch => [`[${index}]${mark(item)}`, this.of(item)]);
    const each = rest && this.of(rest);
    if (each && isBrief(each) && head.length + tail.length === 0)
      return outline(each.type.includes(" ") ? `(${each.type})[]` : `${each.type}[]`);
    if (each) branches.push(["[each]:", each]);
    for (const [index, item] of tail.entries())
      branches.push([`[${index - tail.length}]:`, this.of(item)]);
    return outline("array", branches);
  }

  #object({ fields, patterns = [], rest, hidden = [] }: ObjectNode): Outline {
    const branches: Branch[] = [];
    for (const [key, field] of fields)
      if (isPublished(field)) branches.push([key + mark(field), this.of(field)]);
    for (const [pattern, value] of patterns)
      branches.push([`[/${pattern.source}/]:`, this.of(value)]);
    if (rest && !isNever(rest)) branches.push(["[any key]:", this.of(rest)]);
    const remarks = hidden.length > 0 ? [`without ${[...new Set(hidden)].join(", ")}`] : [];
    return { type: "object", remarks, branches };
  }
}

function mark(node: Node): string {
  return isOptional(node) ? "?:" : ":";
}

function linesOf([label, shown]: Branch, indent: string): string[] {
  const { type, remarks, description, branches } = shown;
  const suffix = remarks.length > 0 ? ` (${remarks.join(", ")})` : "";
  return [
    `${indent}${label} ${paint("cyan", type)}${suffix}`,
    ...(description?.split("\n") ?? []).map((line) => `${indent}    ${paint("gray", line)}`),
    ...branches.flatMap((branch) => linesOf(branch, `${indent}  `)),
  ];
}

/** An optional root is a result that may be absent. */
export function treeOf(label: string, root: Node): string[] {
  const outliner = new Outliner();
  const top = outliner.of(root);
  if (isOptional(root)) top.type = isNever(root) ? "nothing" : `${top.type} | nothing`;
  const branches: Branch[] = [[label, top]];
  // Outlining one named type may add others to the map.
  for (const [target, name] of outliner.named)
    branches.push([`type ${name} =`, outliner.of(target())]);
  return branches.flatMap((branch) => linesOf(branch, "  "));
}
