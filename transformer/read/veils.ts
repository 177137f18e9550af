// A `toJSON` with no useful type, as an ORM's model has, may give anything. A veil lets all of that
// out, but for the keys that the instance's own type hides, at any depth.

import type { Property, Type } from "../compiler/compiler.js";
import { emptyObject, type Field, type Shape } from "../model/shape.js";
import type { Environment } from "./position.js";

type Lookups = Pick<Environment, "context" | "classify" | "comments" | "walker">;

const UNKNOWN: Shape = { kind: "unknown" };
/** An ever-expanding generic has no last type. */
const MAX_TYPES = 2000;

/** A package's own members lead to its internals, which no `toJSON` gives. */
function usersPropertiesOf({ context, classify }: Lookups, type: Type): Property[] {
  const properties = classify(type).kind === "object" ? context.compiler.propertiesOf(type) : [];
  return properties.filter(({ declarations }) =>
    declarations.some((each) => context.ownerOf(each) === "user"),
  );
}

function isHidden({ comments, walker }: Lookups, property: Property): boolean {
  return walker.commentsOf(property).some(comments.hides);
}

export function holdsHidden(environment: Lookups, root: Type): boolean {
  const { context, classify } = environment;
  const types = new Set(context.membersOf(root));
  for (const type of types) {
    const view = classify(type);
    const properties = usersPropertiesOf(environment, type);
    if (properties.some((each) => isHidden(environment, each))) return true;
    if (types.size > MAX_TYPES) continue;
    const parts = view.kind === "list" ? view.list.elements : properties.map((each) => each.type());
    for (const part of parts) context.membersOf(part).forEach((each) => types.add(each));
  }
  return false;
}

/** Undefined if there is nothing to hide. `withheld` are further keys of the instance itself. */
export function veilOf(
  environment: Lookups,
  instance: Type,
  withheld: readonly string[],
): Shape | undefined {
  const { context, classify } = environment;
  const veils = new Map<Type, Shape>();

  function overValue(type: Type): Shape {
    const hiding = context.membersOf(type).filter((each) => holdsHidden(environment, each));
    const veiled = hiding.map((each) => veils.get(each) ?? overContainer(each, []));
    // A part may have been left an instance, or be something else altogether.
    const instances = veiled.filter(({ kind }) => kind === "object");
    const members = [...veiled, ...instances.map((inner): Shape => ({ kind: "toJson", inner }))];
    return { kind: "union", members: [...members, UNKNOWN] };
  }

  function overContainer(type: Type, hidden: readonly string[]): Shape {
    if (veils.size > MAX_TYPES) return { kind: "never" };
    const view = classify(type);
    if (view.kind === "list") {
      const element = view.list.elements.find((each) => holdsHidden(environment, each)) as Type;
      const list: Shape =
        view.collection === "map" ? emptyObject() : { kind: "array", element: UNKNOWN };
      veils.set(type, list);
      return Object.assign(list, {
        [list.kind === "array" ? "element" : "rest"]: overValue(element),
      });
    }
    const object = { ...emptyObject(), rest: UNKNOWN, hidden: [...hidden] };
    veils.set(type, object);
    for (const property of usersPropertiesOf(environment, type)) {
      const { name } = property;
      if (hidden.includes(name)) continue;
      if (isHidden(environment, property)) object.hidden.push(name);
      else if (holdsHidden(environment, property.type())) {
        const field: Field = { name, isOptional: true, shape: overValue(property.type()) };
        object.fields.push(field);
      }
    }
    return object;
  }

  const hasAnyToHide = withheld.length > 0 || holdsHidden(environment, instance);
  return hasAnyToHide ? overContainer(instance, withheld) : undefined;
}
