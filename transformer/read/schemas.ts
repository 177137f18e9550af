// The schemas that a tool lists, and the types to which they apply.

import type { Node, Type } from "../compiler/compiler.js";
import type { Classify } from "./classify.js";
import type { Context } from "./context.js";

/** The members of what a Standard Schema takes or gives, less `undefined`. None if it is no schema. */
export function typesOf(context: Context, schema: Type, side: "input" | "output"): readonly Type[] {
  const { propertyOf, TypeFlags } = context.compiler;
  let types: readonly Type[] = [schema];
  for (const name of ["~standard", "types", side]) {
    const property = types[0] && propertyOf(types[0], name);
    const members = property ? context.membersOf(property.type()) : [];
    types = members.filter(({ flags }) => !(flags & TypeFlags.Undefined));
  }
  return types;
}

export class ListedSchemas {
  /** For each entry, the class that it gives, if that has no JSON form of its own. */
  readonly #classes: (Type | undefined)[];

  constructor(
    readonly context: Context,
    classifyInput: Classify,
    readonly entries: readonly Node[],
  ) {
    this.#classes = entries.map((entry) => {
      const [only, ...others] = typesOf(context, context.compiler.typeAt(entry), "output");
      const isClass = only && others.length === 0 && classifyInput(only).kind === "unsupported";
      return isClass ? only : undefined;
    });
  }

  /** The place in the list of the schema that gives this class. */
  forClass(type: Type): number | undefined {
    const index = this.#classes.indexOf(type);
    return index < 0 ? undefined : index;
  }
}
