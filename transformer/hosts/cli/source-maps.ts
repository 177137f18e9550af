import remapping from "@jridgewell/remapping";
import type { Spliced } from "../../emit/splice.js";

const INLINE_MAP = /(?<=\n\/\/# sourceMappingURL=data:application\/json;base64,)[\w+/=]+(?=\s*$)/;

/** Only the positions and the embedded text change; the compiler's paths stand. */
function restoreMap(json: string, spliced: Spliced, original: string): string {
  const map = JSON.parse(json) as { sourcesContent?: string[] };
  const { mappings, names } = remapping([json, spliced.map("original").toString()], () => null);
  return JSON.stringify({
    ...map,
    names,
    mappings,
    ...(map.sourcesContent && { sourcesContent: [original] }),
  });
}

/** Makes an output of the spliced text point at the text that the user wrote. */
export function pointAtOriginal(
  outputName: string,
  output: string,
  spliced: Spliced,
  original: string,
): string {
  if (outputName.endsWith(".map")) return restoreMap(output, spliced, original);
  return output.replace(INLINE_MAP, (encoded) => {
    const json = Buffer.from(encoded, "base64").toString();
    return Buffer.from(restoreMap(json, spliced, original)).toString("base64");
  });
}
