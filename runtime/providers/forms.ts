// A tool's input as a provider gets it: keys renamed, the root made one object, then the strict
// form or the loose one. Arguments come back through the same steps in reverse.

import type { JsonSchema } from "../base/descriptor.js";
import { breaksLimits, MAX_DEPTH, TOO_DEEP } from "../base/json.js";
import type { CatalogTool } from "../registry/catalog.js";
import { toDocument } from "../schema/json-schema.js";
import type { Node } from "../schema/node.js";
import { normalized } from "../schema/reading/normalized.js";
import { objectRoot } from "../schema/root.js";
import { edited } from "../schema/subschemas.js";
import { checkUnions } from "./ambiguity.js";
import type { Dialect, Limits, StrictSubset, Subset } from "./dialects.js";
import { NotStrict } from "./encoding.js";
import { renameKeys, restoreKeys } from "./keys.js";
import { spend } from "./limits.js";
import { toLoose } from "./loose.js";
import { renamings } from "./names.js";
import { wayBackFrom, type WayBack } from "./restore.js";
import { toStrict } from "./strict.js";
import type { Path, Report } from "./tree.js";
import { Unreadable } from "./unreadable.js";

export type ObjectSchema = JsonSchema & { type: "object" };

export interface Form extends WayBack {
  readonly schema: ObjectSchema;
  readonly isStrict: boolean;
}

/** A record takes three levels in a strict form. The registry has the last word on depth. */
const MAX_SENT_DEPTH = 3 * MAX_DEPTH + 1;

function checkSize(args: unknown): void {
  const path = breaksLimits(args, MAX_SENT_DEPTH);
  if (path?.[0] === TOO_DEEP) throw new Unreadable(`Nested more than ${MAX_DEPTH} levels deep`);
  if (path) throw new Unreadable("This number is too large", path.reverse());
}

/** Puts a `$ref` that has keywords beside it inside an `anyOf`. */
function isolateReference(schema: JsonSchema): void {
  const { $ref, anyOf } = schema;
  if (!$ref || anyOf || Object.keys(schema).length === 1) return;
  delete schema.$ref;
  schema.anyOf = [{ $ref }];
}

function documentFor(tree: Node, subset: Subset | undefined): JsonSchema {
  const document = toDocument(tree);
  return subset?.bareRefs ? edited(document, isolateReference) : document;
}

/** A copy, since SDKs edit what they are given, with no unpaired surrogate in its text. */
function sendable(schema: JsonSchema): ObjectSchema {
  const wellFormed = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? value.toWellFormed() : value;
  return {
    type: "object",
    properties: {},
    ...(JSON.parse(JSON.stringify(schema, wellFormed)) as JsonSchema),
  };
}

/** Makes the forms of one request's tools, which use up its limits in turn. */
export class Forms {
  #spent: Limits = {};

  constructor(
    readonly dialect: Dialect,
    readonly strictSubset: StrictSubset | undefined,
  ) {}

  of(tool: CatalogTool, report: Report): Form {
    const { provider, keyNames } = this.dialect;
    const renamed = renameKeys(normalized(tool.input()), keyNames, report);
    const { tree, originals } = renamed;
    const root = objectRoot(tree) ?? tree;
    const reportByOwnKeys: Report = (path, message) =>
      report(
        path.map((key) => originals.get(key) ?? key),
        message,
      );

    const strict = this.#strict(root, reportByOwnKeys);
    const published = originals.size === 0 ? tool.descriptor().inputSchema : undefined;
    const schema = sendable(strict?.schema ?? this.#loose(root, published, reportByOwnKeys));
    // What an opaque part refers to could not be renamed.
    const refused = keyNames ? renamings(Object.keys(schema.properties ?? {}), keyNames) : [];
    for (const [key] of refused) report([key], `${provider} refuses this key. Rename it.`);

    const keyLines = [...originals].map(
      ([name, key]) => `Send ${JSON.stringify(key)} as "${name}".`,
    );
    return {
      schema,
      isStrict: strict !== undefined,
      legend: [...(strict?.legend ?? []), ...keyLines],
      restore(args) {
        if (!strict && originals.size === 0) return args;
        checkSize(args);
        return restoreKeys(renamed, strict ? strict.restore(args) : args);
      },
    };
  }

  /** Undefined if no strict form is asked for, or if the tool has none. */
  #strict(root: Node, report: Report): (WayBack & { schema: JsonSchema }) | undefined {
    const subset = this.strictSubset;
    if (!subset) return undefined;
    // These notes hold only if the tool turns out strict.
    const notes: [Path, string][] = [];
    try {
      const tree = toStrict(root, subset, (...note) => notes.push(note));
      const spent = spend(this.#spent, tree, subset);
      checkUnions(tree);
      this.#spent = spent;
      for (const note of notes) report(...note);
      return { ...wayBackFrom(tree), schema: documentFor(tree, subset) };
    } catch (error) {
      if (!(error instanceof NotStrict)) throw error;
      report(error.path, `The tool is not strict: ${error.message}.`);
      return undefined;
    }
  }

  /** What is published goes as it is, if the provider takes all of it. */
  #loose(root: Node, published: JsonSchema | undefined, report: Report): JsonSchema {
    const { subset, takesPattern } = this.dialect;
    if (published && !subset && !takesPattern) return published;
    let isChanged = subset !== undefined;
    const tree = toLoose(root, this.dialect, (...note) => {
      isChanged = true;
      report(...note);
    });
    return published && !isChanged ? published : documentFor(tree, subset);
  }
}
