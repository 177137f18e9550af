// Only real element names, so that `Array<string>` and `<your-id>` stay as they are.
const BLOCK =
  "p|div|br|hr|ul|ol|li|dl|dt|dd|pre|blockquote|h[1-6]|table|thead|tbody|tr|note|important|warning";
const INLINE = "a|b|i|u|em|strong|code|tt|kbd|span|sub|sup|small|td|th|img";
const ELEMENT = new RegExp(`</?(${BLOCK}|${INLINE})(?:\\s[^<>]*)?/?>`, "gi");
const IS_BLOCK = new RegExp(`^(?:${BLOCK})$`, "i");

/** The table of entities takes milliseconds to load, and most projects never need it. */
function decodeHTML(text: string): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const entities = require("entities/decode") as typeof import("entities/decode");
  return entities.decodeHTML(text);
}

/** Generated clients often document their types in HTML, which only costs a model tokens. */
export function htmlToText(html: string): string {
  if (html.search(ELEMENT) < 0) return html.replace(/&#?\w+;/g, (entity) => decodeHTML(entity));
  const hasBlocks = /<\/p>/i.test(html);
  const text = (hasBlocks ? html.replace(/\s+/g, " ") : html).replace(
    ELEMENT,
    (tag, name: string) => {
      if (/^<li/i.test(tag)) return "\n- ";
      return IS_BLOCK.test(name) ? "\n" : /^t[dh]$/i.test(name) ? " " : "";
    },
  );
  const lines = decodeHTML(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.join("\n").replace(/^-\n/gm, "- ");
}
