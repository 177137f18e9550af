// An OAuth resource server, on the SDK's helpers.

import {
  buildOAuthProtectedResourceMetadata,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  oauthMetadataResponse,
  requireBearerAuth,
  type AuthInfo,
  type OAuthMetadata,
  type OAuthTokenVerifier,
} from "@modelcontextprotocol/server";
import { checkOptions } from "../base/options.js";

export interface AuthOptions {
  verifier: OAuthTokenVerifier;
  /** This server's public URL. A token must have been issued for it. */
  resource: string | URL;
  /** The issuers to which clients are sent. */
  authorizationServers: readonly (string | URL)[];
  requiredScopes?: readonly string[] | undefined;
}

export interface Auth {
  readonly resource: URL;
  readonly metadataPath: string;
  /** Who is asking, or else the answer: a refusal, or the protected-resource document. */
  admit(request: Request): Promise<AuthInfo | Response>;
}

const isUrl = (value: unknown): boolean =>
  /^https?:/.test(String(value)) && URL.canParse(String(value));

export function createAuth(options: AuthOptions): Auth {
  const { verifier, authorizationServers, requiredScopes = [] } = options;
  checkOptions(
    { ...options, requiredScopes },
    {
      verifier: [
        () => typeof verifier?.verifyAccessToken === "function",
        "an object with verifyAccessToken",
      ],
      resource: [isUrl, "the server's absolute URL"],
      authorizationServers: [
        (urls: unknown) => Array.isArray(urls) && urls.length > 0 && urls.every(isUrl),
        "a list of one or more URLs",
      ],
      requiredScopes: [
        (scopes: unknown) =>
          Array.isArray(scopes) && scopes.every((each) => typeof each === "string"),
        "a list of strings",
      ],
    },
    "auth",
  );
  const resource = new URL(options.resource);
  const issuers = authorizationServers.map(String);
  const settingsFor = (issuer: string): Parameters<typeof oauthMetadataResponse>[1] => ({
    oauthMetadata: { issuer } as OAuthMetadata,
    resourceServerUrl: resource,
    ...(requiredScopes.length > 0 && { scopesSupported: [...requiredScopes] }),
  });
  // The SDK checks one issuer at a time, and its document names one.
  const [first] = issuers.map((issuer) => {
    try {
      return buildOAuthProtectedResourceMetadata(settingsFor(issuer));
    } catch (cause) {
      throw new TypeError(`The option "auth.authorizationServers" cannot be used. ${cause}`, {
        cause,
      });
    }
  });
  const document = { ...first, resource: String(options.resource), authorization_servers: issuers };
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
  const metadataPath = new URL(resourceMetadataUrl).pathname;

  async function verifyAccessToken(token: string): Promise<AuthInfo> {
    try {
      return await verifier.verifyAccessToken(token);
    } catch (error) {
      // The SDK answers 500, and tells nobody why.
      if (!(error instanceof OAuthError)) console.error("The token verifier failed:", error);
      throw error;
    }
  }
  const authenticate = requireBearerAuth({
    verifier: { verifyAccessToken },
    requiredScopes: [...requiredScopes],
    expectedResource: resource,
    resourceMetadataUrl,
  });

  return {
    resource,
    metadataPath,
    async admit(request) {
      if (new URL(request.url).pathname !== metadataPath) return authenticate(request);
      const response = oauthMetadataResponse(request, settingsFor(issuers[0]!))!;
      return request.method === "GET" ? Response.json(document, response) : response;
    },
  };
}
