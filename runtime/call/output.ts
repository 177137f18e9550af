// Makes JSON of a result that has an `output`, which it must satisfy.

import { andThen } from "../base/eventually.js";
import { breaksLimits, MAX_DEPTH, TOO_DEEP, tooDeep } from "../base/json.js";
import { toJson } from "../base/to-json.js";
import type { Node } from "../schema/node.js";
import { createRewriter } from "../schema/rewrite.js";
import { createWriter, type Writer } from "../schema/write.js";
import { createOutputParser, createWireCheck } from "../source/parsers.js";
import type { Source } from "../source/source.js";
import { orThrow } from "../zod/feedback.js";
import { mayGenerateCode } from "../zod/guard.js";

function jsonOf(parsed: unknown): unknown {
  return toJson(orThrow(parsed), "result", "drop");
}

function byTree(tree: Node): Writer {
  // Another library's schema validates as it encodes, so nothing may go out as it is instead.
  const encode = tree.kind === "foreign" && tree.encode;
  const write: Writer = encode
    ? (value) => andThen(encode(value), jsonOf)
    : createWriter(tree, mayGenerateCode);
  const check = createWireCheck(tree);
  function checked(json: unknown): unknown {
    if (json === undefined) throw new TypeError("The tool has an `output`, so it needs a result.");
    orThrow(check(json));
    return json;
  }
  return (value) => andThen(write(value), checked);
}

function byZod(output: Source): Writer {
  const parse = createOutputParser(output);
  return (value) => {
    // Depth is judged after parsing, since the schema may strip what is too deep.
    function explain(error: unknown): never {
      const isTooDeep =
        error instanceof RangeError && breaksLimits(value, MAX_DEPTH)?.[0] === TOO_DEEP;
      throw isTooDeep ? tooDeep("result", error) : error;
    }
    try {
      const parsed = parse(value);
      return parsed instanceof Promise ? parsed.then(jsonOf, explain) : jsonOf(parsed);
    } catch (error) {
      return explain(error);
    }
  };
}

const onTheWire = createRewriter((node, below) => {
  const { viaToJson: _, ...copy } = below(node);
  return "wire" in copy ? copy.wire : copy;
});

/** For a value that has been written once already, so that no codec runs twice. */
export function createWireWriter(tree: Node): Writer {
  return byTree(onTheWire(tree));
}

export function createOutputWriter(output: Source): Writer {
  return output.tree ? byTree(output.tree()) : byZod(output);
}
