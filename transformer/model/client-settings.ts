// An SDK's parameter types often let a call override the client's own settings. A model that set
// them could send the credential elsewhere, or call another endpoint.

import { isContainer, mapChildren, type Field, type ObjectShape, type Shape } from "./shape.js";

const SETTING = /^(?:baseUrl|headers|proxy|auth|token|apiKey)$/i;
export const BASE_URL = /^baseUrl$/i;

function hideIn(object: ObjectShape): Shape {
  const isBesideBaseUrl = object.fields.some(
    ({ name, isDeclaredInPackage }) =>
      BASE_URL.test(name) && (isDeclaredInPackage || object.inLibrary),
  );
  const isSetting = ({ name, isOptional, isDeclaredInPackage, isHidden }: Field): boolean =>
    isOptional &&
    isDeclaredInPackage === true &&
    !isHidden &&
    (SETTING.test(name) || (isBesideBaseUrl && /^request$/i.test(name)));

  const hidden = object.fields.filter(isSetting).map(({ name }) => JSON.stringify(name));
  if (isBesideBaseUrl && object.rest) hidden.push("any undeclared key");
  if (hidden.length === 0) return object;
  const fields = object.fields.map((field): Field =>
    isSetting(field) ? { ...field, isHidden: true, shape: { kind: "never" } } : field,
  );
  return {
    kind: "remarked",
    remark: `hidden, as a client's own settings: ${hidden.join(", ")}`,
    inner: isBesideBaseUrl
      ? { ...object, fields, rest: undefined, patterns: [] }
      : { ...object, fields },
  };
}

/** Hides them at the top level alone. It copies, since drafts are shared between tools. */
export function withoutClientSettings(draft: Shape): Shape {
  if (draft.kind === "object") return hideIn(draft);
  return isContainer(draft) ? draft : mapChildren(draft, withoutClientSettings);
}
