import { util, type $ZodType, type ParsePayload } from "zod/v4/core";
import { faultsOf } from "./feedback.js";
import { traitsOf } from "./traits.js";
import { defOf, type AnyDef } from "./tree.js";
import { toZodError } from "./wording.js";

/** For a schema that holds a codec, gives the wire form of a value, or a promise of it. */
export function createZodEncoder(root: $ZodType): ((value: unknown) => unknown) | undefined {
  const defs = traitsOf(root).schemas.map(defOf);
  const isCodec = (def: AnyDef): boolean => "reverseTransform" in def;
  // A transform cannot be run backwards.
  if (!defs.some(isCodec) || defs.some(({ type }) => type === "transform")) return undefined;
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
