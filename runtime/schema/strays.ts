// Keys that an inferred input would strip, and which of them get the call refused.

import { MAX_ISSUES, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { declares, fieldsOf, sentAt, type Container, type Members } from "./members.js";
import { isNever, perNode, type Node } from "./node.js";
import { bySpelling, isOneLetterApart, spellingOf } from "./slips.js";
import { wireLeavesOf } from "./wire.js";

/**
 * "slips" refuses a stray key only where stripping it would change what the call means. "refuse"
 * and "destructive" refuse every one, and differ only in what is published.
 */
export type Strays = "strip" | "slips" | "refuse" | "destructive";

/** Shorter keys are one letter from too many others. */
const MIN_LETTERS = 5;

/** A member's published keys, by their spelling. No hidden key is among them. */
const publishedBy = perNode((member: Node) =>
  bySpelling([...fieldsOf(member)].flatMap(([key, field]) => (isNever(field) ? [] : key))),
);

/** For each spelling, the member's fields that hold an object with such a key. */
const publishedBelow = perNode((member: Node) => {
  const holders = new Map<string, string[]>();
  for (const [holder, field] of fieldsOf(member))
    for (const spelling of new Set(
      wireLeavesOf(field).flatMap((leaf) => [...publishedBy(leaf).keys()]),
    ))
      holders.set(spelling, [...(holders.get(spelling) ?? []), holder]);
  return holders;
});

function quoted(keys: string[], joint: string): string {
  return [...new Set(keys)].map((key) => JSON.stringify(key)).join(joint);
}

/** What to send instead, if the stray key shows that another was meant. */
function adviceFor(key: string, members: Members, value: Container): string | undefined {
  const isAbsent = (other: string): boolean => sentAt(value, other) === undefined;
  const absentAs = (spelling: string): string[] =>
    members.flatMap((member) => publishedBy(member).get(spelling) ?? []).filter(isAbsent);
  const spelling = spellingOf(key);
  const meant = absentAs(spelling);
  if (meant.length === 0)
    for (const member of members)
      for (const other of publishedBy(member).keys())
        if (other.length >= MIN_LETTERS && isOneLetterApart(other, spelling))
          meant.push(...absentAs(other));
  if (meant.length > 0) return `did you mean ${quoted(meant, " or ")}?`;

  const held = value[key];
  const wrapped = isRecord(held) ? Object.keys(held).map(spellingOf).flatMap(absentAs) : [];
  if (wrapped.length > 0) return `send ${quoted(wrapped, ", ")} one level up, not inside this key`;

  const holders = members
    .flatMap((member) => publishedBelow(member).get(spelling) ?? [])
    .filter((holder) => isAbsent(holder) || value[holder] === null);
  return holders.length > 0 ? `send it inside ${quoted(holders, " or ")}` : undefined;
}

/** The issues of an object's keys that are not kept. By default, those that no member declares. */
export function strayIssues(
  strays: Strays,
  members: Members,
  value: Container,
  isKept = (key: string): boolean => members.some((member) => declares(member, key, value)),
): Issue[] {
  const issues: Issue[] = [];
  if (strays === "strip") return issues;
  const refuse = (key: string, advice: string): void => {
    const message = `Unknown key: ${advice}`;
    issues.push({ code: "custom", path: [key], input: value[key], message, isStray: true });
  };
  const published = (): string[] =>
    members.flatMap((member) => [...publishedBy(member).values()].flat());
  const leaveOut = (): string => {
    const keys = issues.length === 0 ? quoted(published(), ", ") : "";
    return `leave this key out${keys && `. The keys here are ${keys}`}`;
  };

  const sent = Object.keys(value).filter((key) => value[key] !== undefined);
  const unknown = sent.filter((key) => !isKept(key));
  for (const key of unknown) {
    const advice = adviceFor(key, members, value);
    if (advice || strays !== "slips") refuse(key, advice ?? leaveOut());
    if (issues.length > MAX_ISSUES) break;
  }
  const isLeftEmpty = sent.length > 0 && unknown.length === sent.length;
  if (isLeftEmpty && issues.length === 0 && published().length > 0) refuse(sent[0]!, leaveOut());
  return issues;
}

/** Those of the issues, at any depth, that `strayIssues` made. */
export function straysAmong(issues: readonly Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    const below = issue.code === "nested" ? straysAmong(issue.issues!) : [];
    if (below.length > 0) return { ...issue, issues: below };
    return issue.isStray ? issue : [];
  });
}
