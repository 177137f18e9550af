import {
  OAuthError,
  OAuthErrorCode,
  type AuthInfo,
  type OAuthTokenVerifier,
} from "@modelcontextprotocol/server";
import { createRemoteJWKSet, errors, jwtVerify } from "jose";
import type { User } from "./tracker.js";

export interface Issuer {
  url: string;
  jwksUrl: string;
}

export function verifierFor(issuer: Issuer, resource: string): OAuthTokenVerifier {
  const keys = createRemoteJWKSet(new URL(issuer.jwksUrl));
  const expected = { issuer: issuer.url, audience: resource, requiredClaims: ["sub", "exp"] };
  return {
    async verifyAccessToken(token) {
      const { payload } = await jwtVerify(token, keys, expected).catch((error: unknown) => {
        const isTheirFault =
          error instanceof errors.JOSEError && !(error instanceof errors.JWKSTimeout);
        throw isTheirFault
          ? new OAuthError(OAuthErrorCode.InvalidToken, "The token is not valid")
          : error;
      });
      return {
        token,
        clientId: String(payload.client_id ?? ""),
        scopes: String(payload.scope ?? "").split(" "),
        expiresAt: payload.exp,
        resource: new URL(resource),
        extra: { userId: payload.sub },
      };
    },
  };
}

export function userOf(authInfo: AuthInfo | undefined): User {
  if (!authInfo) throw new Error("The tracker is served only with auth.");
  return { id: String(authInfo.extra?.userId), isAdmin: authInfo.scopes.includes("admin") };
}
