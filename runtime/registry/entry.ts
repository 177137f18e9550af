// One tool in a registry: checked at once, and published and made callable on first use.

import { SETUP_ADVICE, ToolNameError, ToolSchemaError, type SchemaKind } from "../base/errors.js";
import { deepFreeze } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import { checkOptions, FUNCTION, SCOPES, type Checks } from "../base/options.js";
import { createQuestion } from "../call/confirm.js";
import { TIMEOUT } from "../call/lifetime.js";
import type { Course, Policy } from "../call/run.js";
import { checkMetadata } from "../define/metadata.js";
import { partsOf, type ToolParts } from "../define/parts.js";
import type { AnyTool, ToolPolicy } from "../define/types.js";
import { createInputParser } from "../source/parsers.js";
import { inputSchemaOf, inputTree, outputSchemaOf, outputTree } from "../source/publish.js";
import { withRepair } from "../source/repair.js";
import { emptySource, type Source } from "../source/source.js";
import { createAnswer } from "./answer.js";
import type { CatalogTool } from "./catalog.js";
import type { RegistryOptions } from "./options.js";

export interface Entry extends CatalogTool {
  readonly course: () => Course;
}

const POLICY_CHECKS: Checks = {
  timeoutMs: TIMEOUT,
  confirm: [(confirm) => ["boolean", "function"].includes(typeof confirm), "true or a function"],
  scopes: SCOPES,
};

function inputOf(name: string, { input }: ToolParts, options: RegistryOptions): Source {
  if (!input.isMissing) return input;
  if (options.missingInput === "empty") return emptySource();
  const advice = `${SETUP_ADVICE}\n  - Or give the tool an \`input\` schema of its own.`;
  throw new ToolSchemaError(name, "input", new Error(advice));
}

export function createEntry(
  name: string,
  definition: AnyTool & ToolPolicy<unknown>,
  options: RegistryOptions,
  policy: Policy,
): Entry {
  if (!/^[\w.-]{1,128}$/.test(name)) throw new ToolNameError(name);
  const parts = partsOf(definition);
  if (!parts)
    throw new ToolSchemaError(name, "metadata", new TypeError("It was not made by tool()."));
  const { output, declared } = parts;
  if (output && output.isMissing)
    throw new ToolSchemaError(name, "output", new Error(SETUP_ADVICE));
  const input = inputOf(name, parts, options);
  const filledKeys = Object.keys(parts.fills);
  const hiddenKeys = [...parts.omit, ...filledKeys];

  function attempt<T>(kind: SchemaKind, work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw new ToolSchemaError(name, kind, cause);
    }
  }

  const metadata = attempt("metadata", () => {
    checkOptions(definition, POLICY_CHECKS);
    for (const key of filledKeys) checkOptions(parts.fills, { [key]: FUNCTION }, "fill");
    return checkMetadata(definition);
  });
  const tree = lazy(() => inputTree(input, hiddenKeys, options.unknownKeys));
  const result = lazy(() =>
    output ? outputTree(output) : (declared?.structured ?? declared?.result)?.(),
  );
  const descriptor = lazy(() =>
    deepFreeze({
      name,
      ...metadata,
      inputSchema: attempt("input", () => inputSchemaOf(tree(), input)),
      ...(output && { outputSchema: attempt("output", () => outputSchemaOf(result()!)) }),
    }),
  );
  // What the transformer inferred for this very tool is known to be publishable, and can wait.
  if (parts.needsChecking) {
    descriptor();
    attempt("output", () => declared?.result());
  }

  const isDestructive = metadata.annotations?.destructiveHint === true;
  const confirm = definition.confirm ?? (options.confirm === "destructive" && isDestructive);
  const questionFor = confirm ? createQuestion(name, confirm, hiddenKeys) : undefined;

  const course = lazy((): Course => {
    const strays = options.unknownKeys ?? (isDestructive ? "destructive" : "slips");
    const asSent = createInputParser(input, hiddenKeys, strays);
    return {
      ...policy,
      timeoutMs: definition.timeoutMs ?? policy.timeoutMs,
      parse: options.repair ? withRepair(asSent, tree) : asSent,
      answer: createAnswer(parts, options, descriptor, questionFor),
    };
  });

  return {
    name,
    metadata,
    descriptor,
    input: tree,
    result,
    hiddenKeys,
    scopes: definition.scopes ? [...definition.scopes] : [],
    needsContext: !parts.ignoresContext || Boolean(options.use?.length || questionFor),
    questionFor,
    course,
  };
}
