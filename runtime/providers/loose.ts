import { isRecord } from "../base/json.js";
import type { JsonSchema } from "../base/descriptor.js";
import type { Dialect } from "./dialects.js";
import { NESTING, restate, split, type Path, type Report } from "./keywords.js";
import { definitionName } from "./published.js";

/** For a dialect with no strict mode: the structure stays, so arguments need no way back. */
export function toLoose(root: JsonSchema, dialect: Dialect, report: Report): JsonSchema {
  /** Where each definition is first used, which is where its notes point. */
  const uses = new Map<string, Path>();

  function visit(schema: unknown, path: Path): unknown {
    if (!isRecord(schema)) return schema;
    const { structure, constraints, annotations } = split(schema);
    const result: JsonSchema = {};
    for (const [keyword, held] of Object.entries(structure)) {
      if (keyword === "const") result.enum = [held];
      else if (NESTING.one.includes(keyword)) result[keyword] = visit(held, path);
      else if (NESTING.list.includes(keyword))
        result[keyword] = (held as unknown[]).map((each) => visit(each, path));
      else if (NESTING.map.includes(keyword)) {
        const entries = Object.entries(held as JsonSchema).map(([key, each]) => [
          key,
          visit(each, [...path, keyword === "properties" ? key : "*"]),
        ]);
        result[keyword] = Object.fromEntries(entries);
      } else result[keyword] = structuredClone(held);
    }
    const name = typeof schema.$ref === "string" ? definitionName(root, schema.$ref) : undefined;
    if (name !== undefined && !uses.has(name)) uses.set(name, path);
    return restate(result, { ...constraints, ...annotations }, dialect, (message) =>
      report(path, message),
    );
  }

  const result = visit(root, []) as JsonSchema;
  const definitions: [string, unknown][] = [];
  for (const [name, path] of uses)
    definitions.push([name, visit((root.$defs as JsonSchema)[name], path)]);
  return uses.size > 0 ? { ...result, $defs: Object.fromEntries(definitions) } : result;
}
