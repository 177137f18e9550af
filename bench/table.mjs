// The tables of docs/performance.md.
import fs from "node:fs";
import * as prettier from "prettier";

const PAGE = "docs/performance.md";
export const HEAD =
  "| Measure | Against | toolshape | Rival | Ratio | Limit |\n|---|---|---|---|---|---|";

/** The limit for ten times the work. It leaves room for sorting and for the garbage collector. */
export const IN_STEP = 15;

const rounded = (value) => Number(value.toPrecision(3));

function time(ms) {
  if (ms >= 1000) return `${rounded(ms / 1000)} s`;
  if (ms >= 1) return `${rounded(ms)} ms`;
  return ms >= 0.001 ? `${rounded(ms * 1000)} µs` : `${rounded(ms * 1e6)} ns`;
}

export function memory(bytes) {
  return bytes >= 2 ** 20 ? `${rounded(bytes / 2 ** 20)} MB` : `${rounded(bytes / 2 ** 10)} KB`;
}

function ratioText(ratio) {
  const factor = rounded(Math.max(ratio, 1 / ratio));
  if (factor === 1) return "level";
  return `${factor}× ${ratio < 1 ? "less" : "more"}`;
}

/** A `limit` is the highest ratio of ours to theirs that meets it. */
export function row(measure, rival, ours, theirs, limit, format = time) {
  const ratio = ours / theirs;
  const verdict = limit ? `${ratioText(limit)}: ${ratio <= limit ? "met" : "missed"}` : "";
  return `| ${[measure, rival, format(ours), format(theirs), ratioText(ratio), verdict].join(" | ")} |`;
}

/** Replaces the table in the section whose heading names the part. */
export async function writeToPage(part, rows) {
  const page = fs.readFileSync(PAGE, "utf8");
  const table = new RegExp(`(^#+ .*\\(\`${part}\`\\)\\n[^]*?)(?:^\\|.*\\n)+`, "m");
  if (!table.test(page)) throw new Error(`${PAGE} has no table under a heading with "${part}".`);
  const text = page.replace(table, (_, before) => `${before}${[HEAD, ...rows].join("\n")}\n`);
  const options = { ...(await prettier.resolveConfig(PAGE)), filepath: PAGE };
  fs.writeFileSync(PAGE, await prettier.format(text, options));
}
