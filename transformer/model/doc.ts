// What a comment says: its prose and its tags, given their meaning.

import { mentionsIn, splitDeclaration, toText, type Comment, type Tag } from "./comment.js";
import type { Options } from "./options.js";
import type { Metadata } from "./plan.js";
import { faults, isFault, type Fault } from "./problems.js";
import type { Rules } from "./shape.js";
import { doubtAbout, respell, type Doubt } from "./spellings.js";
import {
  HIDDEN_SYNONYMS,
  HIDING_NAMES,
  HINT_NAMES,
  isRuleName,
  KNOWN_TAGS,
  OTHER_TAGS,
  parseFlag,
  ruleTag,
} from "./tags.js";

export interface Doc {
  description?: string | undefined;
  rules: Rules;
  isHidden: boolean;
  isTool: boolean;
  /** As written, since how they are read depends on the type. */
  default?: string;
  examples: string[];
  isDeprecated: boolean;
  metadata: Metadata;
  /** What each `@param` says, by its name, which may be dotted. */
  parameters?: Map<string, Doc>;
  /** The names of the tags that constrain a value, well-formed or not. */
  constraints: string[];
  faults: Fault[];
  doubts: Doubt[];
}

type Reader = (value: string, doc: Doc, name: string) => Fault | void;

const hint: Reader = (value, { metadata }, name) => {
  const isOn = parseFlag(value, name);
  if (typeof isOn !== "boolean") return isOn;
  metadata.annotations = { ...metadata.annotations, [`${name}Hint`]: isOn };
};

/** Any other text after the tag is its reason. */
const hide: Reader = (value, doc) => {
  doc.isHidden ||= value !== "false";
};

const READERS: Record<Exclude<keyof typeof OTHER_TAGS, "param">, Reader> = {
  hidden: hide,
  internal: hide,
  ignore: hide,
  private: hide,
  tool(value, doc) {
    doc.isTool = value !== "false";
  },
  description(value, doc) {
    doc.description = toText(value) || doc.description;
  },
  remarks(value, doc) {
    doc.description = [doc.description, toText(value)].filter(Boolean).join("\n\n") || undefined;
  },
  default(value, doc) {
    if (value !== "") doc.default = value;
  },
  example(value, doc) {
    if (value !== "") doc.examples.push(value);
  },
  deprecated(value, doc) {
    doc.isDeprecated = value !== "false";
    if (!/^(?:true|false)?$/.test(value)) doc.description ??= `Deprecated: ${toText(value)}`;
  },
  title(value, { metadata }) {
    if (value !== "") metadata.title = value;
  },
  readOnly: hint,
  destructive: hint,
  idempotent: hint,
  openWorld: hint,
};

const REPEATABLE = ["example", "remarks", ...HIDDEN_SYNONYMS];
const BASIC = [...HIDING_NAMES, "tool"];
/** On a `@param`'s own line, these are about the parameter. So is a constraint anywhere below it. */
const ABOUT_A_VALUE = [...HIDING_NAMES, "default", "example", "deprecated"];

function readTag({ name, value }: Tag, doc: Doc, options: Options): Fault | void {
  if (!isRuleName(name)) return READERS[name as keyof typeof READERS](value, doc, name);
  const rule = ruleTag(name).parse(value, name, options);
  if (isFault(rule)) return rule;
  if (rule !== undefined) Object.assign(doc.rules, { [name]: rule });
}

/** Where it does harm that this tag is not read, if it does anywhere. */
function placeOfNeed(name: string): Doubt["on"] | undefined {
  if (isRuleName(name) || name === "hidden") return "anything";
  if (HIDDEN_SYNONYMS.includes(name)) return "property";
  if (name === "tool") return "member";
  return (HINT_NAMES as readonly string[]).includes(name) ? "handler" : undefined;
}

/** For a tag that stands where none is read. `how` says where that is. */
function doubtUnread(text: string, how: string, doc: Doc): void {
  for (const { name, value } of mentionsIn(text)) {
    const on = placeOfNeed(name);
    if (on) {
      doc.doubts.push({
        fault: faults.unreadTag(name, how),
        on,
        isAboutHiding: HIDING_NAMES.includes(name),
      });
    } else if (!KNOWN_TAGS.has(name) && /^[-\d^]/.test(value)) {
      const doubt = doubtAbout({ name, value });
      if (doubt) doc.doubts.push(doubt);
    }
  }
}

/** Takes each `@param`, with the tags that belong to it, out of a comment's own tags. */
function splitParameters(tags: readonly Tag[]): [Tag[], Map<string, Comment>] {
  const own: Tag[] = [];
  const parameters = new Map<string, Comment>();
  let open: Comment | undefined;
  for (const tag of tags) {
    if (tag.name === "param") {
      const { name, text } = splitDeclaration(tag.value);
      open = { prose: text, tags: [] };
      parameters.set(name, open);
    } else if (open && (isRuleName(tag.name) || (tag.isInline && ABOUT_A_VALUE.includes(tag.name))))
      open.tags.push(tag);
    else own.push(tag);
  }
  return [own, parameters];
}

export function interpret(comment: Comment, options: Options): Doc {
  const { prose, tags, unread, onTypeParameters } = comment;
  const doc: Doc = {
    description: toText(prose) || undefined,
    rules: {},
    isHidden: false,
    isTool: false,
    examples: [],
    isDeprecated: false,
    metadata: {},
    constraints: [],
    faults: [],
    doubts: [],
  };
  doubtUnread(prose, "in mid-sentence, where it is prose", doc);
  if (unread) doubtUnread(unread, "in a comment that does not begin with /**", doc);
  if (onTypeParameters) doubtUnread(onTypeParameters, "on a type parameter", doc);
  if (tags.length === 0) return doc;

  const [own, parameters] = splitParameters(tags.map(respell));
  if (parameters.size > 0) doc.parameters = new Map();
  for (const [name, about] of parameters) doc.parameters?.set(name, interpret(about, options));
  const seen = new Set<string>();
  for (const tag of own) {
    const { name, value } = tag;
    if (name === "pattern")
      doubtUnread(value.replace(/^\S*/, ""), "inside the value of its @pattern", doc);
    else if (name !== "example") doubtUnread(value, `inside the text of its @${name}`, doc);

    if (!KNOWN_TAGS.has(name)) {
      const doubt = doubtAbout(tag);
      if (doubt) doc.doubts.push(doubt);
    } else if (options.types === "full" || isRuleName(name) || BASIC.includes(name)) {
      const fault = seen.has(name) ? faults.duplicateTag(name) : readTag(tag, doc, options);
      if (fault) doc.faults.push(fault);
      if (isRuleName(name)) doc.constraints.push(name);
      if (!REPEATABLE.includes(name)) seen.add(name);
    }
  }
  return doc;
}

/** The comment's errors, and the warnings that hold where it stands. */
export function faultsOn(doc: Doc, place: Doubt["on"]): Fault[] {
  const found = [...doc.faults];
  for (const { fault, on } of doc.doubts) if (on === "anything" || on === place) found.push(fault);
  return found;
}

/** The warnings for a comment that stands where no tag is read. `how` says where that is. */
export function unreadFaults(doc: Doc, how: string, place: Doubt["on"]): Fault[] {
  const names = [...doc.constraints, ...(doc.isHidden ? ["hidden"] : [])];
  return [
    ...names.map((name) => faults.unreadTag(name, how)),
    ...faultsOn({ ...doc, faults: [] }, place),
  ];
}
