// Keys that an inferred input would strip, and which of them get the call refused.

import { MAX_ISSUES, type Issue } from "../base/issues.js";
import { isRecord } from "../base/json.js";
import { declares, fieldsOf, sentAt, type Container, type Members } from "./members.js";
import { isNever, perNode, type Node } from "./node.js";
import { isOneLetterApart, spellingOf } from "./slips.js";
import { wireLeavesOf } from "./wire.js";

/**
 * "slips" refuses a stray key only where stripping it would change what the call means. "refuse"
 * and "destructive" refuse every one, and differ only in what is published.
 */
export type Strays = "strip" | "slips" | "refuse" | "destructive";

/** Shorter keys are one letter from too many others. */
const MIN_LETTERS = 5;

/** A published key. No hidden key is one. */
interface Published {
  readonly key: string;
  readonly spelling: string;
  readonly field: Node;
}

const publishedBy = perNode((member: Node): Published[] =>
  [...fieldsOf(member)].flatMap(([key, field]) =>
    isNever(field) ? [] : { key, spelling: spellingOf(key), field },
  ),
);

/** The spellings of the keys that a field's objects publish. */
const spellingsIn = perNode((field: Node) => {
  const published = wireLeavesOf(field).flatMap(publishedBy);
  return new Set(published.map(({ spelling }) => spelling));
});

function quoted(keys: Published[], joint: string): string {
  return [...new Set(keys.map(({ key }) => JSON.stringify(key)))].join(joint);
}

/** What to send instead, if the stray key shows that another was meant. */
function adviceFor(stray: string, published: Published[], value: Container): string | undefined {
  const isAbsent = ({ key }: Published): boolean => sentAt(value, key) === undefined;
  const absentWith = (test: (spelling: string) => boolean): Published[] =>
    published.filter((each) => test(each.spelling) && isAbsent(each));

  const sent = spellingOf(stray);
  let meant = absentWith((spelling) => spelling === sent);
  if (meant.length === 0)
    meant = absentWith(
      (spelling) => spelling.length >= MIN_LETTERS && isOneLetterApart(spelling, sent),
    );
  if (meant.length > 0) return `did you mean ${quoted(meant, " or ")}?`;

  const held = isRecord(value[stray]) ? Object.keys(value[stray]).map(spellingOf) : [];
  const wrapped = absentWith((spelling) => held.includes(spelling));
  if (wrapped.length > 0) return `send ${quoted(wrapped, ", ")} one level up, not inside this key`;

  const holders = published.filter(
    ({ key, field }) => spellingsIn(field).has(sent) && (sentAt(value, key) ?? null) === null,
  );
  if (holders.length > 0) return `send it inside ${quoted(holders, " or ")}`;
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
  const published = members.length === 1 ? publishedBy(members[0]!) : members.flatMap(publishedBy);
  function refuse(key: string, advice?: string): void {
    const listsKeys = issues.length === 0 && published.length > 0;
    advice ??= `leave this key out${listsKeys ? `. The keys here are ${quoted(published, ", ")}` : ""}`;
    const message = `Unknown key: ${advice}`;
    issues.push({ code: "custom", path: [key], input: value[key], message, isStray: true });
  }

  const sent = Object.keys(value).filter((key) => value[key] !== undefined);
  const unknown = sent.filter((key) => !isKept(key));
  for (const key of unknown) {
    const advice = adviceFor(key, published, value);
    if (advice || strays !== "slips") refuse(key, advice);
    if (issues.length > MAX_ISSUES) break;
  }
  const isLeftEmpty = sent.length > 0 && unknown.length === sent.length;
  if (isLeftEmpty && issues.length === 0 && published.length > 0) refuse(sent[0]!);
  return issues;
}

/** Those of the issues, at any depth, that `strayIssues` made. */
export function straysAmong(issues: readonly Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.isStray) return issue;
    const below = straysAmong(issue.issues ?? []);
    return below.length > 0 ? { ...issue, issues: below } : [];
  });
}
