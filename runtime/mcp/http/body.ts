import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { refusal, type Exchange, type Reply } from "./exchange.js";

const UTF8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });

const EMPTY =
  "is empty. If a body parser such as express.json() has read it, " +
  "the server must pass on what that parsed, as parsedBody";

function unreadable(fault: string): Reply {
  return refusal(400, `Parse error: the request body ${fault}`, ProtocolErrorCode.ParseError);
}

/** Reads the body into `exchange.message`, or gives the reply that refuses it. */
export async function readMessage(exchange: Exchange, limit: number): Promise<Reply | undefined> {
  let bytes: Uint8Array | undefined;
  try {
    const isTooLarge = Number(exchange.header("content-length")) > limit;
    if (!isTooLarge) bytes = await exchange.readBody(limit);
  } catch {
    return unreadable("could not be read");
  }
  if (!bytes) return refusal(413, `The request body is too large: the limit is ${limit} bytes`);
  if (bytes.length === 0) return unreadable(EMPTY);

  let text: string;
  try {
    text = UTF8.decode(bytes);
  } catch {
    return unreadable("is not UTF-8");
  }
  try {
    exchange.message = JSON.parse(text);
  } catch {
    return unreadable("is not valid JSON");
  }
  return undefined;
}
