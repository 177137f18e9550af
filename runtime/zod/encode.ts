// Gives the codecs of a listed schema their say in a result.

import { util, type $ZodType } from "zod/v4/core";
import { andThen } from "../base/eventually.js";
import { lazy } from "../base/lazy.js";
import { isPlain } from "../base/to-json.js";
import { entryOf } from "../schema/maps.js";
import {
  contradictedTag,
  declaredBy,
  fieldsOf,
  isContainer,
  type Container,
} from "../schema/members.js";
import { isOptional, leavesOf, resolve, type ForeignNode, type Node } from "../schema/node.js";
import { childrenOf, mapChildren } from "../schema/rewrite.js";
import { toZodError } from "./feedback.js";
import { markOf } from "./leaf.js";
import { catching } from "./mends.js";
import { parsersOf, standIn, type Context, type Run } from "./run.js";
import { defOf, mapParts, schemasIn, withDef, type AnyDef } from "./tree.js";

type Encode = (value: unknown) => unknown;

export function holdsCodec(root: $ZodType): boolean {
  return schemasIn(root, markOf).some((schema) => defOf(schema).reverseTransform);
}

/** A copy in which what one part throws is an issue, so that Zod still waits for the others. */
function neverThrowing(root: $ZodType): $ZodType {
  const copies = new Map<AnyDef, $ZodType>();
  function copyOf(schema: $ZodType): $ZodType {
    return entryOf(copies, defOf(schema), (def) => {
      // Made on first use, since a part may lead back to this schema.
      const copy = lazy(() =>
        markOf(schema) ? schema : withDef(schema, mapParts(schema, copyOf)),
      );
      const run: Run = (payload, context) => parsersOf(copy()).run(payload, context);
      return standIn(schema, catching(run, def));
    });
  }
  return copyOf(root);
}

/** For a schema that holds a codec, gives the wire form of a value, or a promise of it. */
export function createZodEncoder(root: $ZodType): Encode | undefined {
  // A transform cannot be run backwards.
  const isOneWay = schemasIn(root).some((schema) => defOf(schema).type === "transform");
  if (isOneWay || !holdsCodec(root)) return undefined;
  const { run } = parsersOf(neverThrowing(root));
  const context = { async: true, direction: "backward" } as Context;
  return (value) =>
    andThen(run({ value, issues: [] }, { ...context }), (payload) => {
      const failure = payload.issues.find((issue) => "thrown" in issue);
      if (failure) throw failure.thrown;
      // The work is already done, so a bound that is broken does not fail the call.
      if (util.aborted(payload as never)) throw toZodError(payload.issues);
      return payload.value;
    });
}

/** The alternatives of a declared type, seen through conversions and listed schemas. */
function formsOf(declared: Node): Node[] {
  return leavesOf(declared).flatMap((leaf) =>
    "wire" in leaf ? formsOf((leaf as ForeignNode).writtenAs ?? leaf.wire) : leaf,
  );
}

function hidesKeys(declared: Node): boolean {
  const reached = new Set(formsOf(declared));
  for (const form of reached) {
    if ("hidden" in form && form.hidden?.length) return true;
    for (const next of childrenOf(form).flatMap(formsOf)) reached.add(next);
  }
  return false;
}

function mayBe(form: Node, json: Container): boolean {
  const hasKeys = [...fieldsOf(form)].every(([key, field]) => key in json || isOptional(field));
  return hasKeys && !contradictedTag(form, json);
}

/** An encoded value, less each key that is hidden by a declared type which it may be of. */
function withoutHidden(declared: readonly Node[], json: unknown): unknown {
  if (!isContainer(json)) return json;
  const isList = Array.isArray(json);
  const forms = declared
    .flatMap(formsOf)
    .filter(({ kind }) => kind === (isList ? "list" : "object"));
  const fitting = forms.filter((form) => mayBe(form, json));
  const members = [...new Set(fitting.length > 0 ? fitting : forms)];
  const partAt = (key: string | number): unknown =>
    withoutHidden(declaredBy(members, key, json), json[key]);
  if (isList) return json.map((_item, index) => partAt(index));
  if (!isPlain(json)) return json;
  const hidden = members.flatMap((member) => ("hidden" in member && member.hidden) || []);
  const shown = Object.keys(json).filter((key) => !hidden.includes(key));
  return Object.fromEntries(shown.map((key) => [key, partAt(key)]));
}

/**
 * A result's declared type, with each of the schema's codecs in its place. The rest is then written
 * as any result is, so a harmless lie fails nothing. Where the two cannot be matched part by part,
 * as in a union, the schema encodes the whole.
 */
export function withCodecs(
  asType: Node,
  root: $ZodType,
  nodeOf: (schema: $ZodType) => ForeignNode,
): Node {
  function place(declared: Node, schema: $ZodType | undefined, above: $ZodType[]): Node {
    if (!schema || !holdsCodec(schema)) return declared;
    const node = resolve(declared);
    const { shape, catchall, element, innerType } = defOf(schema);
    const byParts = (schemaAt: (key: string) => $ZodType | undefined): Node =>
      mapChildren(node, (part, key = "*") => place(part, schemaAt(key), [...above, schema]));

    if (!declared.viaToJson && !above.includes(schema)) {
      if ("inner" in node) return { ...node, inner: place(node.inner, schema, above) };
      if (innerType) return place(node, innerType, above);
      if (node.kind === "list" && element) return byParts(() => element);
      if (node.kind === "object" && shape)
        return byParts((key) => (Object.hasOwn(shape, key) ? shape[key] : catchall));
    }
    const listed = nodeOf(schema);
    const { encode } = listed;
    if (!encode) return declared;
    return {
      ...listed,
      // The schema's own description would name a hidden key, and might require it.
      wire: hidesKeys(declared) ? { kind: "unknown" } : listed.wire,
      writtenAs: declared,
      encode: (value) => andThen(encode(value), (json) => withoutHidden([declared], json)),
    };
  }
  return place(asType, root, []);
}
