// An OAuth resource server, on the SDK's helpers.

import {
  bearerAuthChallengeResponse,
  buildOAuthProtectedResourceMetadata,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  verifyBearerToken,
  type AuthInfo,
  type OAuthMetadata,
  type OAuthTokenVerifier,
} from "@modelcontextprotocol/server";
import { checkOptions, refuseOtherOptions, SCOPES, type Checks } from "../../base/options.js";
import {
  emptyReply,
  JSON_HEADERS,
  replyOf,
  withHeaders,
  withoutTrailingSlash,
  type Exchange,
  type Reply,
} from "./exchange.js";
import { corsHeaders, preflight } from "./origins.js";

export interface AuthOptions {
  verifier: OAuthTokenVerifier;
  /** This server's public URL. A token must have been issued for it. */
  resource: string | URL;
  /** The issuers to which clients are sent. One that ends in a slash must be given as a string. */
  authorizationServers: readonly (string | URL)[];
  requiredScopes?: readonly string[] | undefined;
}

export interface Auth {
  readonly resource: URL;
  readonly metadataPath: string;
  /** Answers a request for the protected-resource document, from any Origin. */
  describe(exchange: Exchange): Reply;
  /** Resolves only for a verified token. What it rejects with is for `refuse`. */
  verify(exchange: Exchange): Promise<AuthInfo>;
  refuse(error: unknown): Promise<Reply>;
  /** The 403 that tells a client which scopes to ask for. */
  askFor(scopes: readonly string[]): Promise<Reply>;
}

const METADATA_METHODS = "GET, HEAD, OPTIONS";

function isUrl(value: unknown): boolean {
  return /^https?:/.test(String(value)) && URL.canParse(String(value));
}

const CHECKS: Checks = {
  verifier: [
    (verifier?: OAuthTokenVerifier) => typeof verifier?.verifyAccessToken === "function",
    "an object with verifyAccessToken",
  ],
  resource: [isUrl, "the server's absolute URL"],
  authorizationServers: [
    (urls: unknown) => Array.isArray(urls) && urls.length > 0 && urls.every(isUrl),
    "a list of one or more URLs",
  ],
  requiredScopes: SCOPES,
};

/** Clients compare identifiers as text, and a `URL` with no path writes a slash of its own. */
function identifierOf(url: string | URL): string {
  if (typeof url === "string") return url;
  return url.pathname === "/" ? withoutTrailingSlash(url.href) : url.href;
}

function checkIssuer(issuer: string, resourceServerUrl: URL): void {
  try {
    const oauthMetadata = { issuer } as OAuthMetadata;
    buildOAuthProtectedResourceMetadata({ oauthMetadata, resourceServerUrl });
  } catch (cause) {
    const message = `The option "auth.authorizationServers" cannot be used. ${cause}`;
    throw new TypeError(message, { cause });
  }
}

function checkedVerifier(verifier: OAuthTokenVerifier): OAuthTokenVerifier {
  return {
    async verifyAccessToken(token) {
      try {
        const authInfo = await verifier.verifyAccessToken(token);
        // In a string of scopes, the SDK would find "read" in "thread".
        if (Array.isArray(authInfo?.scopes)) return authInfo;
        throw new TypeError("verifyAccessToken must resolve to an object with a list of scopes.");
      } catch (error) {
        // The SDK answers 500, and tells nobody why.
        if (!(error instanceof OAuthError)) console.error("The token verifier failed:", error);
        throw error;
      }
    },
  };
}

export function createAuth(options: AuthOptions): Auth {
  refuseOtherOptions(options, Object.keys(CHECKS), 'The option "auth"');
  checkOptions({ ...options, requiredScopes: options.requiredScopes ?? [] }, CHECKS, "auth");
  const resource = new URL(options.resource);
  const issuers = options.authorizationServers.map(identifierOf);
  for (const issuer of issuers) checkIssuer(issuer, resource);
  const requiredScopes = [...(options.requiredScopes ?? [])];
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
  const settings = {
    verifier: checkedVerifier(options.verifier),
    expectedResource: resource,
    requiredScopes,
    resourceMetadataUrl,
  };
  // The SDK's document names only one issuer.
  const document = JSON.stringify({
    resource: identifierOf(options.resource),
    authorization_servers: issuers,
    ...(requiredScopes.length > 0 && { scopes_supported: requiredScopes }),
  });

  function documentFor(exchange: Exchange): Reply {
    if (exchange.method === "GET") return { status: 200, headers: JSON_HEADERS, body: document };
    if (exchange.method === "HEAD") return emptyReply(200, JSON_HEADERS);
    if (exchange.method === "OPTIONS") return preflight(exchange, METADATA_METHODS);
    return emptyReply(405, { allow: METADATA_METHODS });
  }

  return {
    resource,
    metadataPath: new URL(resourceMetadataUrl).pathname,
    describe: (exchange) => withHeaders(documentFor(exchange), corsHeaders("*")),
    verify(exchange) {
      // A web request joins repeated headers with commas, where Node keeps the first.
      const [first] = exchange.header("authorization")?.split(",") ?? [];
      return verifyBearerToken(first, settings);
    },
    refuse: (error) => replyOf(bearerAuthChallengeResponse(error, settings)),
    askFor(scopes) {
      const error = new OAuthError(OAuthErrorCode.InsufficientScope, "Insufficient scope");
      // A client that asked for the tool's scopes alone would lose the server's.
      const all = [...new Set([...requiredScopes, ...scopes])];
      return replyOf(bearerAuthChallengeResponse(error, { ...settings, requiredScopes: all }));
    },
  };
}
