// Every build error and warning: its code, what is wrong, and what to do. docs/errors.md has an entry for each.

export interface Site {
  file: string;
  start: number;
  end: number;
}

export interface Fault {
  code: number;
  what: string;
  fix: string;
}

/** A fault as it is reported: in one tool, at one place. */
export interface Problem {
  code: number;
  message: string;
  site: Site;
}

/** Property names, and `ELEMENT` or `ANY_KEY` for the steps that have none. */
export type Path = readonly (string | number | typeof ELEMENT | typeof ANY_KEY)[];
export const ELEMENT = Symbol("[]");
export const ANY_KEY = Symbol("[*]");

const OR_EXPLICIT = "or give the tool an explicit schema";
const OR_HIDE = "or make the property optional and tag it @hidden";

function fault(code: number, what: string, fix: string): Fault {
  return { code, what, fix };
}

export function isFault(value: unknown): value is Fault {
  return typeof value === "object" && value !== null && "code" in value && "fix" in value;
}

export const faults = {
  anyType: (): Fault =>
    fault(
      91001,
      "has the type any, which would let everything through",
      "Give it a real type, or use unknown for any JSON value",
    ),
  functionType: (): Fault =>
    fault(91002, "is a function, which JSON cannot carry", `Remove it with Omit, ${OR_HIDE}`),
  classType: (name: string): Fault =>
    fault(
      91003,
      `is an instance of ${name}, which JSON cannot carry`,
      `Use plain data, or list a codec for it, as in schemas: [z.codec(z.string(), z.instanceof(${name}), { decode, encode })], ${OR_HIDE}`,
    ),
  noJsonForm: (what: string): Fault =>
    fault(
      91004,
      `is ${what}, which has no JSON form`,
      `Use a string, a number or other JSON data, ${OR_HIDE}`,
    ),
  unboundGeneric: (name: string): Fault =>
    fault(
      91005,
      `depends on the unbound generic type ${name}`,
      "Call tool() where the type is concrete, as in tool(handler<Order>), or make a tool of a function that calls it with concrete types",
    ),
  mergedInGeneric: (): Fault =>
    fault(
      91005,
      "was inferred as {} in generic code, which says nothing of what it holds",
      "Annotate that function's return type",
    ),
  unresolvedType: (): Fault =>
    fault(91006, "has an unresolved type", "Fix the import or the spelling of the type's name"),
  requiredUndefined: (): Fault =>
    fault(
      91007,
      'is required but includes undefined, which "types": "basic" does not allow',
      'Make it optional with "?", or use null',
    ),
  needsFullTypes: (what: string): Fault =>
    fault(
      91008,
      `is ${what}, which "types": "basic" does not allow`,
      `Remove that option from the plugin entry, ${OR_EXPLICIT}`,
    ),
  tooDeep: (limit: number): Fault =>
    fault(
      91009,
      `is nested more than ${limit} levels deep, or expands without end`,
      `Make the type refer to itself with the same type arguments, ${OR_EXPLICIT}`,
    ),
  protoKey: (): Fault =>
    fault(91010, "is named __proto__, which JavaScript does not treat as data", "Rename it"),
  inexpressible: (what: string): Fault =>
    fault(
      91011,
      `is ${what}, which cannot be checked exactly`,
      `Write the resulting type out, ${OR_EXPLICIT}`,
    ),
  garbledText: (): Fault =>
    fault(
      91012,
      "has an unpaired surrogate in a literal or a name, which TypeScript 7 does not pass on intact",
      "Use whole characters, or string with a @pattern",
    ),
  unlistedSchema: (name: string, entry: string): Fault =>
    fault(
      91013,
      `is derived from the schema ${name}, and its type holds none of that schema's checks`,
      `Add schemas: [${entry}] to the tool's options`,
    ),
  changedSchema: (name: string): Fault =>
    fault(
      91013,
      `is made from a part of the schema ${name}, or through a helper, and would lose that schema's checks`,
      `Make the same change to ${name} itself, and say input: Changed; or derive the type from the changed schema, and say schemas: [Changed]`,
    ),
  unnamedSchema: (): Fault =>
    fault(
      91013,
      "is derived from a schema that has no name, and would lose that schema's checks",
      "Put the schema in a constant, derive the type from that, and say schemas: [TheConstant]",
    ),
  hiddenInSchema: (name: string): Fault =>
    fault(
      91013,
      `is derived from the schema ${name}, which would publish and take a key that is tagged hidden`,
      "Take the key out of the schema, or list it in omit and remove the tag",
    ),
  lostInitializer: (why: string): Fault =>
    fault(
      91014,
      `has an initialiser ${why}, and no constructor runs to apply it`,
      "Make the property required, or give it its default in the handler",
    ),
  unsendable: (what: string): Fault =>
    fault(
      91015,
      `is ${what}, which cannot be sent as JSON`,
      "Return the data that it holds, or take it out of the return type with Omit or @hidden",
    ),

  notAnObject: (type: string): Fault =>
    fault(
      91101,
      `must be an object with named properties, but is ${type}`,
      'Wrap it, as in { value: T }; a handler that wants only its context says "input: {}"',
    ),
  untypedParameter: (): Fault =>
    fault(
      91102,
      "comes from a parameter that has no type",
      'Annotate the first parameter; a handler that wants only its context says "input: {}"',
    ),
  restParameter: (): Fault =>
    fault(91103, "comes from a rest parameter", "Take one object as the first parameter"),
  overloads: (): Fault =>
    fault(
      91104,
      "has overloads, so there is no one type to read",
      "Wrap it in a function with one signature",
    ),
  unreadableHandler: (): Fault =>
    fault(
      91105,
      "has no function type that the compiler can see",
      "Pass tool() a typed function, or an object whose execute is one",
    ),
  mixedResults: (): Fault =>
    fault(
      91106,
      "is structured data in some cases and nothing in others",
      "Return data in every case, or mcpResult({ isError: true, ... }) for the others",
    ),
  unreadableOmit: (): Fault =>
    fault(
      91107,
      "has an omit list that is not known at build time",
      'Write it as omit: ["key"], or declare the list "as const"',
    ),
  omitsUnknownKey: (key: string): Fault =>
    fault(
      91107,
      `has no property ${JSON.stringify(key)} to omit`,
      "Correct the name, or remove it from omit",
    ),
  noTools: (): Fault =>
    fault(
      91108,
      "has no members to make tools of",
      'Tag its functions @tool, or name them, as in toolsOf(service, ["find"])',
    ),
  unreadableNames: (): Fault =>
    fault(
      91108,
      "has a list of names that is not known at build time",
      'Write it as toolsOf(service, ["find"]), or declare the list "as const"',
    ),
  unusableMember: (why: string): Fault =>
    fault(91109, why, "Make a tool only of a public function that is always there"),

  duplicateTag: (tag: string): Fault =>
    fault(91201, `has a duplicate @${tag} tag`, "Keep one of them"),
  malformedTag: (tag: string, value: string, expected: string): Fault =>
    fault(91202, `has a malformed @${tag} value, ${JSON.stringify(value)}`, `Write ${expected}`),
  reversedBounds: (lower: string, upper: string): Fault =>
    fault(
      91203,
      `has reversed bounds: no value satisfies both ${lower} and ${upper}`,
      "Swap or widen them",
    ),
  unknownFormat: (format: string, known: readonly string[]): Fault =>
    fault(
      91204,
      `has the unknown @format ${JSON.stringify(format)}`,
      `Use one of ${known.join(", ")}, or a @pattern`,
    ),
  tagOnHandler: (tag: string): Fault =>
    fault(
      91205,
      `has a @${tag} tag, which constrains nothing there`,
      "Move it to the property that it is meant for",
    ),
  tagOnWrongType: (tag: string, applies: string, actual: string): Fault =>
    fault(
      91206,
      `has a @${tag} tag, which applies to ${applies}, but it is ${actual}`,
      "Remove the tag; to constrain an element or one member of a union, put the tag on a type alias",
    ),
  hiddenRequired: (): Fault =>
    fault(
      91207,
      "is required, so it cannot be hidden or omitted: the handler would not get it",
      "Make it optional, or take it out with Omit and supply it in the handler",
    ),
  hiddenElsewhere: (): Fault =>
    fault(
      91207,
      "is tagged @hidden, but is not a property that could be left out",
      "Tag the optional property that holds it",
    ),
  untraceableTag: (how: string): Fault =>
    fault(
      91208,
      `depends on a tagged type ${how}, so its tags cannot be enforced exactly`,
      `Write the resulting type out with its own tags, ${OR_EXPLICIT}`,
    ),
  unclearHiding: (): Fault =>
    fault(
      91209,
      "may have been made from a hidden member, and would not be hidden",
      "Declare the property again, with or without @hidden, or take it out with Omit",
    ),

  looseNulls: (): Fault =>
    fault(
      91301,
      "cannot be read with strictNullChecks off, which erases null and undefined from types",
      'Set "strict" or "strictNullChecks" to true in tsconfig.json',
    ),
  erasedComments: (config: string): Fault =>
    fault(
      91302,
      `comes from a referenced project whose removeComments erases its tags (${config})`,
      'Set "removeComments" to false in that project',
    ),

  noDescription: (): Fault =>
    fault(
      91401,
      "has no description, so a model must guess what it does",
      "Give its handler a JSDoc comment",
    ),
  looksSensitive: (): Fault =>
    fault(
      91402,
      "looks like a credential or a transport setting, and a model can set it",
      "If it should not, list it in omit or tag it @hidden",
    ),

  misspeltTag: (tag: string, meant: string): Fault =>
    fault(91501, `has a @${tag} tag, which does nothing`, `Did you mean @${meant}?`),
  foreignTag: (what: string, instead: string): Fault =>
    fault(91502, `has ${what}, which toolshape does not enforce`, `Write ${instead}`),
  unclearOrigin: (): Fault =>
    fault(
      91504,
      "may have been made from a member with tags, which are not applied to it",
      "Declare the property again, with the tags that it should have",
    ),
  unreadTag: (tag: string, how: string): Fault =>
    fault(
      91503,
      `has @${tag} ${how}, so it does nothing`,
      `Put it on a line of its own in the /** */ comment of a property or a type, or in backticks if it is only mentioned`,
    ),
};

