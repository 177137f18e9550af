// Tidies the members of one union.

import { addNotes } from "./notes.js";
import { hasRules } from "./rules.js";
import { PRIMITIVES, type Choice, type Literal } from "./shape.js";
import { compareValues } from "./unions.js";

export const UNRANKED = Number.MAX_SAFE_INTEGER;

export function isOpen({ shape }: Choice, kind: string): boolean {
  return (
    shape.kind === kind && "rules" in shape && !("templates" in shape) && !hasRules(shape.rules)
  );
}

/** Literals become one list, `true | false` a boolean, and those beside an open type its examples. */
export function gatherLiterals<Member extends Choice>(
  members: Member[],
  name: string | undefined,
): (Member | Choice)[] {
  const literals = members.flatMap(({ shape, rank }) =>
    shape.kind === "literal" ? shape.values.map((value) => ({ value, rank })) : [],
  );
  literals.sort((a, b) => a.rank - b.rank || compareValues(a.value, b.value));
  let values = [...new Set(literals.map(({ value }) => value))];
  const rankOf = (value: Literal | undefined): number =>
    literals.find((each) => each.value === value)?.rank ?? UNRANKED;

  const others = members.filter((member) => {
    const { kind } = member.shape;
    if (kind === "literal" || kind === "never") return false;
    const open = members.find((each) => isOpen(each, kind));
    return !open || open === member;
  });
  const gathered: (Member | Choice)[] = others.map((member) => {
    const examples = values.filter((value) => isOpen(member, typeof value));
    values = values.filter((value) => !examples.includes(value));
    return examples.length > 0
      ? { ...member, shape: addNotes(member.shape, { examples }) }
      : member;
  });
  if (values.includes(true) && values.includes(false)) {
    values = values.filter((value) => typeof value !== "boolean");
    gathered.push({ shape: PRIMITIVES.boolean, rank: rankOf(true), inLibrary: false });
  }
  if (values.length > 0)
    gathered.push({
      shape: { kind: "literal", values, name },
      rank: rankOf(values[0]),
      inLibrary: false,
    });
  return gathered;
}
