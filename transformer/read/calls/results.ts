// Which members of a handler's result are structured data.

import { BRAND, type Signature, type Type } from "../../compiler/compiler.js";
import { faults, type Fault } from "../../model/problems.js";
import type { Classify } from "../classify.js";
import type { Context } from "../context.js";

/** Undefined where none is. */
export function dataOf(
  context: Context,
  classify: Classify,
  signature: Signature,
): Type[] | Fault | undefined {
  const { compiler } = context;
  const result = signature.awaitedResult();
  const data: Type[] = [];
  const texts: Type[] = [];
  let mayReturnNothing = false;

  const valuesOf = (type: Type, name: string): readonly Type[] => {
    const property = compiler.propertyOf(type, name);
    return property ? context.membersOf(property.type()) : [];
  };
  const isLiteral = (type: Type, value: unknown): boolean => {
    const view = classify(type);
    return view.kind === "literal" && view.value === value;
  };
  const isVague = (type: Type): boolean =>
    ["unknown", "any", "object"].includes(classify(type).kind) &&
    compiler.propertiesOf(type).length === 0;

  function structuredContentOf(member: Type): readonly Type[] {
    const isOptional =
      (compiler.propertyOf(member, "structuredContent")?.flags ?? 0) &
      compiler.SymbolFlags.Optional;
    const types = valuesOf(member, "structuredContent").filter(
      (each) => !["undefined", "never"].includes(classify(each).kind),
    );
    // The SDK's own result type has this key, which says nothing about any one tool.
    return isOptional && types.every(isVague) ? [] : types;
  }

  for (const member of result ? context.membersOf(result) : []) {
    const view = classify(member);
    if (
      view.kind === "object" &&
      valuesOf(member, BRAND).some((brand) => isLiteral(brand, "result"))
    ) {
      const structured = structuredContentOf(member);
      const flags = valuesOf(member, "isError");
      const needsNoData =
        compiler.propertyOf(member, "resultType") ||
        (flags.length > 0 && flags.every((flag) => isLiteral(flag, true)));
      data.push(...structured);
      mayReturnNothing ||= structured.length === 0 && !needsNoData;
    } else if (
      view.kind === "string" ||
      (view.kind === "literal" && typeof view.value === "string")
    ) {
      texts.push(member);
    } else if (view.kind === "undefined") {
      mayReturnNothing = true;
    } else if (view.kind !== "never") {
      data.push(member);
    }
  }
  if (data.length === 0) return undefined;
  return mayReturnNothing ? faults.mixedResults() : [...new Set([...data, ...texts])];
}