/** Whether it only says that the author seems to have meant a constraint. Those are warnings. */
export function isAboutIntent({ code }: Fault): boolean {
  return code > 91500;
}

export const ERASED_COMMENTS = 91302;
export const BAD_OPTION = 91303;

export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "symbol") return step.description;
    if (typeof step === "number") return `[${step}]`;
    return /^[\p{L}\p{N}_$-]+$/u.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  if (steps.length > 16) steps.splice(12, steps.length, "…");
  return steps.join("").replace(/^\./, "");
}

export type Part = "input" | "output" | "result" | "handler" | "type" | "source";

export function describeSubject(part: Part, path: Path): string {
  if (path.length === 0) return `the ${part}`;
  const prefix = part === "output" || part === "result" ? `${part} ` : "";
  return `${prefix}property "${formatPath(path)}"`;
}

function asSentence(text: string): string {
  return text.endsWith("?") ? text : `${text}.`;
}

/** Adds a second place to look, for a fault that is reported away from its cause. */
export function withCause(cause: Fault, hint: string | undefined): Fault {
  return hint === undefined ? cause : { ...cause, fix: `${asSentence(cause.fix)} See ${hint}` };
}

export function toProblem(
  owner: string,
  subject: string,
  { code, what, fix }: Fault,
  site: Site,
): Problem {
  return { code, message: `${owner}: ${subject} ${what}. ${asSentence(fix)}`, site };
}
