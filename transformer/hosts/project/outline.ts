// What a file's tokens show without a compiler. In any doubt, the answer sends the caller to the compiler.

/** The runtime's exports whose calls are planned. A test holds this list to their declarations. */
export const PLANNED = ["tool", "toolsOf", "schemaOf"];

const NAMES = [...PLANNED, "~toolshape"];
const ANY_NAME = new RegExp(`\\b(?:${PLANNED.join("|")})\\b|~toolshape`);
/** Comments that the compiler acts on. */
export const DIRECTIVE = /<reference\s|@jsx|@import\s|\bimport\(/;
const SKIPPED = /Comment$|^WhiteSpace$|^LineTerminator/;
/** Words that a parenthesis follows with no call, and globals whose members are none of ours. */
const NOT_CALLEES = new Set(
  "if for while switch catch function return typeof await async import super constructor".split(
    " ",
  ),
);
const STANDARD = new Set("console process JSON Math Object Array Promise Number String".split(" "));

/**
 * How a file uses the names of the planned functions: not at all; only to import, pass on under the
 * same name and call them; or in a way that may give one another name.
 */
export type Use = "none" | "direct" | "renames";

/** The code's tokens, or undefined if they may have been misread or do not tell all. */
function tokensOf(fileName: string, text: string): string[] | undefined {
  // A warm start has no use for it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const jsTokens = require("js-tokens") as typeof import("js-tokens");
  const tokens: string[] = [];
  let depth = 0;
  for (const token of jsTokens(text, { jsx: !/\.[cm]?ts$/.test(fileName) })) {
    const { type, value } = token;
    // The tokenizer does not know decorators.
    if ((type.endsWith("Invalid") && value !== "@") || ("closed" in token && !token.closed))
      return undefined;
    if (type.endsWith("Comment") && DIRECTIVE.test(value)) return undefined;
    if (!SKIPPED.test(type)) tokens.push(value);
    depth += Number(value === "{") - Number(value === "}");
  }
  return depth === 0 ? tokens : undefined;
}

const isString = (token = ""): boolean => /^["'`]/.test(token);
const unquoted = (token: string): string => (isString(token) ? token.slice(1, -1) : token);

function useIn(tokens: readonly string[]): Use {
  let use: Use = "none";
  let isInClause = false;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (token === "{" || token === "}")
      isInClause = token === "{" && (before === "import" || before === "export");
    if (!NAMES.includes(unquoted(token))) continue;
    const isCalled = after === "(" || (after === "<" && token === "schemaOf");
    if (!isCalled && !(isInClause && after !== "as")) return "renames";
    use = "direct";
  }
  return use;
}

export function useOf(fileName: string, text: string): Use {
  if (!ANY_NAME.test(text)) return "none";
  const tokens = tokensOf(fileName, text);
  return tokens ? useIn(tokens) : "renames";
}

function specifiersIn(tokens: readonly string[]): string[] {
  return tokens.flatMap((token, index) => {
    if (!isString(token)) return [];
    const isArgument = tokens[index - 1] === "(";
    const at = index - (isArgument ? 2 : 1);
    const keywords = isArgument ? ["import", "require"] : ["import", "from", "module"];
    return keywords.includes(tokens[at] ?? "") && tokens[at - 1] !== "." ? [unquoted(token)] : [];
  });
}

/** Every module that a file names, or undefined if it takes a compiler to tell. */
export function importsOf(fileName: string, text: string): string[] | undefined {
  const tokens = tokensOf(fileName, text);
  return tokens && specifiersIn(tokens);
}

/** Whether it is a module that declares nothing for files which do not import it. */
function isSelfContained(tokens: readonly string[]): boolean {
  let depth = 0;
  let isModule = false;
  for (const [index, token] of tokens.entries()) {
    const [before, next, third] = [tokens[index - 1], tokens[index + 1], tokens[index + 2]];
    depth += Number(token === "{") - Number(token === "}");
    if (before === ".") continue;
    if (token === "global" && next === "{") return false;
    if (token === "module" && isString(next)) return false;
    if (token === "as" && next === "namespace") return false;
    const isImport = token === "import" && next !== "(" && third !== "=";
    if (depth === 0 && (isImport || token === "export")) isModule = true;
  }
  return isModule;
}

/**
 * The specifiers of a module that can bear only on its importers, and names no planned function.
 * Undefined for any other file.
 */
export function importsOfPlainModule(fileName: string, text: string): string[] | undefined {
  const tokens = tokensOf(fileName, text);
  const isPlain = tokens && useIn(tokens) === "none" && isSelfContained(tokens);
  return isPlain ? specifiersIn(tokens) : undefined;
}

/** Whether the parenthesis at this index may open a call of a planned function under another name. */
function mayOpenToolCall(tokens: readonly string[], index: number, declared: Set<string>): boolean {
  // As in `.owner.callee(`.
  const callee = tokens[index - 1] ?? "";
  const beforeCallee = tokens[index - 2];
  const owner = tokens[index - 3] ?? "";
  const beforeOwner = tokens[index - 4];
  const hasTypeArguments = /^>{1,3}$/.test(callee);
  if (hasTypeArguments) return true;
  const [first = "", second] = [tokens[index + 1], tokens[index + 2]];
  const passesNoHandler = first === ")" || (/^["'\d]/.test(first) && second === ")");
  if (passesNoHandler) return false;
  const isMethod = beforeCallee === "." || beforeCallee === "?.";
  if (isMethod) return !STANDARD.has(owner) || beforeOwner === ".";
  if (beforeCallee === "new" || NOT_CALLEES.has(callee) || declared.has(callee)) return false;
  const followsOperator = /^(?:=>|[-=(,:;?[{+*/%&|<]+)$/.test(callee);
  return !followsOperator;
}

/** False only if each call is of a standard global, or of a function that the file declares. */
export function mayCallTool(fileName: string, text: string): boolean {
  const tokens = tokensOf(fileName, text);
  if (!tokens || useIn(tokens) !== "none") return true;
  const declared = new Set(tokens.filter((_, index) => tokens[index - 1] === "function"));
  return tokens.some((token, index) => token === "(" && mayOpenToolCall(tokens, index, declared));
}
