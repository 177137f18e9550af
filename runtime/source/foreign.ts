// A schema of the user's own as a node of the tree: an entry of `schemas`, or another library's.

import type { $ZodType, ZodStandardSchemaWithJSON } from "zod/v4/core";
import { andThen } from "../base/eventually.js";
import { MAX_ISSUES, Refusal } from "../base/issues.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import { entryOf } from "../schema/maps.js";
import type { Direction, ForeignNode, Node } from "../schema/node.js";
import { withOptionalFields } from "../zod/build.js";
import { createZodEncoder, withCodecs } from "../zod/encode.js";
import { orThrow } from "../zod/feedback.js";
import { createZodParser } from "../zod/guard.js";
import { treeOfZod } from "../zod/json-schema.js";
import { isZodSchema } from "../zod/tree.js";

/** Zod declares the standard's types, which are the same for every library. */
interface Standard {
  readonly "~standard": ZodStandardSchemaWithJSON<$ZodType>;
}
type Verdict = Awaited<ReturnType<Standard["~standard"]["validate"]>>;

export function isStandardSchema(value: unknown): value is Standard {
  return typeof (value as Partial<Standard> | undefined)?.["~standard"]?.validate === "function";
}

function parsedOrRefusal(verdict: Verdict): unknown {
  if (!verdict.issues) return verdict.value;
  const issues = [...verdict.issues].slice(0, MAX_ISSUES + 1).map(({ message, path = [] }) => ({
    code: "custom",
    message,
    path: Array.from(path, (step) => (typeof step === "object" ? step.key : step)),
  }));
  return new Refusal(issues);
}

/** As an output, it parses the result, and the client gets the parsed value. */
export function standardNode(schema: Standard, direction: Direction): ForeignNode {
  const standard = schema["~standard"];
  if (!standard.jsonSchema) {
    throw new TypeError(
      `This ${standard.vendor} schema has no Standard JSON Schema, so it cannot be published. ` +
        `With Valibot, wrap it in toStandardJsonSchema() from "@valibot/to-json-schema". ` +
        `Otherwise upgrade its library, or use a Zod 4 schema.`,
    );
  }
  const parse = (value: unknown): unknown => andThen(standard.validate(value), parsedOrRefusal);
  return {
    kind: "foreign",
    wire: fromJsonSchema(standard.jsonSchema[direction]({ target: "draft-2020-12" })),
    parse,
    encode: direction === "output" ? (value) => andThen(parse(value), orThrow) : undefined,
  };
}

function zodNode(schema: $ZodType): ForeignNode {
  return {
    kind: "foreign",
    wire: treeOfZod(schema, "input"),
    parse: createZodParser(schema, { direction: "input", strays: "strip" }),
    isListed: true,
    encode: createZodEncoder(schema),
    withOptional: (keys) => zodNode(withOptionalFields(schema, keys)),
  };
}

/** One node for each schema, so that all its uses share their definitions and their verdicts. */
const listedNodes = new WeakMap<object, ForeignNode>();

function sharedNode(schema: Standard | $ZodType): ForeignNode {
  return entryOf(listedNodes, schema, () =>
    isZodSchema(schema) ? zodNode(schema) : { ...standardNode(schema, "input"), isListed: true },
  );
}

/** The node for an entry of `schemas`. In a result only a codec has a say, and else `asType`. */
export function listedNode(schema: unknown, direction: Direction, asType: Node | undefined): Node {
  if (!isStandardSchema(schema)) {
    throw new TypeError(
      "Each of `schemas` must be a Zod 4 schema or a Standard Schema, and as when the tool was built.",
    );
  }
  if (direction === "input" || !asType) return sharedNode(schema);
  return isZodSchema(schema) ? withCodecs(asType, schema, sharedNode) : asType;
}
