import { util, type $ZodType, type ParsePayload } from "zod/v4/core";
import { resolve, type ForeignNode, type Node } from "../schema/node.js";
import { faultsOf } from "./feedback.js";
import { traitsOf } from "./traits.js";
import { defOf } from "./tree.js";
import { toZodError } from "./wording.js";

export function holdsCodec(root: $ZodType): boolean {
  return traitsOf(root).schemas.some((schema) => "reverseTransform" in defOf(schema));
}

/** For a schema that holds a codec, gives the wire form of a value, or a promise of it. */
export function createZodEncoder(root: $ZodType): ((value: unknown) => unknown) | undefined {
  // A transform cannot be run backwards.
  const isOneWay = traitsOf(root).schemas.some((schema) => defOf(schema).type === "transform");
  if (isOneWay || !holdsCodec(root)) return undefined;
  const outcome = (payload: ParsePayload): unknown => {
    // The work is already done, so a bound that is broken does not fail the call.
    if (util.aborted(payload)) throw toZodError(faultsOf(payload.issues as never));
    return payload.value;
  };
  return (value) => {
    const result = root._zod.run({ value, issues: [] }, { async: true, direction: "backward" });
    return result instanceof Promise ? result.then(outcome) : outcome(result);
  };
}

/**
 * A result's declared type, with each of the schema's codecs in its place. The rest is then written
 * as any result is: hidden keys stay out, and a harmless lie fails nothing.
 */
export function withCodecs(asType: Node, root: $ZodType, listed: ForeignNode): Node {
  const entered = new Set<$ZodType>();

  function byParts(node: Node, schema: $ZodType): Node | undefined {
    const { shape, element, innerType } = defOf(schema);
    if ("inner" in node) return { ...node, inner: place(node.inner, schema) };
    if (innerType) return place(node, innerType);
    if (node.kind === "list" && node.rest && element)
      return { ...node, rest: place(node.rest, element) };
    if (node.kind !== "object" || !shape || entered.has(schema)) return undefined;
    entered.add(schema);
    const fields = new Map(node.fields);
    for (const [key, field] of node.fields)
      if (Object.hasOwn(shape, key)) fields.set(key, place(field, shape[key]!));
    entered.delete(schema);
    return { ...node, fields };
  }

  function place(declared: Node, schema: $ZodType): Node {
    if (!holdsCodec(schema)) return declared;
    const parts = declared.viaToJson ? undefined : byParts(resolve(declared), schema);
    if (parts) return parts;
    const encode = createZodEncoder(schema);
    return encode ? { ...listed, encode } : declared;
  }

  return place(asType, root);
}
