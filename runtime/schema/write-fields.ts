// Copies the named keys of one object type. A type that is written often gets code of its own,
// which the engine can make as fast as a mapping written by hand.

import { isJsonScalar, put } from "../base/to-json.js";
import { sentAt } from "./members.js";
import { perNode, type ObjectNode } from "./node.js";
import { choicesOf, type Choices } from "./write-choices.js";

export type Fields = Record<string, unknown>;

export interface PartWriter {
  readonly mayGenerateCode: () => boolean;
  /** Undefined for a part that is left out. */
  at(key: string, choices: Choices, value: unknown): unknown;
}

type FieldWriter = (value: Fields, parts: PartWriter) => Fields;
type Declared = readonly (readonly [key: string, choices: Choices])[];

/** Generating code costs about as much as writing this many objects without it. */
export const HOT_AFTER_OBJECTS = 200;

/** Nothing of a type is written into the code but its keys, as JSON. */
function generate(declared: Declared): FieldWriter | undefined {
  const steps = declared.map(([name, { codecs }], index) => {
    const key = JSON.stringify(name);
    return `x = value[${key}];
      if (${codecs.length > 0} || !isJsonScalar(x)) x = parts.at(${key}, choices[${index}], x);
      if (x !== undefined) written[${key}] = x;`;
  });
  const body = `const written = {}; let x; ${steps.join("\n")} return written;`;
  const choices = declared.map(([, each]) => each);
  try {
    const link = new Function("isJsonScalar", "choices", `return (value, parts) => { ${body} }`);
    return link(isJsonScalar, choices) as FieldWriter;
  } catch {
    // Some runtimes forbid generated code.
    return undefined;
  }
}

export const fieldWriterOf = perNode((node: ObjectNode): FieldWriter => {
  const declared: Declared = [...node.fields]
    .map(([key, field]) => [key, choicesOf(field)] as const)
    .filter(([, choices]) => !choices.isEmpty);
  const isSimple = declared.every(([key]) => !(key in Object.prototype));
  let count = 0;
  let generated: FieldWriter | undefined;

  return (value, parts) => {
    if (generated) return generated(value, parts);
    if (++count === HOT_AFTER_OBJECTS && isSimple && parts.mayGenerateCode())
      generated = generate(declared);
    const written: Fields = {};
    for (const [key, choices] of declared) {
      const part = parts.at(key, choices, sentAt(value, key));
      if (part !== undefined) put(written, key, part);
    }
    return written;
  };
});
