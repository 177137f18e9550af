// `z.union` takes the first member that fits and strips the other members' keys. This one takes
// the member that fits best, then keeps or refuses each key that another member declares.

import * as z from "zod";
import { $constructor, type $ZodRawIssue, type $ZodType, type ParsePayload } from "zod/v4/core";
import { finalizeIssues, MAX_ISSUES } from "../feedback.js";
import { addIssues, oncePerObject, runSync, type Context } from "../parse/run.js";
import { defOf } from "../parse/tree.js";
import { interpretedOnly } from "./containers.js";
import {
  candidatesFor,
  contradictedTag,
  declaredAt,
  isContainer,
  unwrap,
  type Container,
} from "./members.js";

function failure(input: unknown, attempts: ParsePayload[]): ParsePayload {
  if (attempts.length === 1) return attempts[0] as ParsePayload;
  const errors = attempts.map(({ issues }) => finalizeIssues(issues));
  return { value: input, issues: [{ code: "invalid_union", errors, input }] };
}

function firstFit(schemas: readonly $ZodType[], input: unknown, context: Context): ParsePayload {
  const attempts: ParsePayload[] = [];
  for (const schema of schemas) {
    const attempt = runSync(schema, input, context);
    if (attempt.issues.length === 0) return attempt;
    attempts.push(attempt);
  }
  return failure(input, attempts);
}

/**
 * A member whose keys are all optional fits any object. As in TypeScript, it does not count for
 * one that holds only other members' keys.
 */
function addressed(members: $ZodType[], input: Container): $ZodType[] {
  if (Array.isArray(input)) return members;
  const keys = Object.keys(input);
  const some = members.filter((member) =>
    keys.some((key) => declaredAt(member, key, input).length > 0),
  );
  return some.length > 0 ? some : members;
}

/** Members by how many of the value's keys they name, most first, with equals grouped. */
function rank(members: $ZodType[], input: Container): $ZodType[][] {
  const groups = new Map<number, $ZodType[]>();
  for (const member of members) {
    const named = Object.keys(defOf(member).shape ?? {}).filter((key) => Object.hasOwn(input, key));
    groups.set(named.length, [...(groups.get(named.length) ?? []), member]);
  }
  return [...groups].sort(([a], [b]) => b - a).map(([, group]) => group);
}

/** Refuses a key that only members with another tag declare, as TypeScript does in a literal. */
function ruledOut(key: string, input: Container, members: $ZodType[]): ParsePayload | undefined {
  const owners = members.filter((member) => declaredAt(member, key, input).length > 0);
  const [tag, ...others] = owners.map((member) => contradictedTag(member, input));
  if (tag === undefined || tag === key || others.includes(undefined)) return undefined;
  const message = `Not allowed with this value of ${JSON.stringify(tag)}`;
  return { value: input[key], issues: [{ code: "custom", message, input: input[key] }] };
}

/** Adds to `parsed` what other members declare. It copies on change, as results are shared. */
function restore(
  parsed: Container,
  input: Container,
  members: $ZodType[],
  context: Context,
): ParsePayload {
  const issues: $ZodRawIssue[] = [];
  let value = parsed;
  if (members.length < 2 || parsed === input) return { value, issues };

  for (const key of Object.keys(input)) {
    const sent = input[key];
    const wasKept = Object.prototype.propertyIsEnumerable.call(parsed, key);
    if (sent === undefined || (wasKept && !isContainer(sent))) continue;
    const declared = members.flatMap((member) => declaredAt(member, key, input));
    if (declared.length === 0) continue;

    let result: ParsePayload;
    if (key === "__proto__") {
      result = runSync(z.never(), sent, context);
    } else if (!wasKept) {
      result = ruledOut(key, input, members) ?? parseAny(declared, sent, context);
    } else {
      // Where all members agree, the one that parsed this key has lost nothing.
      if (new Set(declared.map((schema) => defOf(unwrap(schema)))).size < 2) continue;
      result = restoreChild(parsed[key] as Container, sent as Container, declared, context);
    }
    addIssues(issues, result.issues, Array.isArray(input) ? Number(key) : key);
    if (issues.length > MAX_ISSUES) break;
    if (result.issues.length > 0 || (wasKept && result.value === parsed[key])) continue;
    if (value === parsed) value = copyOf(parsed);
    Object.defineProperty(value, key, {
      value: result.value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return { value, issues };
}

function restoreChild(
  parsed: Container,
  input: Container,
  schemas: $ZodType[],
  context: Context,
): ParsePayload {
  // An emptied object only seemed to fit, so the choice of a member is made anew.
  if (!Array.isArray(parsed) && Object.keys(parsed).length === 0)
    return parseAny(schemas, input, context);
  const members = candidatesFor(schemas, input);
  return Array.isArray(members)
    ? restore(parsed, input, members, context)
    : { value: parsed, issues: [] };
}

function copyOf(container: Container): Container {
  if (Array.isArray(container)) return [...container] as unknown as Container;
  return Object.defineProperties({}, Object.getOwnPropertyDescriptors(container));
}

function parseAny(schemas: readonly $ZodType[], input: unknown, context: Context): ParsePayload {
  if (!isContainer(input)) return firstFit(schemas, input, context);
  const members = candidatesFor(schemas, input);
  if (!Array.isArray(members)) return { value: input, issues: [members] };
  if (members.length < 2) return firstFit(members.length === 0 ? schemas : members, input, context);

  let closest: ParsePayload | undefined;
  for (const group of rank(addressed(members, input), input)) {
    const result = firstFit(group, input, context);
    if (result.issues.length === 0)
      return restore(result.value as Container, input, members, context);
    closest ??= result;
  }
  return closest as ParsePayload;
}

const LosslessUnion = $constructor<z.ZodUnion>("LosslessUnion", (inst, def) => {
  z.ZodUnion.init(inst, def);
  inst._zod.parse = oncePerObject((payload, context) =>
    parseAny(def.options, payload.value, context),
  );
});

export function losslessUnion(options: readonly z.ZodType[]): z.ZodType {
  return new LosslessUnion({ type: "union", options, checks: interpretedOnly() });
}
