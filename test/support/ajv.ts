import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020";

const ajv = addFormats(
  new Ajv({
    strict: false,
    ownProperties: true,
    inlineRefs: false,
    logger: false,
    code: { optimize: false },
  }),
);

/** A second opinion on a published schema. Compiling also checks it against the 2020-12 meta-schema. */
export function validatorFor(schema) {
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  return validate;
}
