// Which web pages may call the server, and the CORS headers that let them.

import { emptyReply, type Exchange, type Reply } from "./exchange.js";

const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** Unlike `url.origin`, this also names a browser extension. */
function originOf({ protocol, host }: URL): string {
  return `${protocol}//${host}`;
}

export function isOrigin(value: unknown): boolean {
  if (typeof value !== "string" || value.includes("*") || !URL.canParse(value)) return false;
  const url = new URL(value);
  return url.host !== "" && [originOf(url), `${originOf(url)}/`].includes(url.href);
}

export function createOriginCheck(listed: readonly (string | URL)[]): (origin: string) => boolean {
  const allowed = new Set(listed.map((each) => originOf(new URL(each))));
  return (origin) => {
    if (allowed.has(origin)) return true;
    return isOrigin(origin) && LOOPBACK.test(new URL(origin).hostname);
  };
}

export function corsHeaders(origin: string): Reply["headers"] {
  return {
    "access-control-allow-origin": origin,
    "access-control-expose-headers": "WWW-Authenticate",
    vary: "Origin, Access-Control-Request-Headers",
  };
}

/** Any header is allowed, since a tool's schema may name its own. */
export function preflight(exchange: Exchange, methods: string): Reply {
  const asked = exchange.header("access-control-request-headers");
  return emptyReply(204, {
    "access-control-allow-methods": methods,
    "access-control-max-age": "600",
    ...(asked && { "access-control-allow-headers": asked }),
  });
}
