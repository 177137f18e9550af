// Reads the structure of a Zod schema, and makes changed copies of one.

import { globalRegistry, util, type $ZodCheck, type $ZodLazy, type $ZodType } from "zod/v4/core";
import { isRecord } from "../base/json.js";

/** The keys under which a Zod definition holds another schema, or a list of them. */
const CHILD_KEYS = new Set(
  "element catchall rest keyType valueType left right innerType in out items options".split(" "),
);

/** What we read of the definition of any schema or check. */
export interface AnyDef {
  type: string;
  shape?: Record<string, $ZodType>;
  catchall?: $ZodType;
  keyType?: $ZodType;
  element?: $ZodType;
  rest?: $ZodType;
  left?: $ZodType;
  right?: $ZodType;
  innerType?: $ZodType;
  in?: $ZodType;
  items?: $ZodType[];
  options?: $ZodType[];
  checks?: $ZodCheck[];
  check?: string;
  pattern?: RegExp;
  parts?: unknown[];
  entries?: unknown;
  error?: unknown;
  discriminator?: string;
  unionFallback?: boolean;
  reverseTransform?: unknown;
}

export function isZodSchema(value: unknown): value is $ZodType {
  return isRecord(value) && "_zod" in value;
}

export function defOf(part: $ZodType | $ZodCheck): AnyDef {
  return part._zod.def as AnyDef;
}

/** The parts of a definition that hold other schemas, with each of those replaced. */
export function mapParts(schema: $ZodType, map: (child: $ZodType) => unknown): Partial<AnyDef> {
  const def = defOf(schema);
  const parts: Record<string, unknown> = {};
  for (const key in def) {
    const part = CHILD_KEYS.has(key) && (def[key as keyof AnyDef] as $ZodType | $ZodType[]);
    if (part) parts[key] = Array.isArray(part) ? part.map(map) : map(part);
  }
  if (def.shape) {
    const shape: Record<string, unknown> = { ...def.shape };
    for (const key in shape) shape[key] = map(def.shape[key]!);
    parts.shape = shape;
  }
  if (def.type === "lazy") {
    const target = map((schema as $ZodLazy)._zod.innerType);
    parts.getter = () => target;
    parts._cachedInner = target;
  }
  return parts;
}

export function childrenOf(schema: $ZodType): $ZodType[] {
  const children: $ZodType[] = [];
  mapParts(schema, (child) => children.push(child));
  return children;
}

/** The schema and all that it holds, but not what stands below one for which `isLast` holds. */
export function schemasIn(root: $ZodType, isLast?: (schema: $ZodType) => unknown): $ZodType[] {
  const schemas = new Set([root]);
  for (const schema of schemas)
    if (!isLast?.(schema)) mapParts(schema, (child) => schemas.add(child));
  return [...schemas];
}

/** The description and other metadata of a schema, less the id that only it may have. */
export function notesOf(schema: $ZodType): Record<string, unknown> | undefined {
  const { id: _, ...notes } = globalRegistry.get(schema) ?? {};
  return Object.keys(notes).length > 0 ? notes : undefined;
}

/** A copy of the schema, with its metadata, and these changes to its definition. */
export function withDef(schema: $ZodType, changes: object): $ZodType {
  const copy = util.clone(schema, util.mergeDefs(defOf(schema), changes));
  const notes = notesOf(schema);
  if (notes) globalRegistry.add(copy, notes);
  return copy;
}
