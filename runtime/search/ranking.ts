// Ranks tools for a query, by BM25 over their names, descriptions and parameter names.

import MiniSearch from "minisearch";
import type { CatalogTool } from "../registry/catalog.js";
import type { Node } from "../schema/node.js";
import { fieldsOf } from "./paths.js";
import { isStopWord, termsOf } from "./terms.js";

const MAX_QUERY_LENGTH = 2000;
const MAX_PARAMETERS = 200;
/** A stop word in a name only breaks ties, as between `scaleUp` and `scaleDown`. */
const STOP_WORD_WEIGHT = 0.1;
/** A term as long as this also finds longer words that begin with it, and those one slip away. */
const LONG_TERM = 5;

/** The keys of an input, and the keys of those. */
function parametersOf(input: Node): string[] {
  const outer = fieldsOf(input).slice(0, MAX_PARAMETERS);
  const inner = outer.flatMap(([, field]) => fieldsOf(field).slice(0, MAX_PARAMETERS));
  return [...new Set([...outer, ...inner].map(([key]) => key))].slice(0, MAX_PARAMETERS);
}

function documentOf({ name, metadata, input }: CatalogTool): Record<string, string> {
  const { title = "", description = "" } = metadata;
  const parameters = parametersOf(input()).join(" ");
  return { name, description: `${title} ${description}`, parameters };
}

/** Gives the names that match, best first. */
export type Rank = (query: string) => string[];

export function createRanking(tools: ReadonlyMap<string, CatalogTool>): Rank {
  const index = new MiniSearch({
    idField: "name",
    fields: ["name", "description", "parameters"],
    tokenize: termsOf,
    processTerm: (term, field) => (field && field !== "name" && isStopWord(term) ? null : term),
    searchOptions: {
      tokenize: (query) => [...new Set(termsOf(query))],
      boost: { parameters: 0.5 },
      boostTerm: (term) => (isStopWord(term) ? STOP_WORD_WEIGHT : 1),
      prefix: (term) => term.length >= LONG_TERM,
      fuzzy: (term) => term.length >= LONG_TERM && 1,
    },
  });
  for (const tool of tools.values()) index.add(documentOf(tool));

  return (given) => {
    const query = given.slice(0, MAX_QUERY_LENGTH).trim();
    const hasOnlyStopWords = termsOf(query).every(isStopWord);
    const names = index
      .search(query)
      .filter(({ queryTerms }) => hasOnlyStopWords || !queryTerms.every(isStopWord))
      // MiniSearch multiplies by the count of terms, so that many common words would beat a rare one.
      .map(({ id, score, queryTerms }) => ({
        name: id as string,
        score: score / queryTerms.length,
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ name }) => name);
    return tools.has(query) ? [query, ...names.filter((name) => name !== query)] : names;
  };
}
