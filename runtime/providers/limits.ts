// Holds strict schemas to a provider's limits, since one tool past a limit fails the whole request.

import { literalsOf } from "../schema/root.js";
import type { Limits, Measure, StrictDialect } from "./dialects.js";
import { childrenOf, leavesOf, nodesOf, NotStrict, TARGET, type Wire } from "./wire.js";

const sum = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);
const largest = (counts: number[]): number => counts.reduce((a, b) => Math.max(a, b), 0);
const characters = (values: unknown[] = []): number => sum(values.map((v) => String(v).length));
const keysOf = (wire: Wire): string[] => Object.keys(wire.properties ?? {});

/** Objects within objects. OpenAI's own Java validator follows no reference either. */
function levels(wire: Wire): number {
  const children = [...childrenOf(wire), ...Object.values(wire.$defs ?? {})];
  return (wire.properties ? 1 : 0) + largest(children.map(levels));
}

function measure(root: Wire, { provider, takesRecursion }: StrictDialect): Required<Limits> {
  /** Counts a definition at each of its uses: the larger count, where the provider's is not known. */
  function expanded(own: (wire: Wire) => number): number {
    const counts = new Map<Wire, number | "pending">();
    return (function count(wire: Wire): number {
      const known = counts.get(wire);
      if (known === "pending" && !takesRecursion)
        throw new NotStrict(`${provider} takes no recursive schema`);
      if (known !== undefined) return known === "pending" ? 0 : known;
      counts.set(wire, "pending");
      const children = wire[TARGET] ? [wire[TARGET]()] : childrenOf(wire);
      const total = own(wire) + sum(children.map(count));
      counts.set(wire, total);
      return total;
    })(root);
  }

  const nodes = nodesOf(root);
  const isUnion = (wire: Wire): boolean => leavesOf(wire).length > 1;
  return {
    "strict tools": 1,
    properties: sum(nodes.map((node) => keysOf(node).length)),
    "levels of nesting": levels(root),
    "enum values": sum(nodes.map((node) => node.enum?.length ?? 0)),
    "characters in names and values":
      characters(Object.keys(root.$defs ?? {})) +
      sum(nodes.map((node) => characters(keysOf(node)) + characters(literalsOf(node)))),
    "characters in an enum of over 250 values": largest(
      nodes.map((node) => (node.enum && node.enum.length > 250 ? characters(node.enum) : 0)),
    ),
    "literals with a line break": sum(
      nodes.map((node) => literalsOf(node)?.filter((value) => /\n/.test(`${value}`)).length ?? 0),
    ),
    "optional keys": expanded((wire) => keysOf(wire).length - (wire.required?.length ?? 0)),
    "keys with a union type": expanded(
      (wire) => Object.values(wire.properties ?? {}).filter(isUnion).length,
    ),
  };
}

/** What a request has spent once it has this schema too. Throws `NotStrict` past a limit. */
export function spend(spent: Limits, wire: Wire, dialect: StrictDialect): Limits {
  function hold(counts: Limits, limits: Limits, scope: string): void {
    for (const [name, limit] of Object.entries(limits) as [Measure, number][])
      if (counts[name]! > limit)
        throw new NotStrict(
          `${dialect.provider} allows ${limit} ${name} in a ${scope}, and this makes ${counts[name]}`,
        );
  }
  const size = measure(wire, dialect);
  const total: Limits = {};
  for (const name of Object.keys(size) as Measure[]) total[name] = size[name] + (spent[name] ?? 0);
  hold(size, dialect.perSchema, "schema");
  hold(total, dialect.perRequest, "request");
  return total;
}
